"""A document's English as the page shows it, with the reviewer's edits."""

from collections.abc import Iterator

from smt.base.errors import SmtError
from smt.documents.translating import Translate
from smt.text.segment import MarkedText, Reviewed, anchors
from smt.translate.memory.index import Memory
from smt.translate.memory.recall import Recaller
from smt.translate.pipeline import Pipeline

Targets = dict[str, str]  # plain English by its French: the page knows nothing of marks


def with_edits(
    lines: list[str], translate: Translate, pipeline: Pipeline, shown: Targets, edits: Targets
) -> Iterator[str]:
    # A line that was shown is searched again only to place its marks, or to know an exact match.
    known = {each for each in lines if each in shown and each not in (pipeline.memory or ())}
    rest = [each for each in lines if each not in known and str(each) not in edits]
    found = dict(zip(rest, translate(rest), strict=True))
    for line in lines:
        english = edits.get(str(line)) or shown.get(str(line), "")
        if line in found and english in ("", str(found[line])):
            yield found[line]
        else:
            text = _with_marks(line, english, pipeline) if anchors(line) else english
            yield (Reviewed if str(line) in edits else MarkedText)(text, anchors(text))


def _with_marks(french: str, english: str, pipeline: Pipeline) -> str:
    """The marks of the French go into the English as they do for an exact match in a memory."""
    memory = Memory([(str(french), english)], None, pipeline.models.languages)
    recalled = Recaller(memory, pipeline.analyzer).recall(*pipeline.analyze([(1, french)]))
    if not recalled.is_exact:
        raise SmtError(f'the edit "{english:.60}" lacks a placeholder of its source; put it back')
    return pipeline.finish(recalled, [], [])[0].text
