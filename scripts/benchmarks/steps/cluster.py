"""The whole phrase table, unpruned: on one thread, and on Dask workers that cannot hold it.

The workers are three processes on loopback, each under `ulimit -d`, and one is killed midway.
Owned memory leaves out mapped files. Needs Linux.
"""

import subprocess
import sys
import threading
from pathlib import Path

import psutil

from smt import workers
from smt.align import AlignedCorpus, align_corpus
from smt.base import spill
from smt.phrases.extract import extract_phrases
from smt.store import ModelFolder, write_model
from smt.store.checkpoints import checksum
from smt.text import read_bitext

from ..bench import Bench
from ..measure import Figures, call
from ..owned import owned
from ..report import Finding, Result

WORKERS = 3
CAP = 900_000_000  # bytes, with Python and its libraries
_WORKER = "--host 127.0.0.1 --dashboard-address 127.0.0.1:0 --no-dashboard --no-nanny --nthreads 1"


def measure(bench: Bench) -> Result:
    if not bench.has("Dask", module="distributed"):
        return Result({}, [])
    bench.write_training(folder := bench.folder("cluster"), "train", bench.pairs)
    call(align, folder)
    here = call(build, folder, "here")
    there = call(build_on_workers, folder, here["cpu"] / WORKERS / 2)
    same = (folder / "here").read_text() == (folder / "there").read_text()
    findings = [
        Finding("Table over a worker's cap", there["Table MB"] * 1e6 / CAP, at_least=1),
        Finding("Workers killed", there.pop("killed"), at_least=1),
        Finding("The same bytes", int(same), at_least=1),
    ]
    return Result({"one thread": here, "cluster": there}, findings)


def align() -> Figures:
    french, english = read_bitext("train.fr", "train.en")
    aligned = align_corpus(french.lower(), english.lower(), how="posterior", threshold=0.1)
    write_model("aligned", {"aligned": aligned.to_arrays()})
    return {}


def build(name: str) -> Figures:
    with spill.budget(CAP, Path()):
        table = extract_phrases(AlignedCorpus.from_part(ModelFolder("aligned").part("aligned")))
    Path(name).write_text(checksum(table.to_arrays()))
    return {"Table MB": sum(array.nbytes for array in table.to_arrays().values()) / 1e6}


def build_on_workers(lifetime: float) -> Figures:
    """One worker is killed once it has spent so many CPU seconds on the work."""
    from distributed import LocalCluster

    peaks, killed = [0] * (WORKERS + 1), []

    def watch() -> None:
        victim, *_ = watched = [*map(psutil.Process, (w.pid for w in started)), psutil.Process()]
        end = sum(victim.cpu_times()[:2]) + lifetime
        while not done.wait(0.1):
            peaks[:] = map(max, peaks, map(owned, watched))
            if not killed and sum(victim.cpu_times()[:2]) > end:
                victim.kill()
                killed.append(victim)

    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as dask:
        worker = f'"$0" -m dask worker {dask.scheduler_address} {_WORKER} --local-directory .'
        command = ["bash", "-c", f"ulimit -d {CAP // 1024}; exec {worker}", sys.executable]
        started, done = [subprocess.Popen(command) for _ in range(WORKERS)], threading.Event()
        try:
            dask.wait_for_workers(WORKERS, timeout=120)
            threading.Thread(target=watch).start()
            with workers(cluster=dask.scheduler_address):
                figures = build("there")
        finally:
            done.set()
            for each in started:
                each.kill()
                each.wait()
    owners = {"A worker owns, MB": max(peaks[:-1]) / 1e6, "The command owns, MB": peaks[-1] / 1e6}
    return figures | owners | {"killed": len(killed)}
