import pytest

from experiments.audit import audit

FRENCH = "Elle ne verra que 3 amis (à Tours) à 21 h 05, sans ses 1 200,50 €."
REFERENCE = "She will not see more than 3 friends (in Tours) at 21:05, without her €1,200.50."


@pytest.mark.parametrize(
    ("english", "expected"),
    [
        ("She will only see three friends (in Tours) at 9:05 p.m., without her €1,200.50.", []),
        (
            "She will see 3 friends (in tricks at 9 p.m., without her €1,200.",
            ["5", "1200.5", "tours", "negation", ")"],
        ),
    ],
)
def test_only_real_losses_count(english, expected):
    results = audit([FRENCH], [REFERENCE], [english]).values()
    assert [total for total, _ in results] == [4, 1, 2, 2]
    assert [fact for _, lost in results for _, fact in lost] == expected
