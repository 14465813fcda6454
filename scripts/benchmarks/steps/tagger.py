"""Tagging the tokens of a slice of the French side, on one thread. It has no peer."""

from smt.french import Tagger
from smt.text import Corpus
from smt.text.lines import read_lines, write_lines

from ..bench import Bench
from ..measure import Figures, call, timed
from ..report import Result


def measure(bench: Bench) -> Result:
    folder = bench.folder("tagger")
    write_lines(folder / "input", bench.training("fr", bench.slice))
    return Result({"smt": call(tag, folder)}, [])


def tag() -> Figures:
    tagger, french = Tagger.load(), Corpus.from_lines(read_lines("input"), "fr")
    tagger.tag(french.select(slice(10)).compact())  # compiles the kernels
    with timed() as cost:
        tagger.tag(french)
    return cost | {"Tokens": len(french.ids), "speed": len(french.ids) / cost["cpu"]}
