"""The report as one HTML page that needs no other file."""

import base64
import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby
from pathlib import Path

from experiments.framework.blocks import Block, Claim, DotPlot, Examples, Plot, Table, Text
from experiments.framework.markdown import TITLE, anchor
from experiments.framework.result import Result
from experiments.framework.summary import LEGEND, Summary, cautions, cells, summaries

_STYLE = Path(__file__).with_name("report.css")


def report(results: Sequence[Result], out: Path) -> str:
    sections = [(name, list(each)) for name, each in groupby(results, lambda r: r.section)]
    lines = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{TITLE}</title><style>{_STYLE.read_text('utf-8')}</style></head><body>",
        f"<h1>{TITLE}</h1>",
        *_warnings(cautions(results)),
        "<ul>",
        *(f"<li>{escape(name)}: {'; '.join(map(_link, each))}</li>" for name, each in sections),
        f"</ul><p>{LEGEND}</p>",
        *(line for summary in summaries(results) for line in _overview(summary)),
    ]
    for section, members in sections:
        lines.append(f"<h2>{escape(section)}</h2>")
        for result in members:
            lines += _result(result, out / result.name)
    return "\n".join([*lines, "</body></html>\n"])


def _warnings(texts: Iterable[str | None]) -> list[str]:
    return [f'<p class="warning">{_prose(text)}</p>' for text in texts if text]


def _overview(summary: Summary) -> Iterator[str]:
    yield f"<h2>{escape(summary.title)}</h2><p>{summary.tally}</p>"
    yield '<div class="wide"><table class="overview">'
    yield _row("th", [*summary.columns, "Verdict"])
    for link, members in groupby(summary.claims, lambda each: _link(each[0])):
        yield f'<tr><th colspan="5">{link}</th></tr>'
        for _, claim in members:
            verdict = f'<b class="{_style(claim)}">{claim.verdict}</b>'
            yield _row("td", [*map(_prose, cells(claim)), verdict])
    yield "</table></div>"


def _style(claim: Claim) -> str:
    return claim.verdict.replace(" ", "-")


def _id(result: Result) -> str:
    return escape(f"{result.name}-{anchor(result.title)}" if result.is_extension else result.name)


def _link(result: Result) -> str:
    return f'<a href="#{_id(result)}">{escape(result.title)}</a>'


def _result(result: Result, folder: Path) -> Iterator[str]:
    yield f'<h3 id="{_id(result)}">{escape(result.title)}</h3>'
    yield from _warnings([result.warning])
    for block in result.shown:
        yield from _block(block, folder)
    facts = _labelled((label, _prose(text)) for label, text in result.facts())
    yield f"<details><summary>Sources and record</summary>{facts}</details>"


def _block(block: Block, folder: Path) -> Iterator[str]:
    match block:
        case Text():
            yield f"<p>{_prose(block.text)}</p>"
        case Table():
            yield f"<figure><figcaption>{_prose(block.caption)}</figcaption>"
            yield '<div class="wide"><table>'
            right = block.numeric()
            yield _row("th", list(map(escape, block.columns)), right)
            yield from (_row("td", list(map(escape, row)), right) for row in block.shown())
            yield "</table></div></figure>"
        case Plot() | DotPlot():
            svg = base64.b64encode((folder / f"{block.name}.svg").read_bytes()).decode()
            yield f"<figure><figcaption>{_prose(block.caption)}</figcaption>"
            yield f'<img alt="{escape(block.caption)}" src="data:image/svg+xml;base64,{svg}">'
            yield "</figure>"
        case Examples():
            yield f"<figure><figcaption>{_prose(block.caption)}</figcaption><ol>"
            for item in block.items:
                if isinstance(item, str):
                    yield f"<li>{escape(item)}</li>"
                else:
                    yield f"<li>{_labelled((k, escape(v)) for k, v in item.items())}</li>"
            yield "</ol></figure>" if block.items else "</ol>None.</figure>"
        case Claim():
            yield f'<div class="claim {_style(block)}">'
            yield f"<p><b>{block.verdict.capitalize()}:</b> {_prose(block.statement)}</p>"
            yield _labelled((label, _prose(text)) for label, text in block.facts())
            yield "</div>"


def _row(tag: str, cells: Sequence[str], right: Sequence[bool] = ()) -> str:
    styles = [' class="number"' if each else "" for each in right or [False] * len(cells)]
    pairs = zip(styles, cells, strict=True)
    return f"<tr>{''.join(f'<{tag}{style}>{cell}</{tag}>' for style, cell in pairs)}</tr>"


def _labelled(lines: Iterable[tuple[str, str]]) -> str:
    return (
        f"<dl>{''.join(f'<dt>{escape(label)}</dt><dd>{html}</dd>' for label, html in lines)}</dl>"
    )


def _prose(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))
