"""What a run did."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from smt.base.errors import InputError, printable
from smt.translate.translation import Translation

_REMEMBERED = 5000  # unknown words, so that their count takes bounded memory
_SHOWN = 5


@dataclass
class Summary:
    """The counts of one run. Its `str` is the closing message of `smt translate`."""

    files: int = 0  # translated in this run
    skipped: int = 0  # finished by an earlier run
    failures: list[InputError] = field(default_factory=list)
    sentences: int = 0
    tokens: int = 0
    unknown: int = 0  # tokens
    commonest_unknown: Counter[str] = field(default_factory=Counter)
    seconds: float = 0.0
    to_check: int = 0  # sentences
    kept: list[Path] = field(default_factory=list)  # the user's files, where outputs were to go

    def count(self, translation: Translation) -> None:
        self.sentences += bool(translation.french)
        self.to_check += translation.to_check
        self.tokens += len(translation.french)
        self.unknown += len(translation.unknown)
        self.commonest_unknown.update(translation.unknown)
        if len(self.commonest_unknown) > 2 * _REMEMBERED:
            self.commonest_unknown = Counter(dict(self.commonest_unknown.most_common(_REMEMBERED)))

    def __str__(self) -> str:
        work = f"{_many(self.sentences, 'sentence')}, {_many(self.tokens, 'token')}"
        lines = [f"Translated {_many(self.files, 'file')} ({work}) in {self.seconds:.1f} s."]
        if self.skipped:
            lines.append(f"Skipped {_many(self.skipped, 'file')} finished earlier.")
        if self.unknown:
            commonest = self.commonest_unknown.most_common(_SHOWN)
            words = printable(", ".join(word[:30] for word, _ in commonest))
            share = f"{_many(self.unknown, 'token')} ({self.unknown / self.tokens:.1%})"
            lines.append(f"Unknown to the model: {share}, most often {words}.")
        if self.to_check:
            share = f"{_many(self.to_check, 'sentence')} ({self.to_check / self.sentences:.1%})"
            lines.append(f"To check: {share}, which --review FILE.html shows.")
        return "\n".join(lines)


def _many(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
