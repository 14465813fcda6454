"""The parts of a translation model's folder, each opened when it is first wanted."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any, cast

from smt.base import parallel
from smt.base.errors import ModelError
from smt.channel.lexicon import Lexicon
from smt.channel.model import Channel
from smt.french import Tagger
from smt.french.analysis import Analysis, AnalyzedCorpus
from smt.french.class_tags import ClassTags
from smt.french.unknown import Lookalikes
from smt.languages.record import rules_for
from smt.lm import LanguageModel
from smt.maxent.own_templates import recorded
from smt.search.scorer import Kind
from smt.store import ModelFolder
from smt.text.corpus import Corpus, Vocabulary
from smt.text.language import languages_of
from smt.translate.parts import PART_OF, EnglishWords


class Models:
    def __init__(self, folder: ModelFolder, functions: Iterable[Callable[..., Any]] = ()) -> None:
        """`functions` are the user's own, which the model knows only by their names."""
        self.folder = folder
        self.functions = {getattr(each, "__name__", ""): each for each in functions}
        known = [name for names in recorded(folder).values() for name in names]
        if self.functions and "analysis" in folder:
            known += folder.part("analysis").strings("steps")
        for name in [name for name in self.functions if name not in known]:
            raise ModelError(
                f"{folder.path} was not trained with the step or template {name}; drop it"
            )
        self._opened: dict[type, Any] = {}
        self.languages = languages_of(folder)
        self.source, self.target = map(rules_for, self.languages)
        self._tagger_kind = ClassTags if "class_tags" in folder else Tagger
        self.french = self[Vocabulary]
        self.english, self.english_counts = self[EnglishWords]
        self.n_french, self.n_english = len(self.french), len(self.english)

    def __getitem__(self, kind: type[Kind]) -> Kind:
        if kind not in self._opened:
            self._opened[kind] = self.read(kind)
        part: Kind = self._opened[kind]
        return part

    def read(self, kind: type) -> Any:
        """A part, opened anew and not kept."""
        given = (getattr(self, name) for name in PART_OF[kind].given)
        return PART_OF[kind].kind.from_part(self.folder.part(PART_OF[kind].name), *given)

    def open_together(self, kinds: Iterable[type]) -> None:
        """Open these parts and the tagger. The last in the table are the largest, and go first."""
        wanted = {*kinds, self._tagger_kind}
        parallel.run_here(partial(self.__getitem__, k) for k in reversed(PART_OF) if k in wanted)

    def corpus(self, lines: Iterable[str], side: int, tokenized: bool) -> Corpus:
        """Lines of the source, side 0, or of the target, in this model's tokens."""
        language = None if tokenized else self.languages[side]
        return Corpus.from_lines(lines, language, self.folder.tokenization)

    def analyzed(self, french: Corpus) -> AnalyzedCorpus:
        """Cased French as this model saw its training text."""
        analysis = self[Analysis] if "analysis" in self.folder else Analysis()
        return analysis.apply(self.tagger, french)

    def follows(self, first: str, second: str) -> float:
        """ln p(second | first) in the target, or 0 if the second is unknown."""
        ids = self.english.encode([first, second])
        return float(self[LanguageModel].log_probabilities(ids)[1]) if ids[1] else 0.0

    @cached_property
    def lookalikes(self) -> Lookalikes:
        return Lookalikes(self.french, self.languages.source)

    @property
    def tagger(self) -> Tagger | ClassTags:
        return cast(Tagger | ClassTags, self[self._tagger_kind])

    @property
    def lexicon(self) -> Lexicon:
        """The best that the model holds."""
        return self[Lexicon] if "lexicon" in self.folder else self[Channel].lexicon
