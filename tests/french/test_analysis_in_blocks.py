from smt.base.parallel import workers
from smt.french import Tagger, analysis
from smt.store.checkpoints import checksum
from smt.text.corpus import Corpus


def test_blocks_on_several_workers_give_the_same_corpus(monkeypatch):
    lines = ["Ils ne la répareront pas.", "", "Le train part-il ?", "La maison bleue.", ""] * 3
    steps, tagger = analysis.Analysis.of(analysis.BUILT_IN), Tagger.load()
    whole = steps.apply(tagger, corpus := Corpus.from_lines(lines, "fr"))
    monkeypatch.setattr(analysis, "_BLOCK", 7)
    with workers(2):
        assert checksum(steps.apply(tagger, corpus).to_arrays()) == checksum(whole.to_arrays())
    assert len(whole.readings) == len(lines)
