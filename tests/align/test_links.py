"""Symmetrization, AER and the file formats."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt.align import Alignments, Gold, Links, draw_links, read_gold, read_links, write_links
from smt.base.errors import InputError, SmtError
from smt.store import Part
from smt.text.corpus import Corpus

link_sets = st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=10)
TEXT = Corpus.from_tokens([list("abc"), list("ab")])


def rows(links):
    return [links[s] for s in range(len(links))]


def symmetrized(forward, reverse, how):
    # The pair comes twice, to show that nothing is carried over from one to the next.
    candidates = Links.from_pairs([forward | reverse] * 2)
    marks = (np.array([x in side for x in candidates[0]] * 2, bool) for side in (forward, reverse))
    both = Alignments(candidates, *marks, np.ones(len(candidates.j), np.float32))
    first, second = rows(both.links(how))
    assert first == second
    return set(first)


@pytest.mark.parametrize(
    ("how", "added"),
    [
        ("intersection", set()),
        ("grow-diag", {(1, 1), (2, 1)}),
        ("grow-diag-final-and", {(1, 1), (2, 1), (7, 7)}),
        ("grow-diag-final", {(1, 1), (2, 1), (7, 7), (9, 0)}),
        ("union", {(1, 1), (2, 1), (7, 7), (9, 0), (0, 4)}),
    ],
)
def test_symmetrization_by_hand(how, added):
    shared = {(0, 0), (4, 4)}
    forward, reverse = shared | {(1, 1), (2, 1), (9, 0)}, shared | {(7, 7), (0, 4)}
    assert symmetrized(forward, reverse, how) == shared | added


@given(link_sets, link_sets)
def test_growing_stops_only_when_no_link_qualifies(forward, reverse):
    def free_words(link, links):
        return sum(all(link[side] != other[side] for other in links) for side in (0, 1))

    def touches(link, links):
        return any(max(abs(link[0] - j), abs(link[1] - i)) == 1 for j, i in links)

    grown, final_and, final = (
        symmetrized(forward, reverse, f"grow-diag{end}") for end in ("", "-final-and", "-final")
    )
    union = forward | reverse
    assert forward & reverse <= grown <= final_and & final <= final_and | final <= union
    assert all(touches(link, grown) for link in grown - (forward & reverse))
    assert not any(touches(link, grown) and free_words(link, grown) for link in union)
    assert all(free_words(link, final_and - {link}) == 2 for link in final_and - grown)
    assert all(free_words(link, final_and) < 2 and not free_words(link, final) for link in union)


@given(link_sets, link_sets.filter(len), link_sets)
def test_aer_is_nltks(found, sure, possible):
    from nltk.translate.metrics import alignment_error_rate

    gold = Gold(Links.from_pairs([sure]), Links.from_pairs([sure | possible]))
    expected = alignment_error_rate(sure, found, sure | possible)
    assert gold.score(Links.from_pairs([found])).aer == pytest.approx(100 * expected)


def test_both_gold_formats_by_hand(tmp_path):
    (tmp_path / "naacl").write_text("0001 1 1 S\n1\t3\t2 P 0.5\n\n1 0 3\n3 2 1\n3 2 1 P\n")
    (tmp_path / "pharaoh").write_text("1?2 0-0 1p2\n\n0-1\n \n\n")
    for name in ("naacl", "pharaoh"):
        gold = read_gold(tmp_path / name)
        assert rows(gold.sure) == [[(0, 0)], [], [(0, 1)]]
        assert rows(gold.possible) == [[(0, 0), (1, 2)], [], [(0, 1)]]
        found = Links.from_pairs([[(0, 0), (1, 2), (2, 2)], [(0, 0)], []])
        assert gold.score(found) == pytest.approx((100 * (1 - 3 / 5), 200 / 3, 50))


def test_gold_pairs_are_found_at_either_end():
    text = Corpus.from_tokens([list("abc"), ["a"], list("ab")])

    def gold(position):
        return Gold(*[Links.from_pairs([[(position, position)]])] * 2)

    assert gold(1).locate(text, text) == slice(2, 3)
    assert gold(2).locate(text, text) == slice(0, 1)
    assert gold(0).locate(text, text, 1) == slice(1, 2)
    with pytest.raises(SmtError, match="French word 4"):
        gold(3).locate(text, text)
    with pytest.raises(SmtError, match="the text has 3"):
        gold(0).locate(text, text, 3)


@given(st.lists(link_sets, max_size=4))
def test_pharaoh_round_trip(tmp_path, pairs):
    text = Corpus.from_tokens([list("abcdef")] * len(pairs))
    write_links(tmp_path / "links", Links.from_pairs(pairs))
    assert rows(read_links(tmp_path / "links", text, text)) == [sorted(pair) for pair in pairs]


def test_links_may_end_in_spare_blank_lines(tmp_path):
    (tmp_path / "links").write_text("0-0\n\n\n \n")
    assert rows(read_links(tmp_path / "links", TEXT, TEXT)) == [[(0, 0)], []]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0-0\n2-0\n", "line 2: the link 2-0 lies outside a pair of 2 French"),
        ("0-3\n\n", "line 1: the link 0-3"),
        ("0-0\n", "1 lines but the text has 2"),
        ("0-0\n0--1\n", "line 2: '0--1' is not a link"),
        ("65536-0\n\n", "line 1: a position is beyond"),
    ],
)
def test_imported_links_are_checked(tmp_path, content, message):
    (tmp_path / "links").write_text(content)
    with pytest.raises(InputError, match=message):
        read_links(tmp_path / "links", TEXT, TEXT)


PIECES = ["0", "1", "2", "70000", "9" * 30, "²", "-", "?", "p", " ", " ", "\n", "S", "P", ".", "é"]


@given(st.sampled_from(["", "1 1 1\n", "0-0 "]), st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_file_is_read_or_clearly_refused(tmp_path, start, pieces):
    (tmp_path / "links").write_bytes((start + "".join(pieces)).encode())
    for read in (lambda path: read_gold(path).possible, lambda path: read_links(path, TEXT, TEXT)):
        try:
            links = read(tmp_path / "links")
        except InputError:
            continue
        Links.from_part(Part(links.to_arrays()))


def test_a_negative_index_counts_from_the_end():
    links = Links.from_pairs([[(0, 1)], [(1, 0)]])
    assert (links[-1], links[-2]) == ([(1, 0)], [(0, 1)])
    assert TEXT.vocabulary.decode(TEXT[-1]) == list("ab")
    with pytest.raises(IndexError):
        links[-3]


@pytest.mark.parametrize(
    ("links", "message"), [([[(0, 0)]], "must match"), ([[], [(2, 0)]], "outside pair 2")]
)
def test_links_of_another_text_are_not_drawn(links, message):
    with pytest.raises(SmtError, match=message):
        draw_links(TEXT, TEXT, links, [1])
