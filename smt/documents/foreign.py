"""Text that a file tags as another language than the source. It is left as it is.

Tags can be wrong: a template or a word processor often calls a whole French file English.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from smt.documents.splitting import Held
from smt.text.detection import looks_like_source
from smt.text.language import Languages, language_named
from smt.text.segment import Mark, Piece, Segment, partners, text_of

_UNKNOWN = ("", "und", "mul", "mis", "zxx", "x-none")  # "no proofing" is no language either


def foreign_languages(segments: Sequence[Segment], languages: Languages) -> set[str]:
    """The file's language tags that are not the source's, unless their text shows them wrong."""
    texts: dict[str, list[str]] = defaultdict(list)
    for segment in segments:
        for piece, tag in _tagged(segment):
            if isinstance(piece, str):
                texts[tag].append(piece)
    sizes = {tag: sum(map(len, own)) for tag, own in texts.items()}
    total, foreign = sum(sizes.values()), set()
    for tag, own in texts.items():
        language = language_named(tag, languages)
        if tag.lower() in _UNKNOWN or language == languages.source:
            continue
        # Nobody translates a file that is mostly foreign, so its main tag needs evidence.
        is_main, is_source = 2 * sizes[tag] > total, looks_like_source(own, languages)
        if is_source is False or not (is_main or (is_source and language)):
            foreign.add(tag)
    return foreign


def with_foreign_text_held(
    segment: Segment, foreign: Collection[str], languages: Languages
) -> list[Piece]:
    """The segment's pieces, with each foreign text as a word mark, which is copied."""
    tagged, pieces = list(_tagged(segment)), list[Piece]()
    held = {tag for _, tag in tagged if tag in foreign}
    as_target = {tag for tag in held if language_named(tag, languages)}
    own = text_of(piece for piece, tag in tagged if tag in as_target)
    if own and looks_like_source([own], languages, min_votes=1):
        held -= as_target  # this paragraph is French, although the rest under its tag is not
    for piece, tag in tagged:
        if not (isinstance(piece, str) and tag in held and (text := piece.strip())):
            pieces.append(piece)
        else:
            before, _, after = piece.partition(text)
            stop = [Mark("stop", Held())] * text.endswith(".")
            pieces += [before, Mark("word", Held([text])), *stop, after]
    return pieces


def _tagged(segment: Segment) -> Iterator[tuple[Piece, str]]:
    """Each piece with the tag of the innermost pair that has one, or else the segment's."""
    tags, partner = [segment.language or ""], partners(segment.pieces)
    for n, piece in enumerate(segment.pieces):
        if isinstance(piece, Mark) and n in partner:
            if piece.kind == "open":
                tags.append(piece.language or tags[-1])
            else:
                tags.pop()
        yield piece, tags[-1]
