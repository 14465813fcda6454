"""Run a shell command and write its CPU seconds, wall seconds and peak megabytes to a file.

Usage: usage.py FILE COMMAND. A process starts out with its parent's peak memory, so the parent of
whatever is measured must be as small as this one.
"""

import os
import sys
import time


def main(file: str, command: str) -> None:
    start = time.perf_counter()
    child = os.posix_spawnp("bash", ["bash", "-e", "-o", "pipefail", "-c", command], os.environ)
    _, status, usage = os.wait4(child, 0)
    wall = time.perf_counter() - start
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    with open(file, "w") as out:  # noqa: PTH123
        print(usage.ru_utime + usage.ru_stime, wall, megabytes, file=out)
    sys.exit(os.waitstatus_to_exitcode(status))


if __name__ == "__main__":
    main(*sys.argv[1:])
