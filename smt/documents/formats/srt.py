"""The cues of SRT and WebVTT, edited in place.

A sentence that runs over several lines is translated whole. Each line's end is a mark that follows
the word links, so that a cue keeps its own words as far as English word order allows.
"""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

from smt.documents.source import Edit, InputFile, TextFile
from smt.documents.splitting import cells_of
from smt.text.segment import Document, Mark, Piece, Segment, merged, partners, spelled, text_of

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,:](\d{1,3}))?"
_TIMING = re.compile(rf"\s*+{_TIME}\s*+-->\s*+{_TIME}.*")
_TAG = re.compile(r"(</?[a-zA-Z\d][^<>\n]{0,300}>|\{\\[^{}\n]{0,300}\})")
_STAMP = r"<[\d:.]{5,14}>"
_STAMPED_WORD = re.compile(f"({_STAMP})<c>([^<]+)</c>")  # as automatic captions write each word
_LANGUAGE_TAG = re.compile(r"<lang\S* +([\w-]+)")
_SPEAKER = re.compile(r"\s*+(?:[-–—♪]|>>)\s*")
_UNFINISHED = re.compile(
    r"(?:[,;'’]|(?<![\w-])(?:de|du|des|à|aux?|et|ou|que?|qui|pour|par|avec|chez|dans|sur|en|les?|la"
    r"|une?|ce|cette|ces|[mts](?:on|a|es)|[nv]otre|[nv]os|je|tu|ils?|on|ne|M\.))$"
)
_FINISHED = re.compile(r"[.?!…\])♪][\s»”\"]*$")
_PAUSE = 3.0  # seconds between two cues that end a sentence
_MOST_LINES = 12  # in one sentence
_LINE_END = "line end"  # the name of the mark between two lines of a sentence


@dataclass(eq=False)
class Line:
    """`before` and `after` hold the tags and the dash that belong to the line, not to its words."""

    number: int
    before: str
    pieces: list[Piece]
    after: str
    pause: float  # since the cue before
    stamps: list[tuple[float, str]]  # WebVTT's inner time stamps, each after its share of the words
    has_stamped_words: bool  # their <c> tags go with the stamps, not with the words
    english: list[Piece] | None = None
    earlier: "Line | None" = field(default=None, repr=False)  # in its sentence

    @property
    def text(self) -> str:
        return text_of(self.pieces).strip()


def read(source: InputFile, is_vtt: bool = False) -> Document:
    file = TextFile(source)
    cues = list(_cues(source, file, is_vtt))
    sentences = {_segment(lines): lines for lines in _sentences(x for cue in cues for x in cue)}

    def edits() -> Iterator[Edit]:
        for segment, lines in sentences.items():
            if segment.translation is not None:
                _split_into_lines(segment.translation, lines)
        for cue in cues:
            if any(line.english is not None for line in cue):
                start, end = file.starts[cue[0].number - 1], file.starts[cue[-1].number]
                yield start, end - (file.text[end - 1] == "\n"), _written(cue, is_vtt)
        header = file.text.partition("\n\n")[0] if is_vtt else ""
        if tag := re.search(rf"(?m)^Language: *({source.languages.source}\b[\w-]*)$", header):
            yield *tag.span(1), source.tags.target

    return Document(list(sentences), lambda: file.written(edits()))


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
            if cue:
                yield cue
            cue, is_in_cue = [], n in timings or (is_in_cue and (not is_vtt or bool(line)))
            if n in timings:
                start, end = _seconds(*timings[n].groups()[:4]), _seconds(*timings[n].groups()[4:])
                pause, ended = start - ended, end
        elif "-->" in line and re.match(r"\s*\d+:\d", line):
            problem = "these times are not like 00:00:01,000 --> 00:00:03,500; mend them"
            raise source.fault(problem, n + 1)
        elif is_in_cue:
            cue.append(_line(n + 1, line, pause, is_vtt))
            pause = 0.0


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or 0}")


def _line(number: int, text: str, pause: float, is_vtt: bool) -> Line:
    text, n_stamped = _STAMPED_WORD.subn(r"\1\2", text)
    pieces = merged(
        _tag(part) if n % 2 else html.unescape(part) if is_vtt else part
        for n, part in enumerate(_TAG.split(text))
    )
    partner = partners(pieces)
    texts = {n: piece for n, piece in enumerate(pieces) if isinstance(piece, str)}
    words = [n for n, text in texts.items() if text.strip() and not _SPEAKER.fullmatch(text)]
    start, end = (words[0], words[-1] + 1) if words else (len(pieces), len(pieces))
    reach = [partner[n] for n in range(start, end) if n in partner]
    start, end = min([start, *reach]), max([end - 1, *reach]) + 1
    own, before = pieces[start:end], pieces[:start]
    if own and isinstance(own[0], str) and (dash := _SPEAKER.match(own[0])):
        own[0], before = own[0][dash.end() :], [*before, dash[0]]
    spell = partial(spelled, escape=partial(_escaped, is_vtt))
    stamps, seen, total = [], 0, len(text_of(own).split()) or 1
    for piece in own:
        if isinstance(piece, str):
            seen += len(piece.split())
        elif piece.name == "stamp":
            stamps.append((seen / total, piece.value))
    own = merged(p for p in own if isinstance(p, str) or p.name != "stamp")
    return Line(number, spell(before), own, spell(pieces[end:]), pause, stamps, n_stamped > 0)


def _tag(text: str) -> Mark:
    if not (name := re.match(r"</?([a-zA-Z]+)", text)):
        return Mark("point", text, "stamp" if re.fullmatch(_STAMP, text) else None)
    return Mark("close" if text[1] == "/" else "open", text, name[1].lower(), _language(text))


def _language(tags: str) -> str | None:
    return match[1] if (match := _LANGUAGE_TAG.search(tags)) else None


def _sentences(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Group the lines that are translated together."""
    runs: list[list[Line]] = []
    for line in lines:
        if runs and len(runs[-1]) < _MOST_LINES and _may_continue(runs[-1][-1], line):
            runs[-1].append(line)
        else:
            runs.append([line])
    for run in runs:
        # Without a capital and a stop, nothing shows that cues make one sentence.
        is_punctuated = not run[0].text[:1].islower() and _FINISHED.search(run[-1].text[-9:])
        sentence = run[:1]
        for line in run[1:]:
            last = sentence[-1]
            if is_punctuated or _is_same_cue(last, line) or _UNFINISHED.search(last.text[-9:]):
                line.earlier = last
                sentence.append(line)
            else:
                yield sentence
                sentence = [line]
        yield sentence


def _may_continue(last: Line, line: Line) -> bool:
    """Whether nothing shows that a new sentence, voice or language starts at `line`."""
    has_dash = _SPEAKER.match(_TAG.sub("", line.before))
    is_new_voice = has_dash or ("<v" in line.before and line.before != last.before)
    if not (last.text and line.text) or is_new_voice or line.pause > _PAUSE:
        return False
    if line.text[0] in "[(" or _language(line.before) != _language(last.before):
        return False
    if _UNFINISHED.search(last.text[-9:]):
        return True
    is_capital = line.text[0].isupper() and not _is_same_cue(last, line)
    return not (is_capital or _FINISHED.search(last.text[-9:]))


def _is_same_cue(last: Line, line: Line) -> bool:
    return line.number == last.number + 1


def _segment(lines: list[Line]) -> Segment:
    pieces = list(lines[0].pieces)
    for line in lines[1:]:
        if isinstance(pieces[-1], str):
            pieces[-1] = pieces[-1].rstrip()
        pieces += Mark("point", "", _LINE_END), " ", *line.pieces
    language = _language(lines[0].before)
    return Segment(merged(pieces), lines[0].number, flows=True, language=language)


def _split_into_lines(english: list[Piece], lines: list[Line]) -> None:
    """Cut at the first space after each line's end, or sooner if a line would get no word.

    Tags that are open at a cut are closed there, and opened again on the next line.
    """
    cells = cells_of(english)
    partner, opened = partners(cells), list[int]()
    rows: list[list[Piece]] = [[]]
    ends_passed, spaces_left = 0, cells.count(" ")
    for n, cell in enumerate(cells):
        if isinstance(cell, Mark) and cell.name == _LINE_END:
            ends_passed += 1
            continue
        spaces_left -= cell == " "
        if cell == " " and (ends_passed >= len(rows) or spaces_left < len(lines) - len(rows)):
            rows[-1] += [cells[partner[k]] for k in reversed(opened)]
            rows.append([cells[k] for k in opened])
        else:
            rows[-1].append(cell)
            if n in partner:
                opened = [*opened, n] if n < partner[n] else opened[:-1]
    for n, line in enumerate(lines):
        line.english = rows[n] if n < len(rows) else []


def _with_stamps(cells: list[Piece], stamps: list[tuple[float, str]]) -> list[Piece]:
    """Put the stamps back in order, one after a word. Those left with no word are dropped."""
    words = [list(word) for _, word in groupby(cells, lambda cell: cell == " ")]
    ends = [n for n, word in enumerate(words) if word[0] != " "]
    first = 0
    for k, (share, stamp) in enumerate(stamps[: len(ends)]):
        last = len(ends) - 1 - (len(stamps) - k)  # leaves a word for each stamp to come
        at = max(first, min(round(share * len(ends)) - 1, last))
        words[min(ends[at] + 1, len(words) - 1)].append(Mark("point", stamp))
        first = at + 1
    return [cell for word in words for cell in word]


def _written(cue: list[Line], is_vtt: bool) -> str:
    """The text of a cue. If it got no English word, it repeats the line before it."""
    texts = [line.pieces if line.english is None else line.english for line in cue]
    earlier = cue[0].earlier
    while earlier and not any(text_of(text).strip() for text in texts):
        texts[0], earlier = earlier.english or [], earlier.earlier
    result = ""
    for line, text in zip(cue, texts, strict=True):
        is_emptied = line.pieces and not text_of(text).strip()
        pieces = merged(_with_stamps(cells_of(text), line.stamps))
        written = line.before + spelled(pieces, partial(_escaped, is_vtt)) + line.after
        if line.has_stamped_words:
            written = re.sub(f"({_STAMP})([^<]+)", r"\1<c>\2</c>", written)
        result += written if is_emptied or not result else f"\n{written}"
    return result


def _escaped(is_vtt: bool, text: str) -> str:
    """SRT has no escapes, so a space breaks up what would read as a tag or as times."""
    if is_vtt:
        return html.escape(text, quote=False)
    return re.sub(r"(?<=--)(?=>)|(?<=<)(?=/?[a-zA-Z])|(?<=\{)(?=\\)", " ", text)
