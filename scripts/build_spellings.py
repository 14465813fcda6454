"""Derive smt/languages/english/spellings.tsv from VarCon: python scripts/build_spellings.py FILE

FILE is varcon/varcon.txt of github.com/en-wl/wordlist, at commit 1605448f6522.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

TABLE = Path(__file__).parent.parent / "smt/languages/english/spellings.tsv"
MAX_LEVEL = 60  # VarCon's level for the words of an ordinary spelling checker
# British spellings that hold for one sense only, and the French lemmas or tag that show that sense.
SENSES = {
    "metre metres": "mètre m",
    "cheque cheques": "chèque",
    "tyre tyres": "pneu pneumatique",
    "storey storeys": "étage",
    "kerb kerbs": "trottoir bordure",
    "programme programmes licence licences": "NOUN",
    "practise practises analyses": "VERB",
}
# Words that both countries write, or whose variant is another word rather than another spelling.
LEFT_ALONE = re.compile(
    r"amongst|amidst|[ie]nquir.*|learned|chiles?|moms?|mums?|maths?|(back|on|after)wards?"
    r"|depend[ae]nts?|whiske?y|marshall|c(ae|e)sars?|draughts?|louvres?|macintosh|fl[iy]ers?"
    r"|dikes?|dykes?|manila|naught|nought|performatives?|inflections?|among|amid|unbeknownst"
)
# VarCon has checked only some entries. Of the rest, those that differ in a usual way are kept.
USUAL = re.compile(r".{3,}([iy][sz](e|ing|a)|our|[bt]re|ll(ed|ing|er)).*|(?=.{8}).*[ao]e.{3,}")
MISSING = "# paycheck (level 35)\nA: paycheck / B: paycheque\nA: paychecks / B: paycheques\n"
Row = tuple[str, str, str]  # American, British, Canadian


def lines(text: str) -> Iterator[tuple[Row, dict[str, set[str]]]]:
    """Each line's preferred spellings, and the tags of all its words."""
    level, is_checked = 0, False
    for line in text.splitlines():
        if cluster := re.match(r"# .*\(level (\d+)\)", line):
            level, is_checked = int(cluster[1]), "<verified>" in line
        entries, _, usage = line.partition("#")[0].partition(" | ")
        if not entries.strip() or level > MAX_LEVEL or "(-)" in usage:
            continue
        tags: dict[str, set[str]] = defaultdict(set)
        for entry in entries.strip().split(" / "):
            own, word = entry.split(": ")
            tags[word].update(own.split())
        first = {tag: word for word in reversed(tags) for tag in tags[word]}
        is_sure = is_checked or level <= 50 or USUAL.fullmatch(first.get("B", ""))
        if is_sure and {"A", "B"} <= first.keys() and re.fullmatch("[a-z]+", "".join(tags)):
            yield (first["A"], first["B"], first.get("C") or first.get("Z") or first["B"]), tags


def table(text: str) -> Iterator[tuple[str, ...]]:
    """A word, its three spellings, and any sense that they are for.

    A word of several senses keeps its spelling wherever one of them has it.
    """
    rows: dict[str, list[Row]] = defaultdict(list)
    for row, tags in lines(text):
        for word in tags:
            rows[word].append(row)
    senses = {word: sense for words, sense in SENSES.items() for word in words.split()}
    for word, own in sorted(rows.items()):
        usual = tuple(word if word in each else each[0] for each in zip(*own, strict=True))
        special = next((row for row in own if row[1] in senses and len(set(row)) > 1), usual)
        if special != usual:
            yield word, *special, senses[special[1]]
        if set(usual) != {word} and not LEFT_ALONE.fullmatch(word):
            yield word, *usual, ""


if __name__ == "__main__":
    found = table(Path(sys.argv[1]).read_text("latin-1") + MISSING)
    # A dash stands for the word itself.
    short = ([word, *("-" if each == word else each for each in rest)] for word, *rest in found)
    TABLE.write_text("".join("\t".join(row).rstrip() + "\n" for row in short), "utf-8")
