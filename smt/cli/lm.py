"""`smt lm`: train and score n-gram language models."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from smt.base.errors import InputError, SmtError, warn_if_idle
from smt.base.parallel import workers
from smt.base.progress import say, step
from smt.cli.options import Encoding, Jobs, Json, Output, Tokenization, Tokenized, print_json
from smt.formats.moses import read_unescaped
from smt.lm import LanguageModel
from smt.lm.trie import MAX_ORDER
from smt.text.corpus import Corpus
from smt.text.lines import read_lines
from smt.text.paths import check_inputs, check_outputs
from smt.text.tokenize import NEWEST

app = typer.Typer(
    name="lm",
    help="Train and score n-gram language models.\n\nExample: smt lm train text.en -o en.arpa",
)

Text = Annotated[
    str, typer.Argument(metavar="TEXT", help="One sentence a line; - is standard input.")
]


@app.command()
def train(
    text: Text,
    order: Annotated[int, typer.Option(min=1, max=MAX_ORDER, help="The longest n-gram.")] = 5,
    output: Output = None,
    prune: Annotated[
        str,
        typer.Option(
            metavar="COUNTS",
            help="Drop n-grams seen at most this often, by order: 0,0,1 drops the singletons "
            "from trigrams up.",
        ),
    ] = "0",
    max_ngrams: Annotated[
        int | None, typer.Option(min=1, help="Keep only this many n-grams, the most useful ones.")
    ] = None,
    tokenized: Tokenized = False,
    tokenization: Tokenization = None,
    encoding: Encoding = None,
    jobs: Jobs = None,
) -> None:
    """Estimate a modified Kneser-Ney model and write it in ARPA format.

    Raw text is tokenized as English and lower-cased.

    Example: smt lm train text.en --order 5 -o en.arpa
    """
    check_outputs([output], [text])
    try:
        thresholds = [int(count) for count in prune.replace(",", " ").split()]
    except ValueError:
        raise SmtError(f"--prune takes whole numbers such as 0,0,1, not {prune!r}") from None
    with workers(jobs), step("Language model"):
        corpus = _read(text, tokenized, tokenization, encoding)
        model = LanguageModel.train(corpus, order, thresholds)
        if max_ngrams is not None:
            model = model.pruned(max_ngrams)
        model.write_arpa(output)
    say(", ".join(f"{count:,} {n}-grams" for n, count in enumerate(model.ngram_counts, 1)))


@app.command()
def score(
    model: Annotated[
        str, typer.Argument(metavar="ARPA", help="An ARPA file, or a saved model's folder.")
    ],
    text: Text,
    tokenized: Tokenized = False,
    tokenization: Tokenization = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Print a text's perplexity, counting unknown words and sentence ends as KenLM does.

    Raw text is tokenized as English and lower-cased.

    Example: smt lm score en.arpa test.en --json
    """
    check_inputs(model, text)
    is_folder = Path(model).is_dir()
    lm = LanguageModel.load(model) if is_folder else LanguageModel.read_arpa(model, encoding)
    result = lm.perplexity(_read(text, tokenized, tokenization, encoding, lm.tokenization))
    if json:
        print_json(asdict(result))
        return
    print(f"perplexity {result.perplexity:.2f}")
    print(f"without unknown words {result.perplexity_without_unknown:.2f}")
    print(f"{result.sentences:,} sentences, {result.tokens:,} tokens, {result.unknown:,} unknown")


def _read(
    path: str,
    tokenized: bool,
    tokenization: int | None,
    encoding: str | None,
    default: int = NEWEST,
) -> Corpus:
    if tokenized:
        warn_if_idle("--tokenization", tokenization, "the text is in tokens already")
    # Tokens stay as they are, since another toolkit's model may have the same escapes.
    lines = read_lines(path, encoding) if tokenized else read_unescaped(path, encoding, False)
    corpus = Corpus.from_lines(lines, None if tokenized else "en", tokenization or default)
    if not len(corpus.ids):
        raise InputError(path, "it has no words; give some text")
    return corpus if tokenized else corpus.lower()
