import pickle

from hypothesis import given, strategies as st

from smt.store import Part
from smt.text import Vocabulary

WORDS = st.text("abé <s>", max_size=5)


@given(st.lists(WORDS, unique=True), st.lists(WORDS | st.sampled_from(["a\nb", "\ud800"])))
def test_a_stored_vocabulary_answers_as_a_new_one_does(words, others):
    new = Vocabulary(words)
    stored = Vocabulary.from_part(Part(new.to_arrays()))
    stored._searches = 8  # then it turns to its dict
    asked = [*others[:4], *words, *others]
    assert stored.encode(asked).tolist() == new.encode(asked).tolist()
    assert (len(stored), pickle.loads(pickle.dumps(stored)).words) == (len(new), new.words)
