"""Results as Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from experiments.framework.blocks import (
    Block,
    Claim,
    DotPlot,
    Examples,
    Extension,
    Plot,
    Table,
    Text,
)
from experiments.framework.result import Result
from experiments.framework.summary import LEGEND, cautions, cells, summaries

TITLE = "Experiments"


def report(results: Sequence[Result]) -> str:
    sections = [(name, list(each)) for name, each in groupby(results, lambda r: r.section)]
    contents = (f"- {name}: {'; '.join(map(_link, members))}" for name, members in sections)
    paragraphs = [f"# {TITLE}", *_warnings(cautions(results)), "\n".join(contents), LEGEND]
    for summary in summaries(results):
        rows = [
            [_link(result), *map(_prose, cells(claim)), f"**{claim.verdict}**"]
            for result, claim in summary.claims
        ]
        grid = _grid(["Result", *summary.columns, "Verdict"], rows)
        paragraphs += [f"## {summary.title}", summary.tally, grid]
    for section, members in sections:
        paragraphs.append(f"## {section}")
        for result in members:
            paragraphs += _result(result, "###", f"{result.name}/")
    return "\n\n".join(paragraphs) + "\n"


def page(result: Result) -> str:
    """One result alone, to stand in its own folder."""
    return "\n\n".join(_result(result, "#", "")) + "\n"


def _warnings(texts: Iterable[str | None]) -> list[str]:
    return [f"> **{_prose(text)}**" for text in texts if text]


def _link(result: Result) -> str:
    return f"[{_escape(result.title)}](#{anchor(result.title)})"


def _result(result: Result, heading: str, folder: str) -> Iterator[str]:
    yield f"{heading} {_escape(result.title)}"
    yield from _warnings([result.warning])
    for block in result.shown[result.is_extension :]:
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
            yield f"**{block.verdict.capitalize()}:** {_prose(block.statement)}"
            yield "\n".join(f"- {label}: {_prose(text)}" for label, text in block.facts())
        case Extension():
            yield f"## Our extension: {_escape(block.title)}"


def _grid(columns: Sequence[str], rows: Iterable[Sequence[str]], right: Sequence[bool] = ()) -> str:
    rule = ["---:" if each else "---" for each in right or [False] * len(columns)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [columns, rule, *rows])


def _prose(text: str) -> str:
    pieces = re.split(r"(`[^`|]+`)", text)
    return "".join(piece if odd % 2 else _escape(piece) for odd, piece in enumerate(pieces))


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]|^[#+-]", r"\\\g<0>", text.replace("\n", " "))


def anchor(title: str) -> str:
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
