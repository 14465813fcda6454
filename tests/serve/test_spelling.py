"""A request's target, or else the server's option, chooses the spelling."""

LINE = "Mon voisin voit la maison."


def test_a_requests_region_wins_over_the_servers_spelling(start, toy_model):
    with start(toy_model, spelling="us") as client:
        for target, word in ("en", "neighbor "), ("en-GB", "neighbour "), ("en_US", "neighbor "):
            assert word in client.translate(LINE, target=target).json()["translatedText"]
        page = client.upload("a.html", f'<html lang="fr"><p>{LINE}', target="en-GB").json()
        text = client.get(page["translatedFileUrl"]).text
        assert 'lang="en-GB"' in text and "neighbour " in text
