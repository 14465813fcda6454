"""`smt rate`."""

from typer import Typer

from smt.cli import options
from smt.cli.files import check_model
from smt.formats.bitext import stream_bitext
from smt.store.kinds import TRANSLATION
from smt.text.language import languages_of
from smt.text.lines import write_lines
from smt.text.paths import check_inputs, check_outputs
from smt.training import rating

app = Typer()


@app.command()
def rate(
    french: options.French = None,
    english: options.English = None,
    source: options.Source = None,
    target: options.Target = None,
    pairs: options.Pairs = None,
    columns: options.Columns = None,
    model: options.Model = None,
    output: options.Output = None,
    tokenized: options.Tokenized = False,
    encoding: options.Encoding = None,
) -> None:
    """Print a number for each pair: above 0 for a likely translation, below for an unlikely one.

    Example: smt rate --fr crawl.fr --en crawl.en -o ratings
    """
    check_model(model, TRANSLATION)
    pair = languages_of(model)
    files = options.parallel_files(french, english, pairs, "--", source, target, pair)
    numbers = options.column_numbers(columns, pairs)
    check_inputs(*files)
    check_outputs([output], files)
    f, e = stream_bitext(*files, encoding, numbers, tokenized, pair)
    ratings = rating.rate(f, e, model, tokenized=tokenized)
    write_lines(output, (f"{each:z.4f}" for each in ratings))
