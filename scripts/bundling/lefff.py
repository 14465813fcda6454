"""The Lefff's lines as the tagger's lexicon."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from smt.french.lefff import ADJECTIVE, VERB
from smt.text.morphology import Entry, Morphology
from smt.text.normalize import normalize

_AUXILIARIES = ("auxAvoir", "auxEtre")  # these repeat the verbs
_OWN_LEMMA = ("cl", "ilimp", "caimp", "pri", "prel", "pro")  # their lemma is only a label


def read_lefff(lines: Iterable[str], counts: Mapping[str, int]) -> Morphology:
    """`counts` are of words in raw text. A lemma ranks by those of its forms that are its alone."""
    forms, owners = defaultdict(list), defaultdict(set)
    for line in lines:
        form, category, lemma, code = normalize(line.replace("\t", "|")).split("|")[-4:]
        form, lemma = form.lower(), lemma.lower()
        is_word = form.replace("-", "").replace("'", "").isalpha()
        is_participle = category == ADJECTIVE and code.startswith("K")  # the verb has it too
        if is_word and not is_participle and category not in _AUXILIARIES:
            key = (form if category.startswith(_OWN_LEMMA) else lemma), category
            forms[key].append((form, code))
            owners[form].add(key[0] if category == VERB else "")

    def rank(lemma: str, category: str) -> int:
        own = {form for form, _ in forms[lemma, category] if owners[form] == {lemma}}
        return 32 - sum(counts.get(form, 0) for form in own).bit_length()

    return Morphology.of((Entry(*key, sorted(set(own))), rank(*key)) for key, own in forms.items())
