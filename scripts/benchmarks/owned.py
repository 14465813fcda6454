"""Run a command, and put beside each line of its stderr what the step that it ends has used.

Usage: owned.py COMMAND... Memory is the peak of what its one process owns, which leaves out mapped
files. The disk is the most that the current folder's file system has lost since the start. Linux.
"""

import os
import resource
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil


def owned(process: psutil.Process) -> int:
    memory = process.memory_info()
    return int(memory.rss - memory.shared)


def main(*command: str) -> None:
    free = shutil.disk_usage(os.curdir).free
    child = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    samples = [(0.0, 0, 0)]  # CPU seconds, memory, disk

    def watch() -> None:
        with suppress(psutil.Error):
            process = psutil.Process(child.pid)
            while True:
                disk = free - shutil.disk_usage(os.curdir).free
                samples.append((sum(process.cpu_times()[:2]), owned(process), disk))
                time.sleep(0.1)

    def report(cpu: float, start: int, text: str) -> None:
        memory, disk = (max(each[k] for each in samples[start:]) / 1e9 for k in (1, 2))
        print(
            f"{cpu:7.1f} CPU s {memory:5.2f} GB owned {disk:5.1f} GB disk | {text}", file=sys.stderr
        )

    threading.Thread(target=watch, daemon=True).start()
    last = 0
    for line in child.stderr or ():
        now = len(samples) - 1
        report(samples[now][0] - samples[last][0], min(last + 1, now), line.rstrip())
        last = now
    status = child.wait()
    report(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), 0, "In all")
    sys.exit(status)


if __name__ == "__main__":
    main(*sys.argv[1:])
