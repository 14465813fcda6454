"""A sentence's options in plain Python, and the model's score for any derivation made of them."""

from collections.abc import Iterable
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import count, product
from math import isnan

from smt.base.arrays import Array, Doubles
from smt.base.errors import SmtError
from smt.search.derivation import Derivation
from smt.search.records import NOTHING
from smt.search.reference import Coverage, Extension, Option
from smt.search.rescore import positions_of
from smt.translate.option_text import Words, french_words, spell
from smt.translate.pipeline import MAX_STACKED, Pipeline, within
from smt.translate.translation import Trail, Translation


class Options(list[Option]):
    """The options that the search keeps for a sentence, by position and then best first.

    A derivation is a sequence of them in English order. Positions count the words of `french`,
    which is the sentence after analysis. `decoded` is the derivation that the search itself finds.
    """

    def __init__(self, pipeline: Pipeline, sentence: str) -> None:
        sources, decoder = pipeline.analyze(pipeline.split((1, sentence))), pipeline.decoder
        if len(sources) > 1:
            raise SmtError(f"options are for one sentence, not {len(sources)}; give each in turn")
        longest = MAX_STACKED // pipeline.beam
        within("number of words at this beam", len(sources[0].words), longest, 0)
        self._pipeline, self._source = pipeline, (source := sources[0].settled(decoder))
        self.french = [" ".join(own.values()) for own in french_words(source)]
        best = source.decode(decoder)[0].options
        rows, rules = decoder.options(source)
        if source.words:
            decoder.search(source, rows, rules)  # which ranks and prunes them
        self._rescorer = decoder.rescorer(source, rows, rules)
        spelled = list(spell(source, rows, rules, decoder.parts.english.words))
        self._kept: dict[int, Option] = {}
        for o in rows["is_best"].nonzero()[0].tolist():
            while o != NOTHING:
                positions = tuple(positions_of(*rows[["start", "covers"]][o].item()))
                links = _links(self._rescorer.read([o]), spelled[o].english)
                self._kept[o] = Option(o, positions, *spelled[o], links, rows["estimate"].item(o))
                o = rows["worse"].item(o)
        super().__init__(sorted(self._kept.values(), key=lambda o: (o.positions, -o.estimate)))
        self.decoded = tuple(self._kept[o] for o in best)

    def score(self, derivation: Iterable[Option]) -> float:
        """Σ weight · feature, for a whole derivation or a beginning. It leaves out rerankers."""
        return float(self._features(tuple(derivation))[0] @ self._pipeline.decoder.weights)

    def features(self, derivation: Iterable[Option]) -> dict[str, float]:
        h = self._features(tuple(derivation))[0].tolist()
        return {name: h[m] for name, m in self._pipeline.columns.items()}

    def extensions(self, derivation: Iterable[Option]) -> list[Extension]:
        """Every way to add one option. There is none after a whole derivation, or at a dead end."""
        derivation = tuple(derivation)
        before, last, coverage = self._features(derivation)
        gap, reach = self._reach(coverage)
        fitting = [
            each
            for each in self._kept.values()
            if (each.positions[0] == gap or each.positions[-1] < reach)
            and coverage.isdisjoint(each.positions)
        ]
        _, states, h = self._rescorer.extended(last, 0, [each.number for each in fitting])
        scores = ((before + h) @ self._pipeline.decoder.weights).tolist()
        return [
            Extension((*derivation, each), coverage.union(each.positions), score, state)
            for each, score, state in zip(fitting, scores, states.tolist(), strict=True)
            if not isnan(score)
        ]

    def translation(self, derivation: Iterable[Option]) -> Translation:
        """A whole derivation, inflected, cased and spaced. It has no confidence."""
        derivation, pipeline = tuple(derivation), self._pipeline
        h, _, coverage = self._features(derivation)
        if left := [f"{word!r} at {j}" for j, word in enumerate(self.french) if j not in coverage]:
            raise SmtError(f"the derivation is not whole; add options for {', '.join(left)}")
        found = self._rescorer.read([each.number for each in derivation])
        found = found._replace(features=h, score=float(h @ pipeline.decoder.weights))
        ((target,),) = pipeline.synthesize([self._source], [[found]])
        trail = Trail(pipeline.name, self._source.line.raw, found.options)
        return replace(target.translation, _trail=(trail,))

    def _features(self, derivation: tuple[Option, ...]) -> tuple[Doubles, Array, Coverage]:
        """With its last hypothesis. The kernel checks nothing, so each step is checked first."""
        coverage, empty = Coverage(), self._rescorer.empty
        for s, option in enumerate(derivation):
            if not isinstance(option, Option) or self._kept.get(option.number) != option:
                raise SmtError(
                    f"a derivation is a list of these options, and not of {option!r:.99}"
                )
            if fault := self._fault(coverage, option):
                raise _invalid(s, option, fault)
            coverage = coverage.union(option.positions)
        numbers = [each.number for each in derivation]
        new, _, h = self._rescorer.extended(empty, range(len(numbers)), numbers)
        for s in (s for s, value in enumerate(h[:, 0].tolist()) if isnan(value)):
            fault = "loses a negation"
            if self._pipeline.system.preset == "paper" and not derivation[s].english:
                fault += ", or drops a word out of its turn, or drops more than half of the words"
            raise _invalid(s, derivation[s], fault)
        return h.sum(axis=0), new[-1:] if numbers else empty, coverage

    def _reach(self, coverage: Coverage) -> tuple[int, int]:
        """An option starts at the first untranslated word, or ends before the second position."""
        gap = next(j for j in count() if j not in coverage)
        walls = self._source.sentence.segment_end
        return gap, min(gap + self._pipeline.window, walls.item(gap) if gap < len(walls) else gap)

    def _fault(self, coverage: Coverage, option: Option) -> str:
        if twice := coverage.intersection(option.positions):
            return f"translates {self.french[min(twice)]!r} at {min(twice)} a second time"
        (gap, reach), window = self._reach(coverage), self._pipeline.window
        if option.positions[0] == gap or option.positions[-1] < reach:
            return ""
        limit = f"the window of {window}" if reach == gap + window else f"the wall at {reach}"
        return f"is beyond {limit}, while {self.french[gap]!r} at {gap} is still to translate"


def _invalid(s: int, option: Option, fault: str) -> SmtError:
    pair = " → ".join(" ".join(side) or "(nothing)" for side in (option.french, option.english))
    return SmtError(f"option {s} of the derivation, {pair}, {fault}; choose from `extensions`")


def _links(alone: Derivation, english: Words) -> tuple[tuple[int, int], ...]:
    """Where the search has one stand-in for a date or the like, the English has all its words."""
    searched, places = tuple(map(str.lower, alone.english)), list[tuple[int, int]]()
    for _, a, b, c, d in SequenceMatcher(None, searched, english).get_opcodes():
        places += (zip if b - a == d - c else product)(range(a, b), range(c, d))
    return tuple(sorted({(j, k) for j, i in alone.links for at, k in places if at == i}))
