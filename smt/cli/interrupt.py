"""Ctrl-C and SIGTERM end a command quietly and at once.

Python raises KeyboardInterrupt only between its own instructions, and a kernel may run for minutes.
So a thread watches for the signal, and ends the process if the command has not unwound by itself.
"""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, NoReturn

from smt.store.atomic import abandon_drafts

_GRACE = 1.0  # seconds
_SHOW_CURSOR = b"\x1b[?25h"  # a progress bar hides the cursor
_ending = threading.Lock()


@contextmanager
def interruptible() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []

    def interrupt(number: int, _: Any) -> None:
        received.append(number)
        sys.unraisablehook = lambda _: None  # numba's compiler would print it and carry on
        raise KeyboardInterrupt

    with ExitStack() as stack:
        watched, waker = socket.socketpair()  # Windows takes no pipe here
        stack.enter_context(waker).setblocking(False)
        stack.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(waker.fileno()))
        threading.Thread(target=_watch, args=[watched], daemon=True).start()
        for number in (signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                stack.callback(signal.signal, number, signal.signal(number, interrupt))
        try:
            yield
        finally:
            if received:  # the interrupt may have been turned into another exception
                with suppress(OSError):
                    sys.stdout.flush()
                _end(received[0])


def _watch(watched: socket.socket) -> None:
    with watched:
        while numbers := watched.recv(1):
            if numbers[0] in (signal.SIGINT, signal.SIGTERM):
                time.sleep(_GRACE)
                _end(numbers[0])


def _end(number: int) -> NoReturn:
    """Exit without Python's own shutdown, which threads still in kernels might not survive."""
    _ending.acquire()
    abandon_drafts()
    with suppress(OSError):
        os.write(2, (_SHOW_CURSOR + b"\n") * os.isatty(2) + b"smt: interrupted\n")
    os._exit(128 + number)
