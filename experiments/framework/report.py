"""The files of an output folder: a folder for each result, and the report on them all."""

import json
from pathlib import Path
from typing import Any

from experiments.framework import blocks, markdown, webpage
from experiments.framework.blocks import DotPlot, Plot, Table
from experiments.framework.files import drafted
from experiments.framework.result import FILE, Result, in_order, results_in
from smt import SmtError
from smt.evaluate import latex_table


def write_result(result: Result, out: Path) -> None:
    """Write `out/NAME`, whole or not at all."""
    # Through JSON first, so that what is drawn now is what a later report will read.
    text = _json(result.to_json())
    result = Result.from_json(json.loads(text))
    files = [(FILE, text.encode()), ("README.md", markdown.page(result).encode())]
    for block in result.blocks:
        if isinstance(block, Table):
            table = {**blocks.plain(block), "scale": result.record.scale}
            files.append((f"{block.name}.json", _json(table).encode()))
            tex = latex(block, result.warning, f"tab:{result.name}:{block.name}")
            files.append((f"{block.name}.tex", tex.encode()))
        elif isinstance(block, Plot | DotPlot):
            from experiments.framework.plots import draw

            files.append((f"{block.name}.svg", draw(block, result.warning)))
    with drafted(out / result.name) as draft:
        draft.mkdir()
        for name, content in files:
            if (draft / name).exists():
                raise ValueError(f"{result.name} would write {name} twice; rename a table or plot")
            (draft / name).write_bytes(content)


def latex(block: Table, warning: str | None, label: str) -> str:
    caption = f"{block.caption} {warning}" if warning else block.caption
    numeric = [n for n, is_numeric in enumerate(block.numeric()) if is_numeric]
    return latex_table(block.columns, block.shown(), numeric, caption, label)


def write_report(out: Path) -> None:
    """Assemble the report from every result in `out`, whichever run made it."""
    results = in_order(results_in(out))
    pages = {"report.md": markdown.report(results), "report.html": webpage.report(results, out)}
    for name, text in pages.items():
        with drafted(out / name) as draft:
            draft.write_bytes(text.encode())


def rebuild(out: Path) -> None:
    """Write every page, table and plot in `out` again from its stored result, running nothing."""
    results = results_in(out)
    if not results:
        raise SmtError(f"{out} holds no results; run an experiment first, or check the path")
    for result in results:
        write_result(result, out)
    write_report(out)


def _json(value: Any) -> str:
    return json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False) + "\n"
