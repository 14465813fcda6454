"""Install the last commit as a user would, and translate with it.

It builds a wheel and installs it in a new environment outside the checkout. Then it translates with
that environment read-only, an empty home, an ASCII locale and no compiler on PATH. Last, it does
the same from the git URL. It needs git, and an index for the dependencies.
No bytecode is installed, so each run takes a few seconds more than it would for a user.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FRENCH = "Où est le député ?"


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        place = Path(temporary) / "mes essais d'été"
        home, environment = place / "home", place / "environment"
        home.mkdir(parents=True)
        venv.create(environment, with_pip=True)
        programs = environment / ("Scripts" if os.name == "nt" else "bin")
        url = f"git+{ROOT.as_uri()}"

        def pip(*arguments: str | Path) -> None:
            command = [programs / "python", "-m", "pip", "--quiet", *arguments]
            subprocess.run(command, cwd=place, check=True)

        pip("wheel", "--no-deps", url)
        (wheel,) = place.glob("*.whl")
        print(f"{wheel.name}: {wheel.stat().st_size / 1e6:.1f} MB")
        pip("install", "--only-binary", ":all:", "--no-compile", wheel)
        if not list(environment.rglob("smt/py.typed")):
            sys.exit("py.typed is not in the wheel")
        translate("From the wheel, first run", programs, home)
        translate("Second run", programs, home)
        pip("install", "--force-reinstall", "--no-deps", "--no-compile", url)
        translate("From the git URL", programs, home)
        json.loads(smt(programs, home, "inspect", "in", "--json"))
        smt(programs, home, "corpus", "list")


def translate(title: str, programs: Path, home: Path) -> None:
    start, before = time.perf_counter(), os.times()
    english = smt(programs, home, "translate")
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"{title}: {english!r} in {time.perf_counter() - start:.1f} s ({cpu:.1f} s of CPU)")
    if not english.startswith("Where"):
        sys.exit("that is not the translation")


def smt(programs: Path, home: Path, *arguments: str) -> str:
    """Run the command with its environment read-only, and see that it wrote nothing there."""
    variables = {"PATH": str(programs), "LC_ALL": "C"}
    variables |= dict.fromkeys(["HOME", "USERPROFILE", "LOCALAPPDATA"], str(home))
    variables |= {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
    command = [str(programs / "smt"), *arguments]
    if (
        hasattr(os, "geteuid") and os.geteuid() == 0
    ):  # root ignores permissions, unless it does this
        setpriv = shutil.which("setpriv") or sys.exit("run this as a user other than root")
        command = [setpriv, "--bounding-set=-dac_override", *command]
    files = [path for path in programs.parent.rglob("*") if not path.is_symlink()]
    for path in files:
        path.chmod(path.stat().st_mode & ~0o222)
    try:
        output = subprocess.check_output(command, input=FRENCH.encode(), cwd=home, env=variables)
    finally:
        for path in files:
            path.chmod(path.stat().st_mode | 0o200)
    if len(files) != sum(not path.is_symlink() for path in programs.parent.rglob("*")):
        sys.exit("the environment was not read-only")
    return output.decode().strip()


if __name__ == "__main__":
    main()
