"""`smt rate`."""

from typer import Typer

from smt.cli import options
from smt.cli.files import check_model
from smt.cli.parallel_text import ParallelText, with_text_options
from smt.store.kinds import TRANSLATION
from smt.text.language import languages_of
from smt.text.lines import write_lines
from smt.text.paths import check_inputs, check_outputs
from smt.training import rating

app = Typer()


@app.command()
@with_text_options
def rate(text: ParallelText, model: options.Model = None, output: options.Output = None) -> None:
    """Print a number for each pair: above 0 for a likely translation, below for an unlikely one.

    Example: smt rate --fr crawl.fr --en crawl.en -o ratings
    """
    check_model(model, TRANSLATION)
    files = text.files(languages_of(model))
    check_inputs(*files.paths)
    check_outputs([output], files.paths)
    f, e = files.streams()
    ratings = rating.rate(f, e, model, tokenized=text.tokenized)
    write_lines(output, (f"{each:z.4f}" for each in ratings))
