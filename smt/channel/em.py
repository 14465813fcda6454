"""Estimate t, n and d by EM, as Berger et al. (1996) do: Model 3 first, and then Model 4.

The first tables are counted from the corpus's Viterbi alignment. Each E-step climbs on from the
last one's peaks (`smt.align.fertility`), among the links that an HMM with the same t finds likely.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from smt.align import fertility, hmm
from smt.align.aligner import BATCH_CELLS
from smt.align.em import Direction
from smt.align.fertility import FertilityModel
from smt.align.grid import Emissions, Grid, batches
from smt.align.links import NULL, AlignedCorpus
from smt.align.model4 import Counts, count_events, estimate_tables
from smt.align.model4_tables import Model4Tables
from smt.align.pairs import index_cells
from smt.base import parallel, progress
from smt.base.arrays import Doubles, Floats, Ints, Longs, row_of_each, take_rows
from smt.base.kernel import kernel
from smt.channel.cept_training import collect_cepts
from smt.channel.cepts import Cepts
from smt.channel.lexicon import LEAST_COUNT, NULL_WORD, Lexicon, translation_probabilities
from smt.channel.lexicon_training import viterbi_lexicon

PASSES = ("model3", "model4")
PLAUSIBLE = 0.01  # the least posterior under the HMM of a link that the climb tries


def train_tables(
    aligned: AlignedCorpus, passes: Sequence[str]
) -> tuple[Lexicon, Model4Tables, Cepts]:
    """Count in the Viterbi alignment, and then make these passes of EM."""
    french, english = aligned.french, aligned.english
    classes = aligned.french_classes, aligned.english_classes
    sizes = len(french.vocabulary), len(english.vocabulary)
    lexicon = viterbi_lexicon(aligned)
    counts = count_events(Grid.of(french, english), aligned.a, *classes)
    work = batches(french, english, aligned.linked_pairs(), BATCH_CELLS) if passes else []
    jumps = Direction.untrained(*sizes).jumps
    for name in passes:
        model = FertilityModel.from_counts(counts, *classes)
        shared = aligned, lexicon, model, name == "model4", jumps
        a, pairs, counts = np.full_like(aligned.a, NULL), csr_array(sizes), Counts.zeros(*classes)
        results = parallel.run(_expect, work, *shared, wave=4)
        for tokens, peaks, more_pairs, more in progress.track(results, name, len(work)):
            a[tokens], pairs = peaks, pairs + more_pairs
            counts = Counts(*map(np.add, counts, more))
        kept = pairs.data >= LEAST_COUNT
        f, e = row_of_each(pairs.indptr)[kept], pairs.indices[kept]
        aligned, lexicon = replace(aligned, a=a), Lexicon.of(f, e, pairs.data[kept], *sizes)
    return lexicon, estimate_tables(counts), collect_cepts(aligned)


def _expect(
    batch: Longs,
    aligned: AlignedCorpus,
    lexicon: Lexicon,
    model: FertilityModel,
    is_model4: bool,
    jumps: Floats,
) -> tuple[Longs, Ints, csr_array, Counts]:
    """A batch's French tokens, their peaks, c(f,e) and the other counts."""
    grid = Grid.of(aligned.french.select(batch), aligned.english.select(batch))
    tokens, _ = take_rows(aligned.french.offsets, batch)
    sizes = len(model.f_classes), len(model.e_classes)
    cells, pairs = index_cells(grid, *sizes)
    f, from_null = pairs.f, lexicon.translations(NULL_WORD).astype(np.float32)
    emissions = Emissions(cells, _t(lexicon, f, pairs.e), from_null)
    guide, _ = hmm.expect(grid, emissions, jumps, count=False)
    counts = Counts.zeros(model.f_classes, model.e_classes)
    found, peaks = fertility.expect(
        grid, emissions, model, is_model4, aligned.a[tokens], guide.links, counts, PLAUSIBLE
    )
    c: Doubles = np.append(np.bincount(cells, found.links, len(f)), found.null)
    f, e = np.append(f, grid.f), np.append(pairs.e, np.full_like(grid.f, NULL_WORD))
    kept = c > 1e-6
    return tokens, peaks, csr_array((c[kept], (f[kept], e[kept])), sizes), counts


@kernel
def _t(lexicon: Lexicon, f: Ints, e: Ints) -> Floats:
    t = np.empty(len(f), np.float32)
    for k in range(len(f)):
        t[k] = translation_probabilities(lexicon, f[k], e[k])[0]
    return t
