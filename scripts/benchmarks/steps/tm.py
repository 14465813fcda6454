"""A translation memory of the last 100,000 training pairs: opening, looking up and learning."""

import time
from statistics import mean
from xml.sax.saxutils import escape

from smt.text.language import FR_EN
from smt.translate.memory.index import Memory

from ..bench import Bench
from ..report import Finding, Result

UNIT = '<tu><tuv xml:lang="fr"><seg>{}</seg></tuv><tuv xml:lang="en"><seg>{}</seg></tuv></tu>\n'


def measure(bench: Bench) -> Result:
    path = bench.folder("tm") / "memory.tmx"
    sides = (map(escape, bench.training(language, bench.slice)) for language in FR_EN)
    path.write_text(f"<tmx><body>\n{''.join(map(UNIT.format, *sides))}</body></tmx>\n", "utf-8")
    start = time.process_time()
    memory = Memory((), path, FR_EN)
    opening, look_ups, additions = time.process_time() - start, [], []
    pairs = list(zip(bench.held_out("test.fr"), bench.held_out("test.en"), strict=True))
    for french, _ in pairs:
        start = time.process_time()
        memory.match(french)
        look_ups.append(time.process_time() - start)
    for pair in pairs[:10]:
        start = time.perf_counter()  # the wait for the disk counts
        memory.learn(*pair)
        additions.append(time.perf_counter() - start)
    findings = [
        Finding("Opening, CPU s", opening),
        Finding("A look-up, mean CPU ms", 1000 * mean(look_ups), at_most=10),
        Finding("A look-up, most CPU ms", 1000 * max(look_ups)),
        Finding("Learning a pair, s", mean(additions), at_most=0.2),
    ]
    return Result({}, findings)
