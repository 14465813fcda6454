import pytest

from smt.casing import Capitalizer, UnigramCapitalizer

NEWS = [
    "The White House said that the plan would help the nation.",
    "A white car was parked by the house in Ottawa.",
    "Mr. McDonald told NATO that he would go to New York.",
    "We hope that the new plan is better than the old one.",
    "She sold her house and bought a white iPhone in New York.",
    "They told us that the U.S. would stay in NATO.",
    'He said, "The nation needs a new plan."',
    "The plan came from the White House on Monday.",
    "I think that Mr. McDonald has a new car and an iPhone.",
    "On Monday the nation heard from the U.S. and from Ottawa.",
]


@pytest.fixture(scope="session")
def news():
    return NEWS * 5


@pytest.fixture(scope="session")
def speeches():
    """Another house style, and a name that the news spells otherwise."""
    return [
        "Our Nation needs a plan.",
        "We hope that the Nation is strong.",
        "I told the Nation that Mr. MCDonald would help.",
        "They said that eBay is good for the Nation.",
    ] * 8


@pytest.fixture(scope="session")
def model(news):
    return Capitalizer.train(news)


@pytest.fixture(scope="session")
def unigram(news):
    return UnigramCapitalizer.train(news)
