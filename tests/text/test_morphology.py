from hypothesis import given, strategies as st

from smt.store import Part
from smt.text.morphology import Entry, Morphology

WORDS = st.text("aeéèsœ", min_size=1, max_size=4)
FORMS = st.lists(st.tuples(WORDS, st.sampled_from(["ms", "fp", "P3s", ""])), min_size=1, max_size=4)
ENTRIES = st.lists(st.builds(Entry, WORDS, st.sampled_from(["v", "nc"]), FORMS), max_size=8)


def bare(word):
    return word.replace("é", "e").replace("è", "e")


@given(ENTRIES, WORDS)
def test_it_answers_as_a_plain_table_before_and_after_saving(entries, other):
    table = [(text, lemma, kind, code) for lemma, kind, forms in entries for text, code in forms]
    built = Morphology.of((entry, 0) for entry in entries)
    for lexicon in built, Morphology.from_part(Part(built.to_arrays(), "lexicon")):
        for word in {other, *(row[0] for row in table)}:
            exact, loose = lexicon.forms(word), lexicon.unaccented_forms(word)
            assert sorted(f[:4] for f in exact) == sorted(r for r in table if r[0] == word)
            assert sorted(f[:4] for f in loose) == sorted(
                row for row in table if bare(row[0]) == bare(word)
            )
            for form in exact:
                own = [sorted(e.forms) for e in entries if e[:2] == (form.lemma, form.category)]
                assert sorted(lexicon.paradigm(form)) in own


def test_the_reading_of_lowest_rank_comes_first():
    follow, be = (Entry(lemma, "v", [("suis", "P1s")]) for lemma in ("suivre", "être"))
    for ranks, lemmas in ((1, 0), ["être", "suivre"]), ((0, 1), ["suivre", "être"]):
        lexicon = Morphology.of(zip([follow, be], ranks, strict=True))
        assert [form.lemma for form in lexicon.forms("suis")] == lemmas
