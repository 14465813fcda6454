"""Measure smt beside each installed peer, on the same input. Needs Unix.

Writes OUT/benchmark.json, OUT/benchmark.md and OUT/speed.png. A step replaces its own section
and leaves the others. smt is always measured anew; a peer's figures are kept in OUT for as long as
its input and command stay the same, so a stopped run resumes.

Example: scripts/benchmark align translate --data data -o out --model model --moses mosesdecoder
"""

import argparse
import json
import os
import platform
import subprocess
import sys
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path

from smt import SmtError
from smt.store import ModelFolder
from smt.text.lines import write_lines

from .bench import Bench
from .report import Record, section

STEPS = [
    *("align", "train", "lm", "translate", "start", "workers", "cluster"),
    *("maxent", "casing", "tagger", "rate", "length", "memory", "confidence", "adapt", "serve"),
    *("tm", "nltk"),
]
KEPT = ("eflomal", "fast_align", "kenlm", "moses", "moses2", "crfsuite")
BEAMS = (3, 4, 5, 6, 8, 20, 100)


def main(arguments: list[str] | None = None) -> None:
    options = _parse(arguments)
    moses = ("bin", "scripts/tokenizer", "scripts/training") if options.moses else ()
    folders = [*options.path, *(options.moses / part for part in moses)]
    path = [*folders, os.environ["PATH"], Path(sys.executable).parent]
    os.environ["PATH"] = os.pathsep.join(map(str, path))
    model, beams = options.model and str(options.model), options.beam or BEAMS
    failed = []
    for step in options.steps or STEPS:
        print(f"Measuring {step}", file=sys.stderr, flush=True)
        sizes = options.pairs, options.lines, beams, options.again, options.released
        try:
            record = _measure(step, Bench(options.data, options.out, model, *sizes))
        except SmtError as error:  # the other steps may still work
            print(error, file=sys.stderr)
            failed.append(step)
        else:
            print(section(step, record), flush=True)
            _write(options.out, step, record)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


def _parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "scripts/benchmark", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("steps", nargs="*", metavar="STEP", help=f"by default all of: {' '.join(STEPS)}")
    add("--data", type=_folder, required=True, metavar="DIR", help="what `smt corpus get` filled")
    add("-o", "--output", dest="out", type=lambda name: Path(name).resolve(), required=True)
    add("-m", "--model", type=_folder, help="to translate with; by default the bundled one")
    add("--pairs", type=_count, metavar="N", help="train on only the last N pairs")
    add("--lines", type=_count, metavar="N", help="translate only the first N test lines")
    add("--beam", type=_count, nargs="+", metavar="N", help=f"by default {BEAMS}")
    add("--released", type=_folder, metavar="DIR", help="another release, to compare start-up with")
    add("--moses", type=_folder, metavar="DIR", help="a built checkout of Moses")
    add("--path", type=_folder, nargs="+", default=[], metavar="DIR", help="peers not on the PATH")
    add(
        "--again",
        nargs="+",
        choices=KEPT,
        default=[],
        metavar="PEER",
        help=f"measure anew: {', '.join(KEPT)}\n(moses is the training, and moses2 the decoder)",
    )
    options = parser.parse_args(arguments)
    if unknown := [step for step in options.steps if step not in STEPS]:
        parser.error(f"there is no step {unknown[0]!r}; choose from {', '.join(STEPS)}")
    if options.model:
        try:
            ModelFolder(options.model)  # a wrong path should fail now, not an hour in
        except SmtError as error:
            parser.error(str(error))
    return options


def _folder(name: str) -> Path:
    if not Path(name).is_dir():
        raise argparse.ArgumentTypeError(f"{name} is not a folder")
    return Path(name).resolve()


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def _measure(step: str, bench: Bench) -> Record:
    module, commit = import_module(f".steps.{step}", __package__), _commit()
    rows, findings = module.measure(bench)
    machine = f"{platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[1]:.1f}"
    when = f"Ended {datetime.now(UTC):%Y-%m-%d %H:%M} UTC, at commit {commit}; {machine}."
    return {
        "about": str(module.__doc__).strip(),
        "rows": rows,
        "findings": [finding._asdict() for finding in findings],
        "notes": [*dict.fromkeys(bench.notes), when],
    }


def _commit() -> str:
    command = "git describe --always --dirty"
    found = subprocess.run(command, shell=True, cwd=Path(__file__).parent, capture_output=True)
    return found.stdout.decode().strip() or "unknown"


def _write(out: Path, step: str, record: Record) -> None:
    file = out / "benchmark.json"
    records = (json.loads(file.read_text()) if file.exists() else {}) | {step: record}
    records = {name: records[name] for name in STEPS if name in records}
    write_lines(file, [json.dumps(records, indent=2)])
    write_lines(out / "benchmark.md", ["# Benchmark\n", *map(section, records, records.values())])
