"""Results as Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from experiments.framework.blocks import Block, Claim, DotPlot, Examples, Plot, Table, Text
from experiments.framework.result import Result

TITLE = "Experiments"


def report(results: Sequence[Result]) -> str:
    paragraphs = [f"# {TITLE}", *_warnings(results), summary(results)]
    paragraphs.append(_grid(["Result", "Claim", "Published", "Ours", "Held"], _overview(results)))
    for section, members in groupby(results, lambda result: result.section):
        paragraphs.append(f"## {section}")
        for result in members:
            paragraphs += _result(result, "###", f"{result.name}/")
    return "\n\n".join(paragraphs) + "\n"


def page(result: Result) -> str:
    """One result alone, to stand in its own folder."""
    return "\n\n".join(_result(result, "#", "")) + "\n"


def summary(results: Sequence[Result]) -> str:
    held = [claim.held for result in results for claim in result.claims]
    return f"Results: {len(results)}. Claims tested: {len(held)}. Claims that held: {sum(held)}."


def _warnings(results: Iterable[Result]) -> list[str]:
    return [f"> **{each}**" for each in sorted({r.warning for r in results if r.warning})]


def _overview(results: Iterable[Result]) -> Iterator[list[str]]:
    for result in results:
        link = f"[{_escape(result.title)}](#{_anchor(result.title)})"
        if not result.claims:
            yield [link, "", "", "", ""]
        for number, claim in enumerate(result.claims):
            cells = map(_prose, [claim.statement, claim.paper, claim.ours])
            yield ["" if number else link, *cells, "yes" if claim.held else "**no**"]


def _result(result: Result, heading: str, folder: str) -> Iterator[str]:
    yield f"{heading} {_escape(result.title)}"
    yield from _warnings([result])
    for block in result.blocks:
        yield from _block(block, folder)
    facts = "\n".join(f"- {label}: {_prose(text)}" for label, text in result.facts())
    yield f"<details><summary>Sources and record</summary>\n\n{facts}\n\n</details>"


def _block(block: Block, folder: str) -> Iterator[str]:
    match block:
        case Text():
            yield _prose(block.text)
        case Table():
            file = f"{folder}{block.name}"
            yield f"{_prose(block.caption)} ([JSON]({file}.json), [LaTeX]({file}.tex))"
            rows = [list(map(_escape, row)) for row in block.shown()]
            yield _grid(list(map(_escape, block.columns)), rows, block.numeric())
        case Plot() | DotPlot():
            yield _prose(block.caption)
            yield f"![{_escape(block.caption)}]({folder}{block.name}.svg)"
        case Examples():
            yield _prose(block.caption)
            items = [
                _escape(item)
                if isinstance(item, str)
                else "<br>".join(f"*{_escape(k)}:* {_escape(v)}" for k, v in item.items())
                for item in block.items
            ]
            yield "\n".join(f"{number}. {item}" for number, item in enumerate(items, 1)) or "None."
        case Claim():
            yield f"**{'Held' if block.held else 'Did not hold'}:** {_prose(block.statement)}"
            lines = {"Published": block.paper, "Ours": block.ours, "Differences": block.differences}
            yield "\n".join(f"- {label}: {_prose(text)}" for label, text in lines.items() if text)


def _grid(columns: Sequence[str], rows: Iterable[Sequence[str]], right: Sequence[bool] = ()) -> str:
    rule = ["---:" if each else "---" for each in right or [False] * len(columns)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [columns, rule, *rows])


def _prose(text: str) -> str:
    pieces = re.split(r"(`[^`|]+`)", text)
    return "".join(piece if odd % 2 else _escape(piece) for odd, piece in enumerate(pieces))


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]|^[#+-]", r"\\\g<0>", text.replace("\n", " "))


def _anchor(title: str) -> str:
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
