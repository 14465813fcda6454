"""The `smt` command: argument parsing and printing, and the only place that exits."""

import atexit
import codecs
import errno
import gc
import logging
import os
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import typer

from smt.base import progress
from smt.base.errors import SmtError, SmtWarning, printable
from smt.cli.interrupt import interruptible
from smt.cli.repeats import Command

# Each command is the `app` of the module of its name, imported only when it is wanted.
COMMANDS = (
    *("translate", "serve", "train", "adapt", "tune", "score", "compare", "rate", "inspect"),
    *("export", "align", "lm", "maxent", "tag", "segment", "reorder", "case", "corpus"),
)


def build_app(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_options)
    for name in names:
        own = import_module(f"smt.cli.{name}").app
        for command in own.registered_commands:
            command.cls = Command
        app.add_typer(own, no_args_is_help=True)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"smt {version('maxent-smt')}")
        raise typer.Exit


def _options(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, is_eager=True, help="Print the version."
    ),
) -> None:
    """French-to-English statistical machine translation with maximum-entropy models."""


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        # Run as a program. Nearly all its objects live until exit, so collect garbage rarely.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        logging.disable()  # what libraries log, such as Dask, is not for our users
    codecs.register_error("smt.paths", _undecoded)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # the caller closed it
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="smt.paths", newline="\n")
    words = (sys.argv[1:] if arguments is None else arguments) or _typed()
    names = tuple(name for name in COMMANDS if name in words[:1]) or COMMANDS
    try:
        with interruptible(), warnings.catch_warnings(), progress.show_progress():
            warnings.simplefilter("default", SmtWarning)
            warnings.showwarning = _show_warning
            try:
                # Given None, typer reads the arguments, and on Windows expands their wildcards.
                build_app(names)(arguments, prog_name="smt")
            finally:
                sys.stdout.flush()  # here a failure gets our message, and at exit a traceback
    except SystemExit as stop:
        _end_if_unread(stop.__context__)  # typer takes a closed pipe for a failure
        raise
    except SmtError as error:
        _fail(str(error))
    except OSError as error:
        _end_if_unread(error)
        _fail(_explain(error))
    except MemoryError:
        _fail("out of memory; use less text, fewer --jobs or a larger machine")


def _typed() -> list[str]:
    """The words after `smt`, when a shell asks how to complete them."""
    line = os.environ.get("COMP_WORDS") or os.environ.get("_TYPER_COMPLETE_ARGS", "")
    return line.split()[1:] if "_SMT_COMPLETE" in os.environ else []


def _undecoded(error: Any) -> tuple[str | bytes, int]:
    """Print a path's bytes as they came, if the locale could not decode them."""
    try:
        return codecs.lookup_error("surrogateescape")(error)
    except UnicodeError:
        return codecs.backslashreplace_errors(error)


def _explain(error: OSError) -> str:
    cause = error.strerror or str(error)
    if error.filename is not None:
        return f"{error.filename}: {cause}; check the path"
    if error.errno == errno.ENOSPC:
        _drop_output()
        return "the disk is full; make room, or write to another"
    return cause


def _end_if_unread(error: BaseException | None) -> None:
    """End quietly if the reader of a pipe went away, which Windows reports as EINVAL."""
    closed = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)
    if isinstance(error, OSError) and error.errno in closed and error.filename is None:
        _drop_output()
        sys.exit(141)


def _drop_output() -> None:
    """Send what is left of standard output to nowhere, or Python would retry it at exit."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str) -> None:
    print(f"smt: error: {printable(message)}", file=sys.stderr)
    sys.exit(1)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"smt: warning: {printable(str(message))}", file=sys.stderr)
