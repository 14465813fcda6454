"""The cues of SRT and WebVTT, changed in place. A sentence is translated whole across them."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from smt.documents.source import InputFile, TextFile
from smt.text.segment import (
    Document,
    Kind,
    Mark,
    Piece,
    Segment,
    kind_of,
    merged,
    partners,
    spelled,
    text_of,
)

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,:](\d{1,3}))?"
_TIMING = re.compile(rf"\s*+{_TIME}\s*+-->\s*+{_TIME}.*")
_TAG = re.compile(r"(</?[a-zA-Z\d][^<>\n]{0,300}>|\{\\[^{}\n]{0,300}\})")
_SPEAKER = re.compile(r"\s*+(?:[-–—♪]|>>)\s*")
_OPEN_END = re.compile(
    r"(?:[,;]|\b(?:de|du|des|à|et|que?|qui|pour|par|avec|chez|en|les?|la|M\.))\s*$"
)
_PAUSE = 3.0  # seconds between two cues that end a sentence
_MOST_LINES = 12  # in one sentence, for subtitles that have no punctuation


@dataclass(eq=False)
class Line:
    """`before` and `after` hold the tags and the dash that belong to the line, not to its words."""

    number: int
    before: str
    pieces: list[Piece]
    after: str
    pause: float  # since the cue before
    english: list[Piece] | None = None
    earlier: "Line | None" = field(default=None, repr=False)  # in its sentence


def read_cues(source: InputFile, is_vtt: bool) -> Document:
    file = TextFile(source)
    cues = list(_cues(source, file, is_vtt))
    groups: list[list[Line]] = []
    for line in (line for cue in cues for line in cue):
        if groups and len(groups[-1]) < _MOST_LINES and _runs_on(groups[-1][-1], line):
            line.earlier = groups[-1][-1]
            groups[-1].append(line)
        else:
            groups.append([line])
    segments = [
        Segment(
            [p for line in lines for p in (Mark("wrap", line), *line.pieces)][1:],
            lines[0].number,
            flows=True,
        )
        for lines in groups
    ]

    def write() -> bytes:
        for lines, segment in zip(groups, segments, strict=True):
            if segment.translation is not None:
                _share_out(segment.translation, lines[0])
        return file.written(
            (file.starts[cue[0].number - 1], _end(file, cue[-1]), _written(cue, is_vtt))
            for cue in cues
            if any(line.english is not None for line in cue)
        )

    return Document(segments, write)


def _end(file: TextFile, line: Line) -> int:
    end = file.text.find("\n", file.starts[line.number - 1])
    return len(file.text) if end < 0 else end


def _cues(source: InputFile, file: TextFile, is_vtt: bool) -> Iterator[list[Line]]:
    lines = file.text.split("\n")
    if is_vtt and not lines[0].startswith("WEBVTT"):
        raise source.fault("WebVTT begins with WEBVTT; add that line, or give --input-format", 1)
    timings = {n: match for n, line in enumerate(lines) if (match := _TIMING.fullmatch(line))}
    if not (timings or is_vtt) and file.text.strip():
        raise source.fault("it has no line of times, as subtitles do; give --input-format")
    cue: list[Line] = []
    is_in_cue, ended, pause = False, 0.0, 0.0
    for n, line in enumerate([*lines, ""]):
        # SRT is often careless of blank lines, so a cue's text lasts until the next one's number.
        is_number = n + 1 in timings and line.strip().isdecimal()
        if n in timings or is_number or not line.strip():
            yield from [cue] * bool(cue)
            cue, is_in_cue = [], n in timings or (is_in_cue and (not is_vtt or bool(line)))
            if n in timings:
                start, end = _seconds(*timings[n].groups()[:4]), _seconds(*timings[n].groups()[4:])
                pause, ended = start - ended, end
        elif "-->" in line and re.match(r"\s*\d+:\d", line):
            raise source.fault(
                "these times are not like 00:00:01,000 --> 00:00:03,500; mend them", n + 1
            )
        elif is_in_cue:
            cue.append(_line(n + 1, line, pause, is_vtt))
            pause = 0.0


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or 0}")


def _line(number: int, text: str, pause: float, is_vtt: bool) -> Line:
    pieces = merged(
        _tag(part) if n % 2 else html.unescape(part) if is_vtt else part
        for n, part in enumerate(_TAG.split(text))
    )
    partner = partners(pieces)
    words = [
        n
        for n, p in enumerate(pieces)
        if isinstance(p, str) and not _SPEAKER.fullmatch(p) and p.strip()
    ]
    start, end = (words[0], words[-1] + 1) if words else (len(pieces), len(pieces))
    reach = [partner[n] for n in range(start, end) if n in partner]
    start, end = min([start, *reach]), max([end - 1, *reach]) + 1
    own, before = pieces[start:end], pieces[:start]
    if own and isinstance(own[0], str) and (dash := _SPEAKER.match(own[0])):
        own[0], before = own[0][dash.end() :], [*before, dash[0]]
    escape = partial(_escaped, is_vtt)
    return Line(number, spelled(before, escape), own, spelled(pieces[end:], escape), pause)


def _tag(text: str) -> Mark:
    name = re.match(r"</?([a-zA-Z]+)", text)
    kind: Kind = "point" if not name else "close" if text[1] == "/" else "open"
    return Mark(kind, text, name and name[1].lower())


def _runs_on(last: Line, line: Line) -> bool:
    """Whether a line goes on with the sentence of the last, and the same voice speaks it."""
    ending, text = text_of(last.pieces).rstrip(), text_of(line.pieces).lstrip()
    is_new_voice = _SPEAKER.match(_TAG.sub("", line.before)) or (
        "<v" in line.before and line.before != last.before
    )
    if not (ending and text) or is_new_voice or line.pause > _PAUSE or text[0] in "[(":
        return False
    if _OPEN_END.search(ending[-9:]):
        return True
    is_same_cue = line.number == last.number + 1
    return ending[-1] not in ".?!…])♪" and (is_same_cue or not text[0].isupper())


def _share_out(pieces: list[Piece], line: Line) -> None:
    """A tag that is open at the end of a line is closed there, and opened again on the next."""
    partner, opened = partners(pieces), list[int]()
    own = line.english = list[Piece]()
    for n, piece in enumerate(pieces):
        if isinstance(piece, Mark) and piece.kind == "wrap":
            own += [pieces[partner[k]] for k in reversed(opened)]
            own = piece.value.english = [pieces[k] for k in opened]
            continue
        own.append(piece)
        if n in partner:
            opened = [*opened, n] if kind_of(piece) == "open" else opened[:-1]


def _written(cue: list[Line], is_vtt: bool) -> str:
    """With fewer words than lines, a cue that would be empty keeps the last words on the screen."""
    texts = [line.pieces if line.english is None else line.english for line in cue]
    earlier = cue[0].earlier
    while earlier and not any(text_of(text).strip() for text in texts):
        texts[0], earlier = earlier.english or [], earlier.earlier
    result = ""
    for line, text in zip(cue, texts, strict=True):
        is_emptied = line.pieces and not text_of(text).strip()
        written = line.before + spelled(text, partial(_escaped, is_vtt)) + line.after
        result += written if is_emptied or not result else f"\n{written}"
    return result


def _escaped(is_vtt: bool, text: str) -> str:
    """SRT has no escapes, so what would read as a tag or as times is parted by a space."""
    if is_vtt:
        return html.escape(text, quote=False)
    return re.sub(r"(?<=--)(?=>)|(?<=<)(?=/?[a-zA-Z])|(?<=\{)(?=\\)", " ", text)
