"""Run a shell command and write its CPU seconds, wall seconds and peak megabytes to a file.

Usage: usage.py FILE COMMAND. On Linux the peak is of what the largest process owns, which leaves
out mapped files. Elsewhere it is of all that is resident. That starts out as the parent's, so the
parent of whatever is measured must be as small as this one.
"""

import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path


def owned(pid: int | str) -> int:
    """The most kibibytes that the process or any below it owns now."""
    with suppress(OSError, IndexError):  # it has ended
        size = int(Path(f"/proc/{pid}/status").read_text().split("RssAnon:")[1].split()[0])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return max([size, *map(owned, children)])
    return 0


def main(file: str, command: str) -> None:
    start = time.perf_counter()
    child = os.posix_spawnp("bash", ["bash", "-e", "-o", "pipefail", "-c", command], os.environ)
    samples = [0]

    def watch() -> None:
        while True:
            samples.append(owned(child))
            time.sleep(0.02)

    threading.Thread(target=watch, daemon=True).start()
    _, status, usage = os.wait4(child, 0)
    wall = time.perf_counter() - start
    megabytes = (max(samples) or usage.ru_maxrss) * (1 if sys.platform == "darwin" else 1024) / 1e6
    Path(file).write_text(f"{usage.ru_utime + usage.ru_stime} {wall} {megabytes}")
    sys.exit(os.waitstatus_to_exitcode(status))


if __name__ == "__main__":
    main(*sys.argv[1:])
