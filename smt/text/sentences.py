"""Split a paragraph into sentences, by punctuation and lists of words."""

import re
from collections.abc import Container, Iterator

from smt.text.normalize import normalize
from smt.text.tokenize import ABBREVIATIONS

# A title stands before a name, so its period never ends a sentence.
_TITLES = {
    "fr": "m mm mme mmes mlle mlles mgr dr pr me st ste hon cf av bd ex c.-à-d boul bvd prof "
    "rte succ",
    "en": "mr mrs ms messrs dr prof hon rt sen rep gov gen lt col sgt capt rev mt vs v e.g i.e cf",
}
# These are abbreviations before a number, and may be words elsewhere.
_BEFORE_NUMBERS = {
    "fr": "art no nos p pp vol fig al par sect ch t janv févr avr juil sept oct nov déc "
    "juill app apt bur bât tél réf tab tabl vols ann liv fasc suppl",
    "en": "art no nos p pp vol fig sec ch para mar apr jun jul sep approx",
}
# After any other abbreviation, only a word that commonly opens a sentence starts a new one.
_OPENERS = {
    "fr": "le la les l un une des du ce cet cette ces c cela ça il ils elle elles on je j tu nous "
    "vous mais et or donc puis en dans pour par sur selon après depuis si s quand lorsque comme "
    "son sa ses mon ma mes notre nos votre vos leur leurs tout tous cependant toutefois ainsi au "
    "aux à que qu pourquoi comment voici voilà",
    "en": "the a an this that these those it he she they we i you there his her its their our my "
    "but and so yet however in on at for if when while as after since although what why how who",
}

_STOP = re.compile(r"(?<![.?!…。！？؟।۔።։])[.?!…。！？؟।۔።։]++(?:\s?[?!]++)*+")
_CLOSERS = re.compile(r"(?:[\"'’”»›)\]]|\s{1,2}[»›”])*+")
_SPACED_QUOTE = re.compile(r"\s\"(?=\s|$)")
_NEXT_WORD = re.compile(r"\s++(?:[\"'‘“„«‹(\[¿¡—–•$€£-]\s*+){0,4}(\w++)(\.?)")
_LAST_WORD = re.compile(r"[\w.°-]*$")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.-?)+[^\W\d_]")  # U.S, J.-C, Ph.D
_ITEM_NUMBER = re.compile(r"\s*(?:\d{1,3}(?:\.\d+)*|[IVX]{1,4}|[a-z])")
_LABEL = re.compile(r"(?:[IVXLC]{2,8}|[A-LN-Z]\d*)(?![\w'’]|-[a-z])")  # vol. II, fig. A
_LOOK_BACK = 24  # characters, more than any abbreviation has
_LONGEST_UNIT = 8  # sentences, unless it is the whole paragraph

Units = Container[str] | None  # the French of a translation memory


def split_sentences(paragraph: str, language: str, units: Units = None) -> list[str]:
    """The sentences of a paragraph, as written but for the spaces between them."""
    return [paragraph[start:end] for start, end in sentence_spans(paragraph, language, units)]


def sentence_spans(paragraph: str, language: str, units: Units = None) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends, without the spaces around it.

    A sentence ends at `.`, `?`, `!` or `…`, with any closing quotes and brackets, when a space and
    a capital or a digit follow. A script with no capitals needs none, nor does a `?` or `!` in a
    sentence that began without one. Line breaks count as spaces.
    Sentences that together are one of the `units` stay together.
    """
    cuts, k = [0, *_ends(paragraph, language), len(paragraph)], 0
    if units is not None and len(cuts) > 2 and paragraph in units:
        cuts = [0, len(paragraph)]
    while k + 1 < len(cuts):
        start, ends = cuts[k], range(k + 2, min(k + _LONGEST_UNIT + 1, len(cuts)))
        known = (n for n in ends if units is not None and paragraph[start : cuts[n]] in units)
        k = max(known, default=k + 1)
        if text := paragraph[start : cuts[k]].rstrip():
            yield start + len(text) - len(text.lstrip()), start + len(text)


def _ends(paragraph: str, language: str) -> Iterator[int]:
    start = counted = quotes = 0
    for stop in _STOP.finditer(paragraph):
        end = _end_of(_CLOSERS, paragraph, stop.end())
        quotes += paragraph.count('"', counted, end)
        counted = end
        if quotes % 2:  # a straight quote between spaces closes only if one is open
            end = _end_of(_SPACED_QUOTE, paragraph, end)
        following = _NEXT_WORD.match(paragraph, end)
        opening = paragraph[start : start + _LOOK_BACK].lstrip()[:1]
        is_chat = opening.islower() and stop[0][-1] in "?!" and end == stop.end()
        if not following or following[1][0] == "_" or (following[1][0].islower() and not is_chat):
            continue
        if stop[0] == "." and end == stop.end():
            before = paragraph[max(start, stop.start() - _LOOK_BACK) : stop.start()]
            is_item = stop.start() - start < _LOOK_BACK and _ITEM_NUMBER.fullmatch(before)
            if is_item or _is_abbreviation(before, following, language):
                continue
        yield (start := end)


def _end_of(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _is_abbreviation(before: str, following: re.Match[str], language: str) -> bool:
    """Whether the period between these words belongs to the first and leaves the sentence open."""
    word = _LAST_WORD.findall(normalize(before))[0]
    folded, next_word = word.lower(), normalize(following[1]).lower()
    if language not in _TITLES:  # an initial, `z.B.`, `Dr.`, or an ordinal as in `3. Mai`
        is_short = len(word) == 1 or (len(word) == 2 and (word.isdigit() or word.istitle()))
        return is_short or bool(_DOTTED.fullmatch(word))
    is_unit = word in ("m", "mm", "me", "ms", "rep")  # 3 m, 5 ms, or a plain word
    if folded in _TITLES[language].split() and not is_unit:
        return True
    is_label = language == "fr" and _LABEL.match(following.string, following.start(1))
    if (next_word[0].isdigit() or is_label) and folded in _BEFORE_NUMBERS[language].split():
        return True
    is_initial = len(word) == 1 and word.isupper() and (word, language) != ("I", "en")
    if is_initial or _DOTTED.fullmatch(word) or folded in ABBREVIATIONS[language].split():
        another_initial = len(next_word) == 1 and bool(following[2])
        return another_initial or next_word not in _OPENERS[language].split()
    return False
