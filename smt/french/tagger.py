"""The French tagger: a MEMM that chooses among each word's readings in the lexicon.

It sees words, affixes, shapes and word classes, and what the lexicon says that each word can be.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import islice
from operator import add
from typing import NamedTuple

import numpy as np

from smt.base import spill
from smt.base.arrays import Bools, Bytes, Ints, Longs, row_of_each
from smt.base.errors import SmtError
from smt.french import chat
from smt.french.lefff import ADJECTIVE, NAME, NOUN, TENSES, VERB, Word, agreement, tenses
from smt.french.tag_rules import AUX, missed_verbs, narrowed
from smt.french.treebank import FINE_TAGS, TAGS, VERB_TAGS, coarse
from smt.maxent.memm import Memm
from smt.maxent.templates import Attributes
from smt.store import (
    BUNDLED,
    Arrays,
    FilePath,
    ModelFolder,
    Part,
    from_strings,
    nested,
    write_model,
)
from smt.text.corpus import FIRST_WORD, Corpus, Sentences, Vocabulary, as_corpus, union
from smt.text.morphology import Form, Morphology

N_CLASSES = 200
_ANY_TAG = (1 << len(FINE_TAGS)) - 1
_ADJ = 1 << TAGS.index("ADJ")
# The tenses that each verb tag stands for, the likeliest first.
_TENSES_OF = {"VERB": "PIFCJ", "AUX": "PIFCKWGSJTY", "VERB:S": "ST"}
_TENSES_OF |= {f"VERB:{each}": each for each in "YWGK"}
_CATEGORIES = {"NOUN": NOUN, "ADJ": ADJECTIVE, "PROPN": NAME, "DET": "det", "ADP+DET": "det"}
_AGREEMENTS = ["", "s", "p", "sm", "sf"]
_OPPOSITES = {*"sp"}, {*"mf"}
_REPEATS = re.compile(r"(.)\1+")


@lru_cache(maxsize=1 << 15)
def _shape(word: str) -> str:
    """`Jean-Luc` is `Aaa-Aaa`, and `1996` is `00`."""
    kinds = (
        "A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in word
    )
    return _REPEATS.sub(r"\1\1", "".join(kinds))[:8]


_SPELLING: dict[str, Callable[[str], str]] = {
    "word": str.lower,
    "shape": _shape,
    "stem": lambda word: word.lower().removesuffix("s").removesuffix("e"),
    "suffix1": lambda word: word[-1:].lower(),
    "suffix2": lambda word: word[-2:].lower(),
    "suffix3": lambda word: word[-3:].lower(),
    "suffix4": lambda word: word[-4:].lower(),
    "prefix3": lambda word: word[:3].lower(),
    "prefix4": lambda word: word[:4].lower(),
}


class _Ambiguity(NamedTuple):
    """What the lexicon says of a word, before its context is known."""

    allowed: int  # its tags, as bits
    kinds: str  # its categories and verb tags
    nominal: str  # its number and gender, as anything but a verb
    verbal: str  # its person and number, as a finite verb
    determiner: str  # its number and gender as one, if it can be one
    finite: int  # 0 if it is no finite verb, 1 if it may be one, and 2 if it must


@dataclass(frozen=True, eq=False)
class Tagger:
    """Tags cased French in our own tokens. A tag is an index in TAGS."""

    memm: Memm
    classes: Mapping[str, int]  # of lower-cased words
    dictionary: Mapping[str, int]  # the tags that a common word may take, as bits
    lexicon: Morphology | None = None  # taggers of formats 1 and 2 have none

    @classmethod
    def train(
        cls,
        corpus: Sentences,
        tags: Bytes,
        text: Sentences | None = None,
        lexicon: Morphology | None = None,
    ) -> "Tagger":
        """Learn from tagged sentences, such as `read_treebanks` gives, and the shipped lexicon.

        Word classes carry what is learned over to words that a treebank lacks. They are found in
        `text`, which is untagged and should be large. Without it they are the shipped tagger's.
        """
        from smt.french import tagger_training as training

        corpus, text = as_corpus(corpus), None if text is None else as_corpus(text)
        if not len(corpus.ids):
            raise SmtError("there is no word to train the tagger on; give a treebank")
        classes = cls.load().classes if text is None else training.find_classes(text, N_CLASSES)
        blank = Memm.blank(len(FINE_TAGS), training.TEMPLATES, order=1)
        untrained = cls(blank, classes, {}, lexicon or cls.load().lexicon)
        memm, dictionary = training.learn(blank, untrained.describe, corpus, tags)
        return cls(memm, classes, dictionary, untrained.lexicon)

    def tag(self, corpus: Sentences) -> Bytes:
        """The tag of each token, by Viterbi search in each sentence."""
        corpus = as_corpus(corpus)
        return coarse(self._fine_tags(corpus, np.zeros(len(corpus), np.bool_)))

    def analyze(self, corpus: Corpus, mend: bool = True) -> Iterator[list[Word]]:
        """Each sentence's words with their lemmas and features, and with chat spelling mended."""
        read = self.reader(corpus, mend)
        for rows, _ in spill.shards(corpus.offsets):
            yield from read(rows)

    def reader(self, corpus: Corpus, mend: bool) -> Callable[[slice], Iterator[list[Word]]]:
        """Tag the corpus, and give the function that finishes `analyze` for a run of sentences."""
        corpus, unaccented = self._mended(corpus) if mend else (corpus, np.zeros(len(corpus), bool))
        tags = self._fine_tags(corpus, unaccented)
        spelling, new = corpus.vocabulary.words, partial(tuple.__new__, Word)
        agreements = np.array([self._agreement(word) for word in spelling], np.int32)

        def read(rows: slice) -> Iterator[list[Word]]:
            offsets = corpus.offsets[rows.start : rows.stop + 1]
            at, lengths = slice(offsets[0], offsets[-1]), np.diff(offsets)
            # Tokens that are alike in all that decides their reading are looked up once.
            ids, own, loose = corpus.ids[at], tags[at], np.repeat(unaccented[rows], lengths)
            columns = ids, own, loose, _determiners(ids, own, offsets - offsets[0], agreements)
            shape = len(spelling), len(FINE_TAGS), 2, len(_AGREEMENTS)
            keys, key = np.unique(np.ravel_multi_index(columns, shape), return_inverse=True)
            distinct = zip(*(each.tolist() for each in np.unravel_index(keys, shape)), strict=True)
            fields = [self._reading(spelling[w], *rest) for w, *rest in distinct]
            tokens = map(fields.__getitem__, key.tolist())
            origins = list(zip(range(lengths.max(initial=0))))
            for length in lengths.tolist():
                yield list(map(new, map(add, islice(tokens, length), origins)))

        return read

    def accuracy(self, corpus: Sentences, tags: Bytes) -> float:
        """The share of tokens that get these tags."""
        return float(np.mean(self.tag(corpus) == np.asarray(tags, np.uint8)))

    def describe(self, corpus: Corpus, unaccented: Bools) -> tuple[Attributes, Ints]:
        """What the MEMM sees, and each token's allowed tags. `unaccented` is by sentence."""
        functions = {**_SPELLING, "class": lambda word: str(self.classes.get(word.lower()))}
        text, words = Attributes.of_words(corpus, functions), corpus.vocabulary.words
        # A word has one set of readings in careful text, and another in text without accents.
        sentence, ids = row_of_each(corpus.offsets), corpus.ids
        found = [self._ambiguity(word, False) for word in words]
        if (loose := unaccented[sentence]).any():
            ids, (own, place) = ids.copy(), np.unique(ids[loose], return_inverse=True)
            ids[loose] = len(words) + place
            found += [self._ambiguity(words[w], True) for w in own.tolist()]
        allowed, kinds, nominal, verbal, _, finite = zip(*found, strict=True)
        for name, values in ("kinds", kinds), ("nominal", nominal), ("verbal", verbal):
            text.add(name, ids, values)
        # A sentence needs a verb, so a word that may be one probably is if no other word can be.
        can_be = np.array(finite, np.int8)[ids]
        can_be[np.roll(corpus.ids == corpus.vocabulary.id("-ce"), -1)] = 0  # `est-ce que` asks
        maybe, sure = (
            np.bincount(sentence[can_be == k], minlength=len(corpus))[sentence] > (can_be == k)
            for k in (1, 2)
        )
        text.add("rival", np.where(sure, 2, maybe).astype(np.int8), ["none", "maybe", "sure"])
        masks = np.array(allowed, np.int32)[ids]
        is_name = np.array([NAME in each.split() for each in kinds])[ids]
        return text, narrowed(corpus, masks, is_name) if self.lexicon else masks

    def _fine_tags(self, corpus: Corpus, unaccented: Bools) -> Ints:
        text, allowed = self.describe(corpus, unaccented)
        tags = self.memm.tag(text, allowed)
        if self.lexicon and len(verbs := missed_verbs(corpus, tags, allowed)):
            allowed[verbs] = 1 << TAGS.index("VERB")
            sentence = row_of_each(corpus.offsets)
            own = np.isin(sentence, sentence[verbs])
            tags = self.memm.tag(text, np.where(own, allowed, 1 << tags))  # the rest are settled
        return tags

    def _mended(self, corpus: Corpus) -> tuple[Corpus, Bools]:
        """With apostrophes put back, and whether each sentence shows that it leaves accents out."""
        lexicon, words = self.lexicon, corpus.vocabulary.words[FIRST_WORD:]
        if lexicon is None:
            return corpus, np.zeros(len(corpus), np.bool_)

        def has(test: Callable[[str], bool]) -> Bools:
            holds = np.array([False] * FIRST_WORD + [test(word) for word in words])[corpus.ids]
            return np.bincount(row_of_each(corpus.offsets)[holds], minlength=len(corpus)) > 0

        is_careless = has(lambda word: chat.lacks_accents(word, lexicon))
        is_plain = ~has(lambda word: word.isalpha() and not word.isascii())
        if len(doubtful := np.flatnonzero(has(lambda word: word.lower() in chat.ELIDED))):
            elided = Vocabulary(f"{word}'" for word in words if word.lower() in chat.ELIDED)
            vocabulary = union(corpus.vocabulary, elided)
            corpus = Corpus(corpus.ids.copy(), corpus.offsets, vocabulary)
            for s in doubtful.tolist():
                mended = vocabulary.encode(chat.with_apostrophes(vocabulary.decode(corpus[s])))
                is_careless[s] |= (mended != corpus[s]).any()
                corpus[s][:] = mended
        return corpus, is_plain & is_careless

    def _agreement(self, word: str) -> int:
        """The number and gender that a word has as a determiner, as an index in _AGREEMENTS."""
        features = self._ambiguity(word, False).determiner
        return _AGREEMENTS.index(features) if features in _AGREEMENTS else 0

    @cached_property
    def _ambiguity(self) -> Callable[[str, bool], _Ambiguity]:
        @lru_cache(1 << 17)
        def ambiguity(word: str, is_unaccented: bool) -> _Ambiguity:
            forms = chat.readings(word, self.lexicon, is_unaccented) if self.lexicon else []
            is_as_written = all(form.text == word.lower() for form in forms)
            seen = self.dictionary.get(word, _ANY_TAG) if is_as_written else _ANY_TAG
            found = _ambiguity_of(forms, word.islower())
            return found._replace(allowed=found.allowed & seen or seen)

        return ambiguity

    @cached_property
    def _reading(self) -> Callable[[str, int, int, int], tuple[str, ...]]:
        return lru_cache(1 << 17)(partial(_reading, self.lexicon))

    def save(self, path: FilePath) -> None:
        write_model(path, {"tagger": self.to_arrays()}, packed=True)

    @classmethod
    def load(cls, path: FilePath | None = None) -> "Tagger":
        """Open a model folder's tagger. The default is the bundled model's."""
        return cls.from_part(ModelFolder(BUNDLED if path is None else path).part("tagger"))

    def to_arrays(self) -> Arrays:
        return {
            **nested("memm", self.memm.to_arrays()),
            **nested("classes", _table_arrays(self.classes)),
            **nested("dictionary", _table_arrays(self.dictionary)),
            **nested("lexicon", self.lexicon.to_arrays() if self.lexicon else {}),
        }

    @classmethod
    def from_part(cls, part: Part) -> "Tagger":
        lexicon = Morphology.from_part(part.child("lexicon")) if "lexicon" in part else None
        n_tags = len(FINE_TAGS if lexicon else TAGS)
        attributes = [*_SPELLING, "class", "kinds", "nominal", "verbal", "rival"]
        return cls(
            Memm.from_part(part.child("memm"), n_tags, attributes),
            _read_table(part.child("classes"), range(N_CLASSES)),
            _read_table(part.child("dictionary"), range(1, 1 << n_tags)),
            lexicon,
        )


def _ambiguity_of(forms: Sequence[Form], is_lower: bool) -> _Ambiguity:
    """The lexicon is trusted on verbs: it lacks few, while nouns and adjectives trade places."""
    letters = {letter for form in forms for letter in tenses(form)}
    verb_tags = [tag for tag, own in _TENSES_OF.items() if letters.intersection(own)]
    others = sorted({form.category for form in forms} - {VERB})
    allowed = sum(1 << FINE_TAGS.index(tag) for tag in verb_tags) | _ADJ * bool(letters & {*"KG"})
    if others or not is_lower:
        allowed |= _ANY_TAG & ~VERB_TAGS & ~AUX
    finite = [form for form in forms if tenses(form).strip("WKG")]

    def shared(own: Sequence[Form], *features: int) -> str:
        values = ({agreement(form.code)[k] for form in own} for k in features)
        return "".join(each.pop() if len(each) == 1 else "?" for each in values)

    return _Ambiguity(
        allowed if forms else _ANY_TAG,
        " ".join([*others, *(tag for tag in verb_tags if tag != "AUX")]),
        shared([form for form in forms if form not in finite], 1, 2),
        "".join(sorted({c for form in finite for c in "".join(agreement(form.code))})),
        shared([form for form in forms if form.category == "det"], 1, 2).replace("?", ""),
        2 if finite and len(finite) == len(forms) else bool(finite),
    )


def _determiners(ids: Ints, tags: Ints, offsets: Longs, agreements: Ints) -> Ints:
    """For each noun, the agreement of the determiner before it or before its adjective."""
    follows = np.ones(len(ids) + 1, np.bool_)
    follows[offsets] = False  # a sentence's first word follows no other
    is_adjective, is_noun = (follows[:-1] & (tags == TAGS.index(tag)) for tag in ("ADJ", "NOUN"))
    given = np.where(tags == TAGS.index("DET"), agreements[ids], 0)
    given = np.where(is_adjective, np.roll(given, 1), given)
    return np.where(is_noun, np.roll(given, 1), 0)


def _reading(
    lexicon: Morphology | None, word: str, t: int, is_unaccented: int, determiner: int
) -> tuple[str, ...]:
    """The fields of a `Word` but its origin, for a token with the tag `FINE_TAGS[t]`."""
    forms = chat.readings(word, lexicon, bool(is_unaccented)) if lexicon else []
    tag, wanted = FINE_TAGS[t].partition(":")[0], {*_AGREEMENTS[determiner]}
    forms.sort(key=lambda form: any(len(pair & (wanted | {*form.code})) > 1 for pair in _OPPOSITES))
    if not (lexicon and (best := _best_form(forms, FINE_TAGS[t]))):
        return Word(word, tag, word.lower())[:-1]
    form, tense = best
    if form.text != word.lower():
        cased = form.text.capitalize() if word[0].isupper() else form.text
        word = cased.upper() if word[1:].isupper() else cased
    plain = form.lemma if form.category == ADJECTIVE and tag == "ADJ" else ""
    if tense == "K":
        own = lexicon.paradigm(form)
        plain = next((text for text, code in own if code in ("Kms", "Km")), form.text)
    return word, tag, form.lemma, TENSES.get(tense, ""), *agreement(form.code), plain


def _best_form(forms: Sequence[Form], tag: str) -> tuple[Form, str] | None:
    """The first reading that suits a tag, with the letter of its tense if it is a verb's."""
    verbs = [(form, c) for form in forms for c in _TENSES_OF.get(tag, "") if c in tenses(form)]
    if verbs:  # the commonest verb, but `vit` is seldom the literary past of `voir`
        return min(verbs, key=lambda each: each[1] in "JT")
    nominal = [form for form in forms if form.category == _CATEGORIES.get(tag)]
    participles = [form for form in forms if tag == "ADJ" and tenses(form) == "K"]
    rest = [form for form in forms if form.category not in (VERB, NAME)]
    if tag not in _CATEGORIES:  # a function word is seldom the noun of the same spelling
        rest.sort(key=lambda form: form.category in (NOUN, ADJECTIVE))
    if tag == "ADP":
        rest.sort(key=lambda form: form.category != "prep")
    form = next(iter([*nominal, *participles, *rest]), None)
    return (form, tenses(form)) if form and tag not in _TENSES_OF else None


def _table_arrays(table: Mapping[str, int]) -> Arrays:
    words = sorted(table, key=lambda word: (table[word], word))
    return {"words": from_strings(words), "values": np.array([table[w] for w in words], np.int32)}


def _read_table(part: Part, bounds: range) -> dict[str, int]:
    words = part.strings("words")
    values = part.array("values", np.int32, len(words), low=bounds.start, below=bounds.stop)
    return dict(zip(words, values.tolist(), strict=True))
