"""A translation as users see it. Every position refers to the French as it came."""

from dataclasses import dataclass
from typing import NamedTuple

from smt.search.derivation import Derivation
from smt.search.scorer import Links
from smt.system.source import Source


class Swap(NamedTuple):
    """A NOUN de NOUN phrase, by the position of its left noun."""

    position: int
    probability: float  # p(interchange|x)
    made: bool  # whether the English has the nouns in the other order


@dataclass(frozen=True)
class Translation:
    text: str
    score: float  # Σ weight · feature
    features: dict[str, float]
    french: list[str]  # tokens
    english: list[str]
    links: list[tuple[int, int]]  # (French position, English position), from 0
    unknown: list[str]  # the French words that the model has never seen
    segments: list[int]  # where each segment of the French ends
    swaps: list[Swap]


def links_of(source: Source, derivation: Derivation) -> Links:
    origin = source.origin
    return sorted({(origin[j], i) for j, i in derivation.links})


def segments_of(source: Source) -> list[int]:
    """A hard swap can move words across a cut, which then falls after the later of them."""
    cuts = set(source.sentence.segment_end.tolist())
    return sorted({max(source.origin[:cut]) + 1 for cut in cuts})


def swaps_of(source: Source, links: Links) -> list[Swap]:
    first = dict(reversed(links))
    return [
        Swap(left, p, {left, left + 2} <= first.keys() and first[left + 2] < first[left])
        for left, p in source.phrases
    ]
