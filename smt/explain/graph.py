"""Every hypothesis of one search, as plain objects and in Graphviz's DOT language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from smt.base.errors import LineError, ModelError
from smt.search.decoder import Decoder
from smt.search.future_cost import future_cost
from smt.search.records import NOTHING, Coverage
from smt.translate.option_text import french_words, spell
from smt.translate.source import SourceSentence

MAX_GRAPH = 200_000  # a sentence's words times the beam
MAX_GRAPH_WORDS = 500  # each hypothesis spells out its coverage
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n", "\0": ""})


@dataclass(frozen=True)
class Hypothesis:
    """An earlier hypothesis and one more option."""

    number: int
    previous: int | None  # None for the empty hypothesis, number 0
    french: tuple[str, ...]  # of that option
    english: tuple[str, ...]
    coverage: str  # 1 for each French word translated so far, and else 0
    score: float
    future: float  # the estimate for the words that are left
    fate: Literal["kept", "recombined", "pruned"]
    winner: int | None  # the one that it was recombined into


@dataclass(frozen=True)
class SearchGraph:
    french: list[str]  # the words that a coverage counts
    hypotheses: list[Hypothesis]  # by number

    @property
    def stacks(self) -> list[list[Hypothesis]]:
        """Stack n covers n French words. Each is ranked by score plus future cost."""
        stacks: list[list[Hypothesis]] = [[] for _ in range(len(self.french) + 1)]
        for each in sorted(self.hypotheses, key=lambda h: (-h.score - h.future, h.fate != "kept")):
            stacks[each.coverage.count("1")].append(each)
        return stacks

    def path(self, last: Hypothesis | None = None) -> list[Hypothesis]:
        """The steps that lead to a hypothesis, by default to the best complete one."""
        steps, step = [], last or self.stacks[-1][0]
        while step.previous is not None:
            steps.append(step)
            step = self.hypotheses[step.previous]
        return steps[::-1]

    def to_dot(self) -> str:
        """An arc is an option. A recombined hypothesis is a dashed arc into its winner."""
        return "".join(f"{line}\n" for line in self._dot())

    def _dot(self) -> Iterator[str]:
        best = {0, *(each.number for each in self.path())}
        yield "digraph search {"
        yield f"  graph [{_attributes(rankdir='LR', labelloc='t', label=' '.join(self.french))}];"
        yield '  node [shape="box", fontname="monospace"];'
        for stack in self.stacks:
            yield '  { rank="same";'
            for h in (h for h in stack if h.winner is None):
                label = f"{h.coverage}\n{h.score:.2f} {h.future:+.2f}"
                color = "blue" if h.number in best else "gray" if h.fate == "pruned" else "black"
                facts = {"coverage": h.coverage, "score": h.score, "future": h.future}
                yield f"    {h.number} [{_attributes(label=label, color=color, **facts)}];"
            yield "  }"
        for h in self.hypotheses[1:]:
            french, english = " ".join(h.french), " ".join(h.english)
            gain = h.score - self.hypotheses[h.previous or 0].score
            look = _attributes(
                label=f"{french} → {english}\n{gain:+.2f}",
                color="blue" if h.number in best else "gray40",
                style="bold" if h.number in best else "dashed" if h.winner else "solid",
            )
            facts = {"french": french, "english": english, "score": gain}
            yield f"  {h.previous} -> {h.winner or h.number} [{look}, {_attributes(**facts)}];"
        yield "}"


def graph_of(decoder: Decoder, sources: Sequence[SourceSentence]) -> SearchGraph:
    """The graphs of a line's sentences, each starting from the best end of the one before."""
    french = [" ".join(own.values()) for source in sources for own in french_words(source)]
    J = len(french)
    if J > MAX_GRAPH_WORDS or J * decoder.limits.beam > MAX_GRAPH:
        raise LineError(
            1,
            f"a search graph has at most {MAX_GRAPH_WORDS} words, and {MAX_GRAPH:,} words times "
            f"the beam, not {J:,} times {decoder.limits.beam:,}; split it, or narrow the beam",
        )
    graph = SearchGraph(french, [Hypothesis(0, None, (), (), "0" * J, 0.0, 0.0, "kept", None)])
    covered = 0
    for source in (each for each in sources if each.words):
        _add_search(graph.hypotheses, graph.stacks[covered][0], decoder, source.settled(decoder))
        covered += len(source.words)
    return graph


def _add_search(
    hypotheses: list[Hypothesis], start: Hypothesis, decoder: Decoder, source: SourceSentence
) -> None:
    """`start` stands for the search's empty hypothesis."""
    found = decoder.search(source, *decoder.options(source))
    if found.goal == NOTHING:
        raise ModelError("the model gives no finite score; train it again")
    # All of the last stack recombine, so its end is among the goal's losers.
    last = max([found.goal, *_losers(found.hypotheses["recombined"], found.goal)])
    rows = found.hypotheses[: last + 1]
    losers = rows["recombined"].copy()
    losers[0] = NOTHING
    winners = np.setdiff1d(np.arange(len(rows)), losers).tolist()
    winner_of = {loser: winner for winner in winners for loser in _losers(losers, winner)}
    spelled = list(spell(source, found.options, found.rules, decoder.parts.english.words))

    numbers = [start.number, *range(len(hypotheses), len(hypotheses) + last)]
    future = future_cost(found.costs, Coverage(0, 0, 0, 0, False))
    hypotheses[start.number] = replace(start, future=future)
    fields = rows[["previous", "option", "gap", "ahead", "score", "is_dropped"]].tolist()
    for n, (previous, o, gap, ahead, score, is_dropped) in enumerate(fields[1:], 1):
        coverage = start.coverage.rstrip("0") + "1" * gap + f"{ahead:b}"[::-1].rstrip("0")
        hypotheses.append(
            Hypothesis(
                numbers[n],
                numbers[previous],
                spelled[o].french,
                spelled[o].english,
                coverage.ljust(len(start.coverage), "0"),
                start.score + score,
                future_cost(found.costs, Coverage(gap, ahead, 0, 0, False)),
                "recombined" if n in winner_of else "pruned" if is_dropped else "kept",
                numbers[winner_of[n]] if n in winner_of else None,
            )
        )


def _losers(recombined: np.ndarray, winner: int) -> Iterator[int]:
    while (winner := int(recombined[winner])) != NOTHING:
        yield winner


def _attributes(**values: object) -> str:
    texts = {k: f"{v:.4f}" if isinstance(v, float) else str(v) for k, v in values.items()}
    return ", ".join(f'{name}="{text.translate(_ESCAPES)}"' for name, text in texts.items())
