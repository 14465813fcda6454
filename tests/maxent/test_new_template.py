import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from smt.align import AlignedCorpus, Links
from smt.text.corpus import Corpus

PAGE = Path(__file__).parents[2] / "docs/experiments.md"


def test_the_manuals_template_helps_where_no_number_is_seen_twice():
    code = re.search("```python\n(.*?)```", PAGE.read_text("utf-8"), re.S)[1]
    assert len(code.splitlines()) < 30
    things = [str(1900 + n) if n % 2 else "x" * (n + 1) for n in range(100)]
    english = Corpus.from_tokens([["in", thing] for thing in things])
    french = Corpus.from_tokens([["en" if thing.isdigit() else "dans", thing] for thing in things])
    links = Links.from_pairs([[(0, 0), (1, 1)]] * 100)
    classes = np.zeros(len(french.vocabulary), np.int32)
    aligned = AlignedCorpus(french, english, links.i.astype(np.int32), links, classes, classes)
    script = {}
    exec(code, script)
    (table,) = script["run"](SimpleNamespace(aligned=lambda: aligned))
    (_, old, _), (_, new, accuracy) = table.rows
    assert old < -0.69 < -0.1 < new
    assert accuracy == 1
