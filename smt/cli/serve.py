"""`smt serve`."""

import gc
import time
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from smt.base import progress
from smt.base.parallel import workers
from smt.cli import options
from smt.cli.files import check_model
from smt.formats.glossary import read_glossary
from smt.store.kinds import TRANSLATION
from smt.text.language import languages_of

app = Typer()


@app.command()
def serve(
    model: options.Model = None,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen. Any but loopback needs a key.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 is any free port.")] = 5000,
    api_key: Annotated[
        str | None,
        Option(metavar="KEY", envvar="SMT_API_KEY", help="What requests must carry as api_key."),
    ] = None,
    preset: options.PresetOfModel = None,
    glossary: Annotated[
        Path | None, Option(metavar="FILE", help="Terms and their translations, a pair a line.")
    ] = None,
    tm: Annotated[
        Path | None,
        Option(metavar="FILE.tmx", help="A translation memory, which /suggest adds to."),
    ] = None,
    spelling: options.SpellingOption = None,
    jobs: options.Jobs = None,
) -> None:
    """Answer the LibreTranslate API, and show a page that translates and explains.

    Example: smt serve --port 5000
    """
    from smt.serve import serving

    check_model(model, TRANSLATION)
    terms = read_glossary(glossary, languages_of(model)) if glossary else None
    with (
        workers(jobs),
        serving(
            model,
            host=host,
            port=port,
            api_key=api_key,
            preset=preset,
            glossary=terms,
            tm=tm,
            spelling=spelling,
        ) as url,
    ):
        # `main` made garbage collection rare, but a server's objects are short-lived.
        gc.freeze()
        gc.set_threshold(2_000)
        progress.say(f"Serving at {url} until Ctrl-C.")
        while True:
            time.sleep(60)
