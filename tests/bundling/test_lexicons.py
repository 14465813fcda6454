from collections import Counter

from scripts.bundling.lexicons import plain_glosses, words_to_embed


def test_only_plain_glosses_of_content_words_are_kept_and_respelled():
    lines = [
        "couleur\tcolor\tnoun",
        "se lever\tget up\tverb",
        "gaver\tfeed someone\tverb",
        "ignorer\tnot know\tverb",
        "zut\tholy shit\tinterj",
        "défiler\tparade or march\tverb",
        "Weimar\tWeimar\tname",
        "malgré\tdespite\tprep",
        "bof\tmeh",
    ]
    kept = list(plain_glosses(lines, {"color": "colour"}))
    assert kept == ["couleur\tcolour\tnoun", "se lever\tget up\tverb"]


def test_glosses_common_lemmas_and_ambiguous_headwords_get_vectors():
    lexicon = [
        "voler\tfly\tverb",
        "voler\tsteal\tverb",
        "se lever\tget up\tverb",
        "ail\tgarlic\tnoun",
    ]
    words = words_to_embed(lexicon, Counter({"children": 50, "quarks": 1}))
    assert words == {"fly", "steal", "get", "up", "garlic", "voler", "child"}
