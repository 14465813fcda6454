"""Make the checkout's virtual environment if it is missing or stale, and print its path.

Usage: environment.py [EXTRA...]. Only the path goes to stdout.
"""

import hashlib
import os
import subprocess
import sys
import venv
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main(extras: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("smt needs Python 3.11 or later; name one with PYTHON=/path/to/python")
    home = ROOT / ".venv"
    programs = home / ("Scripts" if os.name == "nt" else "bin")
    # The path is in the stamp because an environment does not survive a move.
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamps = [home / f"installed-{name}" for name in ["base", *extras]]
    home.mkdir(exist_ok=True)
    with (home / "lock").open("w") as lock:
        with suppress(ImportError):  # two commands of one pipeline may arrive together
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        if not all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
            print(f"Setting up {home}; this happens once.", file=sys.stderr)
            venv.create(home, with_pip=True)
            target = f"{ROOT}[{','.join(extras)}]" if extras else str(ROOT)
            pip = [str(programs / "python"), "-m", "pip", "install", "--quiet", "-e", target]
            if not sys.dont_write_bytecode:  # Python then compiles just the modules that are used
                pip.append("--no-compile")
            if subprocess.run(pip, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
                sys.exit("pip could not install the dependencies; see its message above")
            for stamp in stamps:
                stamp.write_text(wanted)
    sys.stdout.buffer.write(bytes(programs))


if __name__ == "__main__":
    main(sys.argv[1:])
