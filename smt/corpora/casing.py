"""Three kinds of cased English for the capitalizer: one sentence a line, split by document."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, groupby
from pathlib import Path

from smt.corpora.entries import Entry
from smt.corpora.recipes import Files, Members, encoded
from smt.text.lines import read_lines
from smt.text.normalize import normalize
from smt.text.sentences import split_sentences

_COMPLETE = re.compile(r"""["'($]*[A-Z0-9].*(?<!\.\.)[.?!]["')]*""")
_BODY = re.compile(r"<BODY>(.*?)</BODY>", re.DOTALL)
_SIGN_OFF = re.compile(r"(?i)\breuter\W*$")
_TICKER = re.compile(r" ?<[^<>a-z ]*>")
_AFTER_ABBREVIATION = re.compile(r"\b[A-Z][A-Za-z]{0,3}\.,? ([A-Z][a-z]*)\b")
_AFTER_LOWER_CASE = re.compile(r"(?<=[a-z] )[A-Za-z]+")
_REACTION = re.compile(r"(?i)(?:--|—)\[(?:applause|laughter)\](?=--|—)|\[(?:applause|laughter)\]")
_MISSING_SPACE = re.compile(r"""(?:(?<=[a-z0-9][.?!:])|(?<=[a-z][.?!]"))(?=[A-Z])""")
_HELD_OUT_EVERY = 30  # one article in so many goes to dev, and the next to test
_TELLING_WORDS = 8  # a sentence this long in two articles marks one as a rewrite of the other


def reuters(entry: Entry, members: Members) -> Files:
    texts = ("\n".join(read_lines(file, "latin-1")) for file in members.values())
    bodies = [list(_paragraphs(body)) for text in texts for body in _BODY.findall(text)]
    usage = Counter(_AFTER_LOWER_CASE.findall("\n".join(chain.from_iterable(bodies))))

    def has_false_capital(paragraph: str) -> bool:
        """Some desks' software wrote a capital after every period: `the U.S. And Japan`."""
        words = _AFTER_ABBREVIATION.findall(paragraph)
        return any(usage[word.lower()] > usage[word] for word in words)

    articles = [_sentences(p for p in body if not has_false_capital(p)) for body in bodies]
    telling = [
        {_key(each) for each in article if len(each.split()) >= _TELLING_WORDS}
        for article in articles
    ]
    articles_with = Counter(chain.from_iterable(telling))
    parts: dict[str, list[str]] = {"train": [], "dev": [], "test": []}
    for number, (article, keys) in enumerate(zip(articles, telling, strict=True)):
        is_alone = all(articles_with[key] == 1 for key in keys)
        part = {0: "dev", 1: "test"}.get(number % _HELD_OUT_EVERY, "train") if is_alone else "train"
        parts[part] += article
    return _distinct(entry, parts)


def _paragraphs(body: str) -> Iterator[str]:
    """An article's running text. An indent opens a paragraph, and a run of spaces marks a table."""
    text = html.unescape(re.sub(r"&#\d+;", "", body))
    for paragraph in re.split(r"\n +", _SIGN_OFF.sub("", text)):
        if "   " not in paragraph.strip():
            yield " ".join(re.sub("[<>]", "", _TICKER.sub("", paragraph)).split())


def earnings(entry: Entry, members: Members) -> Files:
    return _by_document(entry, members, _turns)


def _turns(file: Path) -> Iterator[str]:
    """What each speaker says, from rows of `token|speaker|start|end|punctuation|...`."""
    _header, *rows = (line.split("|") for line in read_lines(file) if line)
    for _, turn in groupby(rows, lambda row: row[1]):
        yield " ".join(row[0] + row[4] for row in turn)


def sotu(entry: Entry, members: Members) -> Files:
    return _by_document(entry, members, _address)


def _address(file: Path) -> Iterator[str]:
    for line in read_lines(file):
        text = _REACTION.sub(lambda note: " " if note[0][0] == "[" else "", normalize(line))
        yield re.sub("--|—", " — ", _MISSING_SPACE.sub(" ", text))


def _by_document(entry: Entry, members: Members, read: Callable[[Path], Iterable[str]]) -> Files:
    """Split as the catalogue says. It knows a document by the number that begins its name."""
    files = {re.split(r"\D", name)[0]: file for name, file in members.items()}
    parts = {
        part: [each for number in numbers for each in _sentences(read(files[number]))]
        for part, numbers in entry.split.items()
    }
    return _distinct(entry, parts)


def _sentences(paragraphs: Iterable[str]) -> list[str]:
    tidy = (" ".join(normalize(paragraph).split()) for paragraph in paragraphs)
    return [each for text in tidy for each in split_sentences(text, "en") if _is_prose(each)]


def _is_prose(sentence: str) -> bool:
    """A whole sentence, mostly of words, not in capitals, with no note such as `<inaudible>`."""
    words = sentence.split()
    return (
        3 <= len(words) <= 120
        and bool(_COMPLETE.fullmatch(sentence))
        and not re.search(r"[<>\[\]*]", sentence)
        and 2 * sum(word != word.upper() for word in words) > len(words)
    )


def _key(sentence: str) -> str:
    return re.sub(r"\W+", "", sentence.lower())


def _distinct(entry: Entry, parts: Mapping[str, list[str]]) -> Files:
    """Train, dev and test, keeping only the first of sentences with the same letters and digits."""
    seen: set[str] = set()
    for part, name in zip(("train", "dev", "test"), entry.files, strict=True):
        kept = []
        for sentence in parts[part]:
            if (key := _key(sentence)) not in seen:
                seen.add(key)
                kept.append(sentence)
        yield name, encoded(kept)
