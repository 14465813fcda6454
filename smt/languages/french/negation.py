"""Find the negations of a French sentence."""

from collections.abc import Container, Sequence
from itertools import takewhile

from smt.languages.record import Negation, NegationKind
from smt.text.patterns import lazy_pattern


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_NE = _set("ne n'")
_QUE = _set("que qu'")
_STOPS = _set(". ; : ? ! ... ( ) – — -- -")
_CLAUSE_LINKS = _QUE | _set(
    ", qui dont où mais car si parce lorsque lorsqu' puisque puisqu' quand quoique quoiqu' tandis"
)
_BOUNDARIES = _STOPS | _CLAUSE_LINKS
_ADVERBS = _set("pas point jamais guère nullement aucunement")
_SUBJECTS = _set("aucun aucune aucuns aucunes nul nulle personne rien jamais ni")
_NEGATIVE = _ADVERBS | _SUBJECTS
_CANDIDATES = _NEGATIVE | _NE | _set("non sans plus")
_CLITICS = _set("me m' te t' se s' le la l' les lui leur nous vous y en")
_PRONOUNS = _set("je j' tu il elle on nous vous ils elles ce c' cela ça")
_DETERMINERS = _set(
    "un une le la les ce cet cette ces des du au aux mon ma mes ton ta tes son sa ses notre nos "
    "votre vos leur leurs chaque toute quelque quelques quel quelle plusieurs deux trois cent "
    "premier premiers première grand grands petit petits faux seul seule autre même tel telle "
    "dernier dernière nouveau mauvais vrai aucune certains"
)
_PREPOSITIONS = _set(
    "à au aux de d' du des en dans par pour sur sous avec si s' lorsque lorsqu' quand après "
    "contre chez depuis pendant grâce parce très peu"
)
_BEFORE_PLUS = _set(
    "donc alors déjà même désormais bientôt presque aujourd'hui maintenant ainsi pourtant "
    'cependant toutefois tout peut-être sans doute quasi toujours soudain bien aussi hélas "'
)
_CONJUNCTIONS = _set(
    "parce ce alors tandis ainsi bien afin avant pour dès tant sans moins plutôt est-ce -ce"
)
_COMPARATIVES = _set(
    "plus moins mieux meilleur meilleure meilleurs pire davantage autrement plutôt"
)
# Verbs that `ne` negates alone. `Ne cesse de` is "keeps", which needs no negative word.
_MODAL = lazy_pattern(
    r"peu[xt]|peuvent|pouv\w+|pourr\w+|puis|puiss\w+|pu|pu[ts]|sai[st]|sav(?:ai\w+|ons|ez|ent)"
    r"|saur\w+|sut?|os(?:e|es|ent|ai\w*|ons|ez|er\w*|é|a)"
)
_AUXILIARY = lazy_pattern(r"ai?|as|av(?:ons|ez|ai\w+|oir)|ont|aur\w+|ait|aient|ayant")
_FEARS = lazy_pattern(r"crai[gn]\w+|peur|évit\w+|empêch\w+|redout\w+|avant|moins|sans")
_REPORTS = lazy_pattern(
    r"croire|dire|nier|accepter|admettre|imaginer|penser|affirmer|prétendre|garantir|tolérer"
    r"|permettre|supposer|concevoir|ignorer|oublier|conclure|comprendre|exclure|prouver|assurer"
)
_IDIOMS_AFTER_SANS = _set("doute cesse arrêt relâche délai tarder conteste contredit quoi faute")
_REACH = 24  # words; it keeps the time linear


def negations(words: Sequence[str], tags: Sequence[str] = ()) -> list[Negation]:
    """`tags` are the words' universal parts of speech, which settle a few doubtful cases."""
    sentence = _Sentence(words, tags)
    found: list[Negation] = []
    places = [j for j, w in enumerate(words) if w in _CANDIDATES or w.startswith(("non-", "sans-"))]
    for j in sorted(places, key=lambda j: words[j] not in _NE):
        if j in sentence.used:
            continue
        if reading := sentence.after_ne(j) if words[j] in _NE else sentence.alone(j):
            carriers, kind = reading
            positions = tuple(sorted({j, *carriers}))
            sentence.used.update(positions)
            if kind:
                found.append(Negation(carriers[0], positions, kind))
    return sorted(found)


_Reading = tuple[list[int], NegationKind | None] | None  # with no kind, the words are an idiom


class _Sentence:
    def __init__(self, words: Sequence[str], tags: Sequence[str]) -> None:
        self.words, self.tags = words, tags
        self.used: set[int] = set()

    def word(self, j: int) -> str:
        return self.words[j] if 0 <= j < len(self.words) else "."

    def tag(self, j: int) -> str:
        return self.tags[j] if 0 <= j < len(self.tags) else ""

    def run(self, j: int, step: int, boundaries: frozenset[str]) -> list[int]:
        """The positions from beside j up to a boundary."""
        places = range(j + step, j + step * _REACH, step)
        return list(takewhile(lambda k: self.word(k) not in boundaries, places))

    def negating(self, places: list[int], words: Container[str]) -> list[int]:
        return [k for k in places if self.word(k) in words and self.negates(k)]

    def negates(self, j: int) -> bool:
        """Whether this is a negative word, and not the noun or adjective of the same spelling."""
        word, before, after = self.word(j), self.word(j - 1), self.word(j + 1)
        if word not in _NEGATIVE or j in self.used:
            return False
        is_noun = before in _DETERMINERS or (self.tag(j), self.tag(j - 1)) == ("NOUN", "ADJ")
        if word == "pas":
            steps = (after, self.word(j + 2)) == ("à", "pas") or before == "à"
            return not (steps or (is_noun and before != "même"))
        if word == "point":
            return not is_noun and any(self.word(j - k) in _NE for k in (1, 2, 3))
        if word == "personne":
            return before == "même" or not (is_noun or before in ("en", "par", "l'"))
        if word in ("nul", "nulle"):
            return after == "part" or before in _BOUNDARIES | {"et"} or self.tag(j) == "DET"
        return (before, word) not in (("un", "rien"), ("le", "rien"), ("d'", "aucuns"))

    def after_ne(self, ne: int) -> _Reading:
        verb = ne + 1
        while self.word(verb) in _CLITICS and verb < ne + 4:
            verb += 1
        ahead = self.run(ne, 1, _BOUNDARIES | _NE | {"et"})
        ahead = list(
            takewhile(lambda k: self.word(k) != "sans" or self.word(k + 1) == "doute", ahead)
        )
        end = ne + len(ahead) + 1
        if self.word(end) == "," and end <= verb + 2:  # n'est, hélas, pas
            inserted = end + len(self.run(end, 1, _BOUNDARIES | _NE)) + 1
            is_ours = self.word(inserted + 1) in _NEGATIVE and self.word(inserted + 2) not in _NE
            if self.word(inserted) == "," and is_ours:
                ahead.append(inserted + 1)
        after = [k for k in ahead if self.negates(k) or (k == verb + 1 and self.word(k) == "pas")]
        behind = self.run(ne, -1, (_STOPS - {"(", ")"}) | _NE | {"sans", "mais"})
        before = self.negating(behind, _SUBJECTS)
        before += [k for k in self.negating(behind, {"pas"}) if self.word(k + 1) in ("un", "une")]
        plus = [k for k in ahead if self.word(k) == "plus" and self.is_temporal(k, verb)]

        if after:
            if any(self.word(k) == "pas" for k in after):
                before, plus = [k for k in before if self.word(k) == "ni"], []
            return after + plus + before, None if self.is_idiom(ne, verb, after[0]) else "plain"
        if before and not (self.is_expletive(ne, verb) and self.word(before[0] - 1) in _QUE):
            return before + plus, "plain"
        que = self.restriction(ne, verb)
        if plus:
            is_on_peut = (self.word(ne - 1), self.word(verb)) == ("on", "peut")
            if is_on_peut and self.tag(plus[0] + 1) == "ADJ":
                return plus, None  # on ne peut plus clair
            if que == plus[0] + 1 or (que == plus[0] + 2 and self.word(que + 1) in _PREPOSITIONS):
                return [que, *plus], "only"
            return plus, "no longer"
        if self.word(verb) in ("importe", "empêche"):
            return None
        if self.is_expletive(ne, verb):
            return [ne], "expletive"
        if que:
            return [que], None if self.word(verb + 1) == "-ce" else "only"  # ne serait-ce que
        return ([ne], "plain") if self.is_modal(verb) else None

    def is_temporal(self, plus: int, verb: int) -> bool:
        """`Plus` negates only beside the verb; further on it compares."""
        between = map(self.word, range(verb + 1, plus))
        return all(
            w in _BEFORE_PLUS | _NEGATIVE or w[0] == "-" or w.endswith("ment") for w in between
        )

    def is_idiom(self, ne: int, verb: int, pas: int) -> bool:
        is_nonetheless = self.word(ne + 1) == "en" and self.word(pas + 1) == "moins"
        asks = self.word(verb + 1) == "-ce" and self.word(pas + 1) in _STOPS | {","}
        return is_nonetheless or asks

    def is_modal(self, verb: int) -> bool:
        verb += bool(_AUXILIARY.fullmatch(self.word(verb)))
        verb += self.word(verb) in _BEFORE_PLUS or self.word(verb).endswith("ment")
        is_able = (self.word(verb + 1), self.word(verb + 2)) == ("en", "mesure")
        return is_able or bool(_MODAL.fullmatch(self.word(verb)))

    def is_expletive(self, ne: int, verb: int) -> bool:
        """As after `avant que`, `craindre que` or a comparison."""
        que = ne - len(self.run(ne, -1, _BOUNDARIES)) - 1
        if self.word(que) not in _QUE:
            return False
        if any(_FEARS.fullmatch(self.word(que - k)) for k in (1, 2)):
            return True
        reach = 3 if self.is_modal(verb) or self.restriction(ne, verb) else 8
        return any(self.word(k) in _COMPARATIVES for k in self.run(que, -1, _BOUNDARIES)[:reach])

    def restriction(self, ne: int, verb: int) -> int | None:
        """The `que` of `ne … que`."""
        que = ne + len(self.run(ne, 1, (_BOUNDARIES - {","}) | _NE)) + 1
        before, after = self.word(que - 1), self.word(que + 1)
        if self.word(que) not in _QUE or (before in _CONJUNCTIONS and que > verb + 2):
            return None
        if before in ("autre", "autres") or self.word(verb).startswith("cess"):
            return None
        if self.is_modal(verb) and que > verb + 1 and after not in _PREPOSITIONS:
            opens_clause = after in _PRONOUNS or _REPORTS.fullmatch(before) or que > verb + 5
            return None if opens_clause else que
        return que

    def alone(self, j: int) -> _Reading:
        """A negative word with no `ne`."""
        word, before, after = self.word(j), self.word(j - 1), self.word(j + 1)
        if word.startswith(("non-", "sans-")):
            return [j], "privative"
        if word == "sans":
            rest = self.negating(self.run(j, 1, _BOUNDARIES), _SUBJECTS)
            is_idiom = after in _IDIOMS_AFTER_SANS or self.word(j + 2) == "doute"
            is_idiom |= before in ("va", "non")
            return [j, *rest], None if is_idiom else "privative"
        if word == "non":
            if after in ("plus", "sans") or before == "ou" or (before, after) == (",", "?"):
                return None
            if before in _STOPS and after in _STOPS | {","}:
                return [j], "answer"
            if after in ("pas", "point"):
                return [j, j + 1], "plain"
            if self.tag(j + 1) in ("ADJ", "VERB", "ADP") and before not in _STOPS:
                return [j], "prefix"
            return [j], "plain" if after in _BOUNDARIES or after == "seulement" else "privative"
        if word == "plus":
            is_spoken = before in ("peux", "sais", "souviens", "rappelle", "marche", "fonctionne")
            compares = after in _QUE | {"de", "d'", "vite"} or self.tag(j + 1) in ("ADJ", "ADV")
            return ([j], "no longer") if is_spoken and not compares else None
        is_idiom = (word, after) in (("pas", "mal"), ("ni", "plus"), ("ni", "moins"))
        is_idiom |= (self.word(j - 2), before, word) == (".", "de", "rien")
        if is_idiom or not self.negates(j):
            return None
        clause = [self.word(k) for k in self.run(j, -1, _STOPS | {","})]
        if word == "jamais":  # "ever" in a question, a condition or a comparison
            is_ever = before in ("à", "si", "pour", "tout") or not _COMPARATIVES.isdisjoint(clause)
            if is_ever or before in _QUE or before[0] == "-" or "si" in clause:
                return None
        if word == "personne" and not (self.tag(j) == "PRON" or before in ("a", "plus", "vu")):
            return None
        if word in ("nul", "nulle") and after != "part" and after != "doute":
            return None
        if (word == "rien" and after in _QUE) or (before in _QUE and word.startswith("aucun")):
            return None
        return [j, *self.negating(self.run(j, 1, _BOUNDARIES), {"ni"})], "plain"
