"""A small made-up parallel corpus with reordering, negation, NOUN de NOUN and an ambiguous "in"."""

import random

SUBJECTS = [
    ("le ministre", "the minister"),
    ("le député", "the member"),
    ("la ville", "the city"),
    ("Marie", "Marie"),
    ("le chat", "the cat"),
    ("mon voisin", "my neighbour"),
]
VERBS = [
    ("voit", "sees", "see"),
    ("aime", "likes", "like"),
    ("cherche", "looks for", "look for"),
    ("refuse", "refuses", "refuse"),
    ("refuse", "rejects", "reject"),
]
OBJECTS = [
    ("la maison", "the house"),
    ("la maison bleue", "the blue house"),
    ("la voiture rouge", "the red car"),
    ("la voiture", "the car"),
    ("le projet de loi", "the bill"),
    ("le taux d'intérêt", "the interest rate"),
    ("le bureau de poste", "the post office"),
    ("le pays d'origine", "the country of origin"),
    ("le taux", "the rate"),
    ("le bureau", "the office"),
    ("le pays", "the country"),
    ("2 livres", "2 books"),
]
PLACES = [
    ("", ""),
    (" à Paris", " in Paris"),
    (" en France", " in France"),
    (" dans la rue", " in the street"),
    (" dans le jardin", " in the garden"),
    (" aujourd'hui", " today"),
]


def toy_pairs(n, seed=0):
    """The French lines and the English lines."""
    chance = random.Random(seed)
    pairs = [_sentence(chance) for _ in range(n)]
    return [f for f, _ in pairs], [e for _, e in pairs]


def contents(folder):
    """The bytes of each file, to compare models by."""
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def _sentence(chance):
    f, e = _clause(chance)
    if chance.random() < 0.3:
        more_f, more_e = _clause(chance)
        f, e = f"{f}, mais {more_f}", f"{e}, but {more_e}"
    return f"{f[0].upper()}{f[1:]}.", f"{e[0].upper()}{e[1:]}."


def _clause(chance):
    subject, verb, thing, place = map(chance.choice, (SUBJECTS, VERBS, OBJECTS, PLACES))
    f, e = verb[:2]
    if chance.random() < 0.25:
        f, e = f"n'{f} pas" if f[0] == "a" else f"ne {f} pas", f"does not {verb[2]}"
    return f"{subject[0]} {f} {thing[0]}{place[0]}", f"{subject[1]} {e} {thing[1]}{place[1]}"
