"""Training: ids → classes → links → the independent parts → weights → a model folder."""

from collections.abc import Callable, Sequence
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np

from smt import parallel, progress
from smt.align import align_corpus
from smt.align.links import AlignedCorpus
from smt.arrays import Bytes
from smt.casing import Capitalizer
from smt.channel.lexicon import Lexicon
from smt.channel.model import Channel
from smt.channel.word_models import WordModels
from smt.decode.features import DEFAULT_WEIGHTS
from smt.errors import SmtError
from smt.french import Reorderer, Segmenter, Tagger
from smt.lm import LanguageModel
from smt.phrases.class_lm import ClassModel
from smt.phrases.context import FrenchContextModels
from smt.phrases.extract import extract_phrases
from smt.phrases.operations import OperationModel
from smt.store import Arrays, FilePath, ModelFolder, check_destination, write_model
from smt.store.checkpoints import Checkpoints, checksum
from smt.text.corpus import Corpus
from smt.tuning import tune_model

ORDER = 5
_LINKS: dict[str, Any] = {"how": "posterior", "threshold": 0.1}  # chosen by development BLEU


class _Data(NamedTuple):
    """All that the parts learn from."""

    aligned: AlignedCorpus
    tags: Bytes  # of the French tokens
    cased_english: Corpus
    order: int
    seed: int


class _Step(NamedTuple):
    part: str
    description: str
    learn: Callable[[_Data], Any]
    is_parallel: bool = False  # it fills the workers itself; the others run side by side


_PAPER = [
    _Step("capitalizer", "Capitalizer", lambda d: Capitalizer.train(d.cased_english, seed=d.seed)),
    _Step("lm", "Language model", lambda d: LanguageModel.train(d.aligned.english, d.order)),
    _Step("channel", "Channel model", lambda d: Channel.train(d.aligned)),
    _Step("segmenter", "Segmenter", lambda d: Segmenter.train(d.aligned, d.tags, d.seed)),
    _Step("reorderer", "Reorderer", lambda d: Reorderer.train(d.aligned, d.tags, d.seed)),
    _Step("word_models", "Word models", lambda d: WordModels.train(d.aligned, d.seed), True),
]
_BEST = [
    _Step("class_lm", "Class language model", lambda d: ClassModel.train(d.aligned.english)),
    _Step("operation_lm", "Operation sequence model", lambda d: OperationModel.train(d.aligned)),
    _Step("lexicon", "Lexical weights", lambda d: Lexicon.from_links(d.aligned)),
    _Step("phrases", "Phrase table", lambda d: extract_phrases(d.aligned), True),
    _Step(
        "french_context",
        "French context models",
        lambda d: FrenchContextModels.train(d.aligned, d.tags, d.seed),
        True,
    ),
]


def train(
    french: Corpus | Sequence[str],
    english: Corpus | Sequence[str],
    output: FilePath,
    *,
    dev: tuple[Sequence[str], Sequence[str]] | None = None,
    preset: str = "best",
    order: int = ORDER,
    tagger: FilePath | None = None,
    seed: int = 0,
    tokenized: bool = False,
) -> None:
    """Learn a translation model from parallel lines of raw, cased text, and write its folder.

    `dev` is French and English lines to tune the weights on. A "best" model also serves "paper".
    `order` is the language model's, and `tagger` replaces the shipped part-of-speech tagger. A run
    that is stopped resumes from its last finished step, if its data and settings are the same.
    """
    if preset not in DEFAULT_WEIGHTS:
        raise SmtError(f"unknown preset {preset!r}; choose paper or best")
    check_destination(output)
    if not isinstance(french, Corpus):
        french = Corpus.from_lines(french, None if tokenized else "fr")
    if not isinstance(english, Corpus):
        english = Corpus.from_lines(english, None if tokenized else "en")
    french, english = _usable_pairs(french, english)
    pos_tagger = Tagger.load(tagger)
    settings = {"preset": preset, "order": order, "seed": seed}
    sources = {"french": french, "english": english, "tagger": pos_tagger}
    data = {"pairs": len(french), **{k: checksum(v.to_arrays()) for k, v in sources.items()}}
    done = Checkpoints(output, {"version": version("maxent-smt"), **settings, **data})

    if "aligned" not in done:
        done.save("aligned", align_corpus(french.lower(), english.lower(), **_LINKS).to_arrays())
    if "tags" not in done:
        with progress.step("Part-of-speech tags"):
            done.save("tags", {"tags": pos_tagger.tag(french)})
    aligned = AlignedCorpus.from_part(done.part("aligned"))
    learned = _Data(aligned, done.part("tags").array("tags", np.uint8), english, order, seed)
    steps = _PAPER + _BEST if preset == "best" else _PAPER
    _learn_parts([step for step in steps if step.part not in done], learned, done)

    parts = {
        "french": aligned.french.vocabulary.to_arrays(),
        "english": {**aligned.english.vocabulary.to_arrays(), "counts": aligned.english.counts()},
        "tagger": pos_tagger.to_arrays(),
    }
    files = {step.part: done.file(step.part) for step in steps}
    draft = done.root / "model"
    write_model(draft, {**parts, **files}, {"settings": settings, "data": data, "weights": {}})
    for each in dict.fromkeys([preset, "paper"]) if dev else ():
        assert dev is not None
        with progress.step(f"Tuning the {each} preset"):
            tune_model(draft, *dev, preset=each, seed=seed, tokenized=tokenized)
    model = ModelFolder(draft)
    write_model(output, {name: model.file(name) for name in model.names}, model.info)
    done.remove()


def _usable_pairs(french: Corpus, english: Corpus) -> tuple[Corpus, Corpus]:
    if len(french) != len(english):
        raise SmtError(f"there are {len(french):,} French lines but {len(english):,} English")
    usable = (french.lengths > 0) & (english.lengths > 0)
    if not usable.any():
        raise SmtError("no pair has words on both sides; give some parallel text")
    if skipped := int((~usable).sum()):
        progress.say(f"Skipped {skipped:,} of {len(french):,} pairs, which have an empty side")
        french, english = french.select(usable).compact(), english.select(usable).compact()
    return french, english


def _learn_parts(steps: list[_Step], data: _Data, done: Checkpoints) -> None:
    side_by_side = [step for step in steps if not step.is_parallel]
    for group in [side_by_side, *([step] for step in steps if step.is_parallel)]:
        for step, (arrays, report) in zip(group, parallel.run(_learn, group, data), strict=True):
            done.save(step.part, arrays)
            progress.say(report)


def _learn(step: _Step, data: _Data) -> tuple[Arrays, str]:
    clock = progress.Clock()
    return step.learn(data).to_arrays(), f"{step.description}: {clock}"
