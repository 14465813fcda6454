"""Constraints, on options that are made by hand."""

import numpy as np
import pytest

from smt import Translator
from smt.base.records import dtype_of
from smt.search.constraints import Constraint, Rendering, rules_of, segment_ends, with_fallbacks
from smt.search.records import NOTHING, Option
from smt.search.rule_options import apply_rules, rows_of
from smt.text.corpus import Vocabulary
from tests.search.steps import check_against_formulas

ENGLISH = Vocabulary(["the", "quote", "quotes", "estimate", "red", "marie", "curie"])
# The models' options for three French words: the first position, the end, and the English.
OFFERED = [
    (0, 1, "the"),
    (0, 2, "the estimate"),
    (0, 2, "the quotes"),
    (1, 2, "estimate"),
    (1, 3, "quote"),
    (1, 3, "red quote"),
]


def constraint(position, mode, *englishes):
    return Constraint("term", (position,), tuple(Rendering((e,)) for e in englishes), mode)


def applied(*constraints):
    options = np.zeros(20, dtype_of(Option))
    for option, (start, end, english) in zip(options, OFFERED, strict=False):
        ids = ENGLISH.encode(english.split())
        option["start"], option["end"], option["size"] = start, end, end - start
        option["english"][: len(ids)], option["length"], option["fixed"] = ids, len(ids), NOTHING
    rows = rows_of(rules_of(constraints), ENGLISH)
    return options[: apply_rules(options, len(OFFERED), rows, np.zeros(3, bool))]


def englishes(*constraints):
    return [" ".join(ENGLISH.decode(o["english"][: o["length"]])) for o in applied(*constraints)]


@pytest.mark.parametrize(
    ("mode", "kept"),
    [
        ("offered", [english for _, _, english in OFFERED]),
        ("required", ["the", "the quotes", "quote", "red quote"]),
        ("only", ["the"]),
    ],
)
def test_each_mode_keeps_its_options_and_adds_every_english(mode, kept):
    assert englishes(constraint(1, mode, "quote", "quotes")) == [*kept, "quote", "quotes"]


def test_an_option_obeys_every_constraint_that_it_touches():
    both = constraint(1, "required", "quote"), constraint(2, "required", "red")
    assert englishes(*both) == ["the", "red quote", "quote", "red"]


def test_a_name_is_linked_word_for_word():
    name = Constraint("name", range(1, 3), (Rendering(("Marie", "Curie")),), "required")
    assert applied(name)[-1]["linked"][:2].tolist() == [0b01, 0b10]


@pytest.mark.parametrize("preset", ["paper", "best"])
def test_a_run_of_names_scores_as_the_formulas_say(toy_model, preset):
    pipeline = Translator(toy_model, preset=preset).pipeline
    (source,) = pipeline.analyze([(1, "Le chat voit Zorglub Quux Xyzzy dans la rue.")])
    assert [len(c.positions) for c in source.constraints if c.kind == "name"] == [3]
    check_against_formulas(pipeline.decoder, source, pipeline.weights)


def test_walls_end_segments_unless_they_cut_a_rule():
    term = Constraint("term", range(2, 4), (Rendering(("quote",)),), "only")
    walls = map(Constraint.wall, (0, 1, 3, 4))
    assert segment_ends([term, *walls], 6).tolist() == [1, 4, 4, 4, 6, 6]


def test_fallbacks_are_tried_singly_and_then_together():
    a, b = constraint(0, "only", "not"), constraint(2, "only", "never")
    given = [Constraint("negation", f.positions, mode="negated", fallback=f) for f in (a, b)]
    assert [each[2:] for each in with_fallbacks(given)] == [[], [a], [b], [a, b]]
