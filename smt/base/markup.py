"""HTML for a page or a notebook's cell. It needs no script or other file, and suits any theme."""

from collections.abc import Collection, Iterable, Sequence
from html import escape

# A cell's style reaches the whole notebook, so every rule is under .smt. Text takes the colour
# around it, or a mixture with that, and fills are translucent.
_STYLE = """
.smt { font: 14px/1.4 system-ui, sans-serif; overflow-wrap: anywhere; max-width: 100%;
  --faint: color-mix(in srgb, currentColor 68%, transparent); --rule: #8885; --fill: #4a90e22e;
  --blue: color-mix(in srgb, currentColor 25%, #2b7de0);
  --red: color-mix(in srgb, currentColor 25%, #e8431a);
  --amber: color-mix(in srgb, currentColor 35%, #c77700) }
.smt p { margin: .2em 0 } .smt .faint, .smt summary { color: var(--faint) }
.smt h2 { font-size: 1em; font-weight: normal; margin: .8em 0 .2em; color: var(--faint) }
.smt summary { cursor: pointer; display: list-item }
.smt .scroll { overflow-x: auto; margin: .4em 0 }
.smt div.scroll table { border-collapse: collapse; table-layout: auto; margin: 0; color: inherit;
  font-size: inherit; overflow-wrap: normal }
.smt div.scroll table tbody tr, .smt div.scroll table thead { background: none; border: 0 }
.smt table.rows :is(th, td) { text-align: left; vertical-align: top; padding: 1px 16px 1px 0;
  border-top: 1px solid var(--rule) }
.smt table.rows td:first-child:empty, .smt table.rows td:first-child:empty ~ td { border: 0 }
.smt table.rows .number { text-align: right; font-variant-numeric: tabular-nums }
.smt .beside { display: flex; flex-wrap: wrap; gap: 0 2em; align-items: flex-start }
.smt svg { max-width: none } .smt svg text { fill: currentColor }
"""
FOOT = "</div></html>\n"


class Html(str):
    """Markup, which is not escaped again."""


def head(title: str, style: str) -> str:
    """What a page begins with. FOOT ends it."""
    return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{escape(title)}</title>
<style>body {{ margin: 1em 2em }} h1 {{ font-size: 1.4em; margin: 0 }}{_STYLE}{style}</style>
<div class="smt"><h1>{escape(title)}</h1>
"""


def cell(parts: Iterable[str], style: str = "") -> str:
    """For `_repr_html_`. Jupyter would read what lies between two $ as TeX, unless told not to."""
    opening = f'<style>{_STYLE}{style}</style><div class="smt tex2jax_ignore mathjax_ignore">'
    return "\n".join([opening, *parts, "</div>"])


def tag(name: str, *content: str, kind: str = "") -> Html:
    """An element of class `kind`. Whatever is not Html already is text."""
    inner = "".join(each if isinstance(each, Html) else escape(each) for each in content)
    attribute = f' class="{kind}"' if kind else ""
    return Html(f"<{name}{attribute}>{inner}</{name}>")


def table(names: Sequence[str], rows: Iterable[Sequence[str]], numeric: Collection[int]) -> Html:
    def row(name: str, cells: Sequence[str]) -> Html:
        return tag(
            "tr", *(tag(name, c, kind="number" * (n in numeric)) for n, c in enumerate(cells))
        )

    body = tag("tbody", *(row("td", cells) for cells in rows))
    return tag(
        "div", tag("table", tag("thead", row("th", names)), body, kind="rows"), kind="scroll"
    )


def details(summary: str, *content: str) -> Html:
    return tag("details", tag("summary", summary), *content)
