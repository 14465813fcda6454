"""The entries of an ARPA file as bytes, `log p  w1 … wn  [back-off]`, read and written quickly."""

import math
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Bytes, Doubles, Ints, Longs, offsets_from
from smt.base.kernel import inline, kernel
from smt.base.lookup import FREE, mix, probe

BAD_SHAPE, BAD_WORD = 1, 2
NUMBER_WIDTH = 12  # at most, with the separator
_TAB, _LF, _SPACE, _PLUS, _MINUS, _POINT, _ZERO, _E, _I, _N, _F = b"\t\n +-.0einf"
_LOWER = 32  # the bit that makes an ASCII letter lower case
_POWERS = 10.0 ** np.arange(-40, 41)


class Spellings(NamedTuple):
    """Words in UTF-8, and a hash table of their numbers by a 64-bit hash of each."""

    text: Bytes
    offsets: Longs
    slots: Ints
    hashes: Longs


def spellings(words: list[str]) -> Spellings:
    """The words, with an empty table for `index` to fill."""
    encoded = [word.encode() for word in words]
    slots = np.full(1 << (2 * len(words)).bit_length(), FREE, np.int32)
    text, offsets = as_array(b"".join(encoded)), offsets_from([*map(len, encoded)])
    return Spellings(text, offsets, slots, np.empty(len(words), np.int64))


def as_array(data: bytes) -> Bytes:
    return np.frombuffer(bytearray(data), np.uint8)


@kernel
def index(words: Spellings) -> None:
    for word in range(len(words.offsets) - 1):
        words.hashes[word] = _hash(words.text, words.offsets[word], words.offsets[word + 1])
        words.slots[probe(words.slots, words.hashes, words.hashes[word])] = word


@inline
def _hash(text: Bytes, start: int, stop: int) -> int:
    code = mix(0, 0)
    for i in range(start, stop):
        code = mix(code, text[i])
    return code


@kernel
def parse(text: Bytes, words: Spellings, ngrams: Ints, numbers: Doubles) -> tuple[int, int, int]:
    """Fill a row of `ngrams` and of `numbers` (zeros so far) for each line that is not blank.

    Every line ends in LF. Returns the rows filled, the lines taken, and the next line's fault.
    """
    n = ngrams.shape[1]
    i = row = line = field = 0
    while i < len(text):
        if text[i] == _LF:
            if 0 < field <= n:
                return row, line, BAD_SHAPE
            row, line, field, i = row + (field > 0), line + 1, 0, i + 1
        elif _is_gap(text[i]):
            i += 1
        else:
            start = i
            while not _is_gap(text[i]):
                i += 1
            if 0 < field <= n:
                slot = probe(words.slots, words.hashes, _hash(text, start, i))
                ngrams[row, field - 1] = words.slots[slot]
                if ngrams[row, field - 1] < 0:
                    return row, line, BAD_WORD
            else:
                value = _number(text, start, i)
                # Some toolkits round a probability of 1 to a little more.
                if field > n + 1 or math.isnan(value) or value > (99 if field else 1e-3):
                    return row, line, BAD_SHAPE
                numbers[row, min(field, 1)] = value
            field += 1
    return row, line, 0


@inline
def _is_gap(byte: int) -> bool:
    return byte == _SPACE or _TAB <= byte <= _LF


@inline
def _number(text: Bytes, start: int, stop: int) -> float:
    """The decimal number or -inf in `text[start:stop]`, or else NaN. A gap follows it."""
    sign, i = _sign(text, start)
    if text[i] | _LOWER == _I and text[i + 1] | _LOWER == _N and text[i + 2] | _LOWER == _F:
        return sign * math.inf
    mantissa, end = _digits(text, i, 0.0)
    digits, exponent = end - i, 0.0
    if text[end] == _POINT:
        i = end + 1
        mantissa, end = _digits(text, i, mantissa)
        digits, exponent = digits + end - i, float(i - end)
    if text[end] | _LOWER == _E:
        direction, i = _sign(text, end + 1)
        size, end = _digits(text, i, 0.0)
        digits, exponent = digits * (end > i), exponent + direction * size
    if end != stop or digits == 0:
        return math.nan
    power = _POWERS[int(exponent) + 40] if abs(exponent) <= 40 else 10.0**exponent
    return float(sign * mantissa * power)


@inline
def _sign(text: Bytes, i: int) -> tuple[float, int]:
    return (-1.0, i + 1) if text[i] == _MINUS else (1.0, i + int(text[i] == _PLUS))


@inline
def _digits(text: Bytes, i: int, value: float) -> tuple[float, int]:
    while _ZERO <= text[i] <= _ZERO + 9:
        value = value * 10 + (text[i] - _ZERO)
        i += 1
    return value, i


@kernel
def write(ngrams: Ints, millionths: Longs, words: Spellings, out: Bytes) -> int:
    """Write a line for each row, without the back-off if it is 0. Returns the bytes written."""
    i = 0
    for row in range(len(ngrams)):
        i = _write_number(millionths[row, 0], out, i)
        for k in range(ngrams.shape[1]):
            out[i] = _SPACE if k else _TAB
            i += 1
            for j in range(words.offsets[ngrams[row, k]], words.offsets[ngrams[row, k] + 1]):
                out[i] = words.text[j]
                i += 1
        if millionths[row, 1]:
            out[i] = _TAB
            i = _write_number(millionths[row, 1], out, i + 1)
        out[i] = _LF
        i += 1
    return i


@inline
def _write_number(millionths: int, out: Bytes, i: int) -> int:
    if millionths < 0:
        out[i] = _MINUS
        i += 1
    left = abs(millionths)
    point = i + 1 + (left >= 10_000_000) + (left >= 100_000_000)
    for place in range(point + 6, i - 1, -1):
        if place == point:
            out[place] = _POINT
        else:
            out[place] = _ZERO + left % 10
            left //= 10
    return point + 7
