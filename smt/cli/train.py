"""`smt train`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option, Typer

from smt.align.lengths import GREATEST_MAX_LENGTH, MAX_LENGTH
from smt.base import progress
from smt.base.errors import warn_if_idle
from smt.base.parallel import workers
from smt.cli import options
from smt.cli.files import check_model, check_new_model
from smt.cli.parallel_text import TrainingText, naming, with_text_options
from smt.formats.moses import read_unescaped
from smt.store.kinds import TRANSLATION
from smt.text.language import Languages
from smt.text.paths import check_inputs
from smt.training import importing, pipeline, resources
from smt.training.settings import ORDER
from smt.training.tuning import check_development_set

app = Typer()


@app.command()
@with_text_options
def train(
    text: TrainingText,
    output: options.NewModel,
    languages: options.LanguagePair = "fr-en",
    preset: Annotated[options.Preset, Option(help="The papers' own parts, or richer.")] = "best",
    without: options.Without = None,
    channel: Annotated[
        Literal["em", "viterbi"] | None,
        Option(help="How t, n and d are estimated. [default: em for paper, viterbi for best]"),
    ] = None,
    method: Annotated[
        Literal["lbfgs", "iis"] | None, Option(help="One solver for all the papers' MaxEnt parts.")
    ] = None,
    reuse: Annotated[
        list[Path] | None,
        Option(metavar="MODEL", help="Copy its parts that would be the same. May be repeated."),
    ] = None,
    retrain: Annotated[
        list[str] | None,
        Option(metavar="PART", help="With --reuse, learn this part again. May be repeated."),
    ] = None,
    order: Annotated[
        int | None, Option(min=1, max=6, help=f"Of the language model. [default: {ORDER}]")
    ] = None,
    max_length: Annotated[
        int, Option(min=1, max=GREATEST_MAX_LENGTH, help="Pairs with more tokens get no links.")
    ] = MAX_LENGTH,
    tagger: Annotated[Path | None, Option(help="A tagger from `smt tag train`.")] = None,
    links: Annotated[
        Path | None, Option(help="Use these Pharaoh links, French first, instead of aligning.")
    ] = None,
    arpa: Annotated[
        Path | None, Option(help="Use this lower-cased language model instead of training one.")
    ] = None,
    extra_en: options.ExtraEnglish = None,
    lexicon: Annotated[
        Path | None, Option(help="Word senses to offer: source, tab, target, and maybe tab, noun.")
    ] = None,
    vectors: Annotated[
        Path | None, Option(help="Word vectors of the target, as word2vec text, to choose senses.")
    ] = None,
    keep_all_pairs: options.KeepAllPairs = False,
    keep_all_phrases: Annotated[
        bool, Option("--keep-all-phrases", help="Do not test rare phrase pairs for significance.")
    ] = False,
    tokenization: options.Tokenization = None,
    memory: Annotated[
        str | None, Option(metavar="SIZE", help="Such as 4G. [default: half of the machine's]")
    ] = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    seed: options.Seed = 0,
) -> None:
    """Learn a translation model from parallel text. Run it again to resume.

    Example: smt train --fr train.fr --en train.en --dev-fr dev.fr --dev-en dev.en -o model

    Another pair: smt train --languages de-en --source train.de --target train.en -o model
    """
    pair = Languages.of(languages)
    files, dev_files = text.files(pair), text.dev_files(pair)
    paths = files.paths + (dev_files.paths if dev_files else [])
    check_inputs(*paths, links, arpa, lexicon, vectors, *extra_en or ())
    check_new_model(output, TRANSLATION)
    resources.check_output(output)
    check_model(tagger, "tagger")
    for model in reuse or ():
        check_model(model, TRANSLATION)
    if arpa:
        warn_if_idle("--order", order, "the model of --arpa has its own")
    tokenization = importing.tokenization_for(tokenization, [])
    encoding, tokenized = text.encoding, text.tokenized
    if dev := dev_files.lines() if dev_files else None:
        with naming(dev_files):
            check_development_set(*dev, tokenized, pair)
    extra = (line for path in extra_en or () for line in read_unescaped(path, encoding, tokenized))
    with resources.within(memory, output), workers(jobs, cluster), progress.step(f"Wrote {output}"):
        with progress.step("Reading and tokenizing"):
            corpora = files.corpora(tokenization)
        pipeline.train(
            *corpora,
            output,
            languages=pair,
            dev=dev,
            preset=preset,
            order=order or ORDER,
            max_length=max_length,
            tagger=tagger,
            links=links,
            arpa=arpa,
            extra_english=extra if extra_en else None,
            lexicon=lexicon,
            vectors=vectors,
            seed=seed,
            tokenized=tokenized,
            tokenization=tokenization,
            keep_all_pairs=keep_all_pairs,
            keep_all_phrases=keep_all_phrases,
            channel=channel,
            method=method,
            reuse=reuse or (),
            retrain=retrain or (),
            memory=memory,
            without=without or (),
        )
