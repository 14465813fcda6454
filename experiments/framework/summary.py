"""The report's opening tables. Only the two papers' own claims count in the first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from experiments.framework.blocks import Claim
from experiments.framework.result import SECTIONS, Result

_PAPERS, _OTHERS = "The two papers' claims", "Other papers' claims"
_OURS = "Claims about this system"
LEGEND = (
    "A claim is held if its whole interval reaches the bar, not held if none of it does, and "
    "otherwise inconclusive. Intervals are at 95% unless they say otherwise."
)


class Summary(NamedTuple):
    title: str
    claims: list[tuple[Result, Claim]]

    @property
    def columns(self) -> list[str]:
        return ["Claim", "Bar" if self.title == _OURS else "Published", "Ours", "Interval"]

    @property
    def tally(self) -> str:
        n = Counter(claim.verdict for _, claim in self.claims)
        counts = (f"{n[verdict]} {verdict}" for verdict in ("held", "not held", "inconclusive"))
        return f"Of {len(self.claims)}: {', '.join(counts)}."


def cells(claim: Claim) -> list[str]:
    texts = claim.statement, claim.paper or claim.target, claim.ours, claim.interval
    return [text or "not given" for text in texts]


def summaries(results: Sequence[Result]) -> Iterator[Summary]:
    claims = [(result, claim) for result in results for claim in result.claims]
    for title in _PAPERS, _OTHERS, _OURS:
        if members := [each for each in claims if _whose(*each) == title]:
            yield Summary(title, members)


def cautions(results: Sequence[Result]) -> list[str]:
    """What a reader must know before the counts."""
    found = sorted({each.warning for each in results if each.warning and not each.record.outdated})
    if old := {each.name for each in results if each.record.outdated}:
        found.append(
            f"{len(old)} of the {len({each.name for each in results})} results were not measured "
            "with this version, and say so. Their claims are not counted."
        )
    current = (each.record.versions for each in results if not each.record.outdated)
    if len(states := {versions.get("code") for versions in current}) > 1:
        found.append(
            f"These results come from {len(states)} states of the code, so a figure that stands in "
            "two of them may differ. Each record names its own."
        )
    return found


def _whose(result: Result, claim: Claim) -> str:
    if not claim.paper:
        return _OURS
    return _OTHERS if result.section == SECTIONS[""] else _PAPERS
