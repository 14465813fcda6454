"""`smt serve` on loopback: short sentences alone, beside a long document, and 16 busy clients.

A short sentence is a test line of 5 to 12 words. CPU time is the server's. The 16 clients send test
lines for five minutes, one in ten with alternatives, as HTML, with `paper`, or as a file. Growth is
the server's mean memory in the last minute, less that in the second.
"""

import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from html import escape
from itertools import chain, count, takewhile
from random import Random
from statistics import fmean, median, quantiles

import psutil
import requests

from smt import SmtError

from ..bench import Bench
from ..measure import Figures
from ..report import Finding, Result

CLIENTS, SECONDS, SHORT = 16, 300, 200


class Client:
    def __init__(self, url: str) -> None:
        self.url, self.session = url, requests.Session()
        self.session.trust_env = False  # no proxy stands between us and loopback

    def text(self, q: str, **more: str | int) -> None:
        fields = {"q": q, "source": "fr", "target": "en", **more}
        self.session.post(f"{self.url}/translate", json=fields, timeout=600).raise_for_status()

    def file(self, lines: list[str]) -> None:
        answer = self.session.post(
            f"{self.url}/translate_file",
            {"source": "fr", "target": "en"},
            files={"file": ("text.md", "\n\n".join(lines))},
            timeout=600,
        )
        answer.raise_for_status()
        self.session.get(answer.json()["translatedFileUrl"], timeout=600).raise_for_status()


def measure(bench: Bench) -> Result:
    lines = [line for line in bench.held_out("test.fr") if line.strip()]
    short = [line for line in lines if 5 <= len(line.split()) <= 12][:SHORT]
    with started(bench.model) as (url, server):
        alone = one_by_one(url, server, iter(short))
        with ThreadPoolExecutor() as pool:
            document = pool.submit(Client(url).file, lines[:1500])
            beside = one_by_one(url, server, takewhile(lambda _: not document.done(), short * 100))
            document.result()
        del beside["CPU ms each"]  # it is the document's too
        busy, errors, growth = soak(url, server, lines, SECONDS)
    findings = [
        Finding("Median ms, a short sentence", alone["Median ms"], at_most=30),
        Finding("Errors, 16 clients", errors, at_most=0),
        Finding("Growth in memory, percent", growth, at_most=1),
    ]
    return Result({"alone": alone, "beside a document": beside, "16 clients": busy}, findings)


@contextmanager
def started(model: str | None) -> Iterator[tuple[str, psutil.Process]]:
    command = [
        sys.executable,
        "-m",
        "smt",
        "serve",
        "--port",
        "0",
        *(["-m", model] if model else []),
    ]
    settings = os.environ | {"SMT_API_KEY": ""}
    with subprocess.Popen(command, env=settings, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            if not (url := re.search(r"http://\S+", said := server.stderr.readline())):
                raise SmtError(f"`smt serve` did not start: {said}")
            threading.Thread(target=sys.stderr.writelines, args=[server.stderr]).start()
            yield url[0], psutil.Process(server.pid)
        finally:
            server.terminate()
            server.wait()


def one_by_one(url: str, server: psutil.Process, lines: Iterator[str]) -> Figures:
    client, waits, cpu = Client(url), [], _cpu(server)
    for line in lines:
        start = time.perf_counter()
        client.text(line)
        waits.append(time.perf_counter() - start)
    return _figures(waits, _cpu(server) - cpu)


def soak(
    url: str, server: psutil.Process, lines: list[str], seconds: int
) -> tuple[Figures, int, float]:
    end, cpu, errors = time.perf_counter() + seconds, _cpu(server), []

    def keep_busy(seed: int) -> list[float]:
        client, chance, waits = Client(url), Random(seed), []
        for n in takewhile(lambda _: time.perf_counter() < end, count(seed)):
            line, start = chance.choice(lines), time.perf_counter()
            try:
                match n % 40:
                    case 0:
                        client.text(line, alternatives=3)
                    case 10:
                        client.text(f"<p><b>{escape(line)}</b></p>", format="html")
                    case 20:
                        client.text(line, preset="paper")
                    case 30:
                        client.file(chance.sample(lines, 3))
                    case _:
                        client.text(line)
            except requests.RequestException as error:
                errors.append(error)
            waits.append(time.perf_counter() - start)
        return waits

    memory = []
    with ThreadPoolExecutor(CLIENTS) as pool:
        found = pool.map(keep_busy, range(CLIENTS))
        while time.perf_counter() < end:
            info = server.memory_info()
            memory.append((info.rss - getattr(info, "shared", 0)) / 1e6)  # less mapped files
            time.sleep(1)
        figures = _figures(list(chain.from_iterable(found)), _cpu(server) - cpu)
    fifth = len(memory) // 5
    early, late = fmean(memory[fifth : 2 * fifth]), fmean(memory[-fifth:])
    figures |= {"MB, second minute": early, "MB, last minute": late}
    return figures, len(errors), 100 * (late / early - 1)


def _cpu(server: psutil.Process) -> float:
    return float(sum(server.cpu_times()[:2]))


def _figures(waits: list[float], cpu: float) -> Figures:
    return {
        "Requests": len(waits),
        "Median ms": 1000 * median(waits),
        "95th percentile": 1000 * quantiles(waits, n=20)[-1],
        "CPU ms each": 1000 * cpu / len(waits),
    }
