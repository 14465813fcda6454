"""`smt tag`: the French part-of-speech tagger."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from smt.base.errors import InputError
from smt.base.parallel import workers
from smt.base.progress import say, step
from smt.cli.files import answer_lines, check_model, check_new_model
from smt.cli.options import Encoding, Input, Jobs, Json, NewModel, Output, Tokenized, print_json
from smt.french import Analyzer, Tagger, read_treebanks
from smt.text.corpus import Corpus
from smt.text.lines import read_lines
from smt.text.paths import check_inputs

app = typer.Typer(
    name="tag",
    help='Tag French with parts of speech.\n\nExample: echo "Le chien dort." | smt tag apply',
)

Treebanks = Annotated[
    list[str], typer.Argument(metavar="CONLLU...", help="Treebanks; - is standard input.")
]
TaggerModel = Annotated[
    Path | None, typer.Option("--model", "-m", help="A tagger. The default is the shipped one.")
]


@app.command()
def train(
    treebanks: Treebanks,
    output: NewModel,
    text: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Much raw French, in which to find word classes. "
            "The default is to use the shipped tagger's classes.",
        ),
    ] = None,
    encoding: Encoding = None,
    jobs: Jobs = None,
) -> None:
    """Train a tagger on Universal Dependencies treebanks.

    Example: smt tag train fr_sequoia-ud-train.conllu -o my-tagger
    """
    check_inputs(*treebanks, text)
    check_new_model(output, "tagger")
    corpus, tags = read_treebanks(treebanks, encoding, verb_forms=True)
    raw = None if text is None else Corpus.from_lines(read_lines(text, encoding), "fr")
    if text is not None and raw is not None and not len(raw.ids):
        raise InputError(text, "it has no words; give some French, or leave out --text")
    with workers(jobs), step("Tagger"):
        Tagger.train(corpus, tags, raw).save(output)
    say(f"Wrote {output}, from {len(tags):,} tokens in {len(corpus):,} sentences")


@app.command()
def apply(
    file: Input = "-",
    model: TaggerModel = None,
    lemmas: Annotated[
        bool,
        typer.Option(
            "--lemmas", help="A row a token: text, tag, lemma, tense, person, number, gender."
        ),
    ] = False,
    output: Output = None,
    tokenized: Tokenized = False,
    encoding: Encoding = None,
    jobs: Jobs = None,
) -> None:
    """Print each line as token/TAG pairs.

    Example: echo "Le chien dort." | smt tag apply
    """
    check_model(model, "tagger")
    analyzer = Analyzer(model, tokenized)

    def show(lines: list[str]) -> Iterable[str]:
        if lemmas:
            return ("".join("\t".join(w[:7]) + "\n" for w in own) for own in analyzer.words(lines))
        return (" ".join(map("/".join, pairs)) for pairs in analyzer.tag(lines))

    answer_lines(show, file, output, encoding, jobs)


@app.command("eval")
def evaluate(
    treebanks: Treebanks, model: TaggerModel = None, encoding: Encoding = None, json: Json = False
) -> None:
    """Print the percentage of a treebank's tokens that get its tags.

    Example: smt tag eval fr_sequoia-ud-dev.conllu -m my-tagger
    """
    check_inputs(*treebanks)
    check_model(model, "tagger")
    corpus, tags = read_treebanks(treebanks, encoding)
    accuracy = 100 * Tagger.load(model).accuracy(corpus, tags)
    if json:
        print_json({"accuracy": accuracy, "tokens": len(tags), "sentences": len(corpus)})
    else:
        print(f"accuracy {accuracy:.2f}% on {len(tags):,} tokens")
