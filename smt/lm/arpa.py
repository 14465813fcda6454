"""ARPA files, written to KenLM's rules and read leniently. Their logarithms have base 10."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from urllib.parse import quote, unquote

import numpy as np

from smt.base import parallel
from smt.base.arrays import Floats, Ints
from smt.base.errors import InputError, warn
from smt.base.progress import track
from smt.lm import arpa_lines
from smt.lm.arpa_lines import Spellings
from smt.lm.assemble import Entries, RepeatedNgram, assemble
from smt.lm.ngrams import LOG_ZERO, Level, last_words
from smt.lm.trie import MAX_ORDER
from smt.store import FilePath
from smt.text.corpus import FIRST_WORD, START
from smt.text.lines import open_output, read_blocks

_SPECIALS = ["<unk>", "<s>", "</s>"]
_LN_10 = math.log(10)
_ABSENT = -100 * _LN_10  # what KenLM gives a missing <unk>
_CHUNK = 100_000
# An ordinary word that a reader would mistake or split is written as <word:PERCENT-ENCODED>.
_ESCAPED = re.compile(r"<word:(.*)>", re.DOTALL)
_UNSAFE = re.compile(r"<unk>|<UNK>|</?s>|<word:.*>|.*[\0-\x20\ufeff].*|", re.DOTALL)
_FIELD = re.compile(r"[^ \t]+")
_IRSTLM = re.compile(r"\s*([iq]ARPA)[\s\d]*$")
_CONVERSIONS = {
    "iARPA": "convert it with `compile-lm --text=yes IN OUT`",
    "qARPA": "run `compile-lm --text=yes IN OUT` on the model as it was before `quantize-lm`",
}

Run = tuple[int, int, list[str]]  # an order, the number of a line, and the lines from there on


def write_arpa(path: FilePath | None, levels: list[Level], words: list[str]) -> None:
    """`words` spells the unigrams from FIRST_WORD on."""
    names = [f"<word:{quote(w, safe='</>')}>" if _UNSAFE.fullmatch(w) else w for w in words]
    spellings, last = arpa_lines.spellings(_SPECIALS + names), last_words(levels)
    with open_output(path) as output:
        output.write("\\data\\\n")
        output.writelines(f"ngram {n}={len(each)}\n" for n, each in enumerate(last, 1))
        for n in range(1, len(levels) + 1):
            output.write(f"\n\\{n}-grams:\n")
            spans = parallel.spans(len(last[n - 1]), _CHUNK)
            chunks = parallel.run(_format, spans, levels[:n], last, spellings, wave=4)
            output.writelines(track(chunks, f"Writing {n}-grams", len(spans)))
        output.write("\n\\end\\\n")


def _format(span: tuple[int, int], levels: list[Level], last: list[Ints], words: Spellings) -> str:
    rows: Ints = np.arange(*span, dtype=np.int32)
    logs = np.column_stack([levels[-1].log_p[rows], levels[-1].backoff[rows]]).astype(np.float64)
    logs[np.abs(logs - LOG_ZERO) < 1e-4] = LOG_ZERO
    millionths = np.rint(np.clip(logs / _LN_10, -999, 999) * 1e6).astype(np.int64)
    ngrams = np.empty((len(rows), len(levels)), np.int32)
    for k in reversed(range(len(levels))):
        ngrams[:, k], rows = last[k][rows], levels[k].prefix[rows]
    room = (np.diff(words.offsets) + 1)[ngrams].sum() + 2 * arpa_lines.NUMBER_WIDTH * len(ngrams)
    out = np.empty(room, np.uint8)
    return str(out[: arpa_lines.write(ngrams, millionths, words, out)].data, "utf-8")


def read_arpa(path: FilePath, encoding: str | None) -> tuple[list[Level], list[str]]:
    """The model, and the spellings of its unigrams from FIRST_WORD on."""
    declared: dict[int, int] = {}
    sections: list[Entries] = []
    for n, group in groupby(_runs(path, encoding, declared), itemgetter(0)):
        runs: Iterable[Run] = group
        if n == 1:
            runs = list(runs)
            names = _unigram_names(runs)
            spellings = arpa_lines.spellings(names)
            arpa_lines.index(spellings)
        parsed = [_parse(path, run, spellings) for run in track(runs, f"Reading {n}-grams")]
        sections.append(Entries(*map(np.concatenate, zip(*parsed, strict=True))))
    if not sections or not len(sections[0].ngrams):
        raise InputError(path, "it lists no words under \\1-grams:; give a complete ARPA file")
    if declared != {n: len(each.ngrams) for n, each in enumerate(sections, 1)}:
        warn(f"{path}: the counts under \\data\\ are not those of the n-grams listed")
    sections[0] = _with_specials(path, sections[0], names)
    try:
        levels = assemble(sections)
    except RepeatedNgram as error:
        ngram = " ".join(names[word] for word in error.args)
        raise InputError(path, f"{ngram!r} is listed twice; remove one of its lines") from None
    levels[0].log_p[START] = LOG_ZERO
    escapes = [(name, _ESCAPED.fullmatch(name)) for name in names[FIRST_WORD:]]
    return levels, [unquote(escape[1]) if escape else name for name, escape in escapes]


def _runs(path: FilePath, encoding: str | None, declared: dict[int, int]) -> Iterator[Run]:
    """Yield the lines of each section in pieces, one at least. Fills in the declared counts."""
    n = -1  # before \data\, where anything may stand
    for number, lines, marker in _pieces(path, encoding):
        if n > 0:
            yield n, number, lines
        elif n == 0:
            counts = re.findall(r"(?i)ngram\s+(\d{1,18})\s*=\s*(\d{1,18})", "\n".join(lines))
            declared.update((int(order), int(count)) for order, count in counts)
        elif dialect := next(filter(None, map(_IRSTLM.match, lines)), None):
            problem = f"this is IRSTLM's {dialect[1]} format, whose numbers are not ARPA's"
            raise InputError(path, f"{problem}; {_CONVERSIONS[dialect[1]]}")
        if marker is None or (n < 0 and marker != "\\data\\"):
            continue
        if marker == "\\end\\":
            return
        expected = f"\\{n + 1}-grams:"
        if n >= 0 and marker != expected:
            problem = f"expected {expected} or \\end\\ here; mend the file"
            raise InputError(path, problem, number + len(lines))
        if (n := n + 1) > MAX_ORDER:
            problem = f"the order is above the limit of {MAX_ORDER}; train a lower one"
            raise InputError(path, problem, number + len(lines))
    if n < 0:
        raise InputError(path, "it has no \\data\\ line; give a language model in ARPA format")
    raise InputError(path, "it is cut short (there is no \\end\\ line); get or write it again")


def _pieces(path: FilePath, encoding: str | None) -> Iterator[tuple[int, list[str], str | None]]:
    """Yield a line's number, lines from there on, and the backslash line after them, if any."""
    number = 1
    for lines in read_blocks(path, encoding):
        start = 0
        for i, line in enumerate(lines if "\\" in "".join(lines) else ()):
            if line.lstrip().startswith("\\"):
                yield number + start, lines[start:i], line.strip().lower()
                start = i + 1
        yield number + start, lines[start:], None
        number += len(lines)


def _unigram_names(runs: list[Run]) -> list[str]:
    entries = (_FIELD.findall(line) for _, _, lines in runs for line in lines)
    names = dict.fromkeys(fields[1] for fields in entries if len(fields) > 1)
    unknown = "<UNK>" if "<UNK>" in names and "<unk>" not in names else "<unk>"
    return list(dict.fromkeys([unknown, *_SPECIALS[1:], *names]))


def _parse(path: FilePath, run: Run, words: Spellings) -> tuple[Ints, Floats, Floats]:
    n, number, lines = run
    text = arpa_lines.as_array("\n".join([*lines, ""]).encode())
    ngrams, numbers = np.empty((len(lines), n), np.int32), np.zeros((len(lines), 2))
    rows, taken, fault = arpa_lines.parse(text, words, ngrams, numbers)
    if fault:
        problem = f"expected a log probability of 0 or less, a {n}-gram and perhaps a back-off"
        if fault == arpa_lines.BAD_WORD:
            problem = f"this {n}-gram lacks a word, or has one that is not among the 1-grams"
        raise InputError(path, f"{problem}; mend {lines[taken][:80]!r}", number + taken)
    log_p, backoff = (np.maximum(numbers[:rows], -100) * _LN_10).astype(np.float32).T
    return ngrams[:rows], log_p, backoff


def _with_specials(path: FilePath, unigrams: Entries, names: list[str]) -> Entries:
    absent = np.setdiff1d(np.arange(FIRST_WORD, dtype=np.int32), unigrams.ngrams)
    if costly := [names[word] for word in absent if word != START]:
        warn(f"{path}: it has no {' and no '.join(costly)}; using a log probability of -100")
    return unigrams.extended(absent[:, None], _ABSENT)
