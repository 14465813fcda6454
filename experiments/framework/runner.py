"""Find the scripts, run those whose results are missing or stale, and write the report."""

import ast
import platform
import runpy
import time
import traceback
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from difflib import get_close_matches
from importlib.metadata import version
from pathlib import Path

from experiments.framework.blocks import Text
from experiments.framework.checksums import digest, shared_code
from experiments.framework.lab import PUBLISHED, Lab
from experiments.framework.log import say, timed
from experiments.framework.report import write_report, write_result
from experiments.framework.result import FILE, Record, Result
from smt import BUNDLED, SmtError
from smt.corpora import demo_text

SCRIPTS = Path(__file__).resolve().parent.parent
_PACKAGES = ("maxent-smt", "numpy", "scipy", "numba", "sacrebleu", "matplotlib")


def discover(names: Sequence[str] = ()) -> list[Path]:
    """The scripts that these names, prefixes or paths stand for. No name means all."""
    known = sorted(SCRIPTS.glob("[!_.]*.py"))
    chosen = []
    for name in names:
        if name.endswith(".py") and Path(name).is_file():
            chosen.append(Path(name).resolve())
        elif found := [each for each in known if each.stem == name] or [
            each for each in known if each.stem.startswith(f"{name}_")
        ]:
            chosen += found
        else:
            close = get_close_matches(name, [each.stem for each in known], 1)
            hint = f"did you mean {close[0]}?" if close else "--list names them"
            raise SmtError(f"there is no experiment {name!r}; {hint}")
    return list(dict.fromkeys(chosen)) or known


def describe(script: Path) -> list[str]:
    """The paragraphs of a script's docstring. The first is its title."""
    text = ast.get_docstring(ast.parse(script.read_bytes())) or script.stem
    title, *rest = (" ".join(paragraph.split()) for paragraph in text.split("\n\n"))
    return [title.removesuffix("."), *rest]


def run_all(scripts: Sequence[Path], lab: Lab, out: Path, again: bool = False) -> None:
    """Run each script with a lab of its own. One that fails does not stop the rest."""
    for script in scripts:
        folder = out / script.stem
        if folder.exists() and not (folder / FILE).is_file():
            raise SmtError(f"{folder} exists and is not a result; choose another output folder")
    problems: dict[str, list[str]] = {}
    for script in scripts:
        try:
            if not again and _is_current(script, replace(lab, inputs={}), out):
                say(f"{script.stem}: up to date")
                continue
            with timed(script.stem):
                write_result(run_script(script, replace(lab, inputs={}, sources=[])), out)
            write_report(out)  # a long run can be read as it goes
        except SmtError as error:
            say(f"{script.stem}: stopped")
            problems.setdefault(str(error), []).append(script.stem)
        except Exception:  # one script's bug should not cost the rest of a long run
            traceback.print_exc()
            problems.setdefault("failed; see the traceback above", []).append(script.stem)
    if any(out.glob(f"*/{FILE}")):
        write_report(out)
    if problems:
        lines = [f"{', '.join(names)}: {problem}" for problem, names in problems.items()]
        raise SmtError("\n".join(lines))


def run_script(script: Path, lab: Lab) -> Result:
    fingerprint = _fingerprint(script, lab)
    wall, cpu = time.perf_counter(), time.process_time()
    names = runpy.run_path(str(script), run_name=f"experiments.{script.stem}")
    if "run" not in names:
        raise SmtError(f"{script.name} is not an experiment; give it a function run(lab)")
    title, *paragraphs = describe(script)
    blocks = [*map(Text, paragraphs), *names["run"](lab)]
    record = Record(
        _command(script, lab),
        lab.scale,
        lab.seed,
        dict(sorted(lab.inputs.items())),
        _versions(),
        fingerprint,
        datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
        round(time.perf_counter() - wall, 1),
        round(time.process_time() - cpu, 1),
    )
    return Result(script.stem, title, names.get("ORDER", 100), blocks, lab.sources, record)


def _is_current(script: Path, lab: Lab, out: Path) -> bool:
    if not (out / script.stem / FILE).is_file():
        return False
    record = Result.load(out / script.stem).record
    if record.fingerprint != _fingerprint(script, lab):
        return False
    with suppress(SmtError):  # an input is gone: the script will say whether it matters
        for name in record.inputs:
            if name.startswith("MODEL"):
                lab.given()
            else:
                lab.path(name)
    return lab.inputs == record.inputs


def _fingerprint(script: Path, lab: Lab) -> str:
    shipped = [PUBLISHED, demo_text(), sorted(BUNDLED.parent.rglob("model.json"))]
    return digest(script, shared_code(), shipped, _versions(), lab.scale, lab.seed)


def _versions() -> dict[str, str]:
    packages = {name: version(name) for name in _PACKAGES}
    return {"Python": platform.python_version(), **packages, "code": shared_code()[:12]}


def _command(script: Path, lab: Lab) -> str:
    """The command that repeats a result, with placeholders where this machine has paths."""
    words = ["scripts/experiment", script.stem if script.parent == SCRIPTS else script.name]
    models = sorted(name for name in lab.inputs if name.startswith("MODEL"))
    words += ["--data DIR"] * (len(lab.inputs) > len(models)) + ["-o OUT"]
    words += [f"--model {name}" for name in models]
    words += [f"--{lab.scale}"] * lab.quick + [f"--seed {lab.seed}"] * (lab.seed != 0)
    return " ".join(words)
