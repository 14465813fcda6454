"""Where a workbook repeats its cells' texts: in formulas, filters, lists, pivot tables and charts.

Excel matches these with the cells, ignoring case, so each must get the same English as its cells.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

from smt.documents.trees import Element, name_of
from smt.text.segment import Segment, merged, text_of

_FORMULA_TAGS = "f formula formula1 formula2 definedName calculatedColumnFormula totalsRowFormula"
_FORMULAS = [f"{{*}}{name}" for name in _FORMULA_TAGS.split()]
_PROMPTS = "promptTitle", "prompt", "errorTitle", "error"
_ATTRIBUTES = {
    **dict.fromkeys(["filter", "customFilter"], ("val",)),
    **dict.fromkeys(["cacheField", "pivotField", "dataField"], ("name",)),
    "s": ("v",),  # an item in a pivot table's cache
    "item": ("n",),
    "pivotTableDefinition": ("rowHeaderCaption", "colHeaderCaption", "grandTotalCaption"),
    "slicerCacheDefinition": ("sourceName",),
    "slicer": ("caption",),
    "cfRule": ("text",),
    "hyperlink": ("display",),
    "dataValidation": _PROMPTS,
}
_STRING = r'"((?:[^"]|"")*+)"'
_STRING_OR_COLUMN = re.compile(_STRING + r"|\[(@?)((?:[^\[\]']|'.)++)\]", re.DOTALL)
_STRING_OR_FIELD = re.compile(_STRING + r"|'((?:[^']|'')++)'|([^\W\d][\w.]*+)(?!\()")
_CRITERION = re.compile(r"(<>|=|)(\*?)(.*?)(\*?)", re.DOTALL)  # as in COUNTIF(A:A,"<>*Oui*")
_LOOKUP = re.compile(r"(?:LOOKUP|MATCH|[A-Z]IFS?|UNIQUE|FILTER)\(")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile(r"[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_LONGEST_STRING = 255  # characters of a string in a formula: Excel repairs a file with more


class References:
    """Call `see` on each part, `settle` once the cells are translated, and then `rewrite`."""

    def __init__(self) -> None:
        self.columns: dict[Hashable, dict[Segment, None]] = defaultdict(dict)  # ordered sets
        self.labels: dict[str, None] = {}  # choices and prompts, which may be in no cell
        self.stale: list[str] = []  # references that could not follow their cells
        self._fields: dict[Hashable, list[str]] = defaultdict(list)  # each a list of unique texts
        self._strings: set[str] = set()  # in formulas
        self._names: set[str] = set()  # of sheets, ranges and tables
        self._has_lookup = self._has_indirect = False
        self._english: dict[str, str | None] = {}  # None if some cells with that text stay French
        self._headings: dict[str, str] = {}
        self._tables: dict[str, list[str]] = defaultdict(list)  # that have each French heading

    def see(self, root: Element) -> None:
        for formula in root.iter(*_FORMULAS):
            text = formula.text or ""
            self._has_lookup |= bool(_LOOKUP.search(text))
            self._has_indirect |= "INDIRECT(" in text
            self._strings.update(s.replace('""', '"').casefold() for s in re.findall(_STRING, text))
            self.labels |= dict.fromkeys(_choices(formula))
        for rule in root.iter("{*}dataValidation"):
            self.labels |= dict.fromkeys(decoded(rule.get(name, "")) for name in _PROMPTS)
        for each in root.iter("{*}sheet", "{*}definedName", "{*}table"):
            self._names.add(each.get("name", "").casefold())
        for column in root.iter("{*}tableColumn"):
            heading = decoded(column.get("name", "")).casefold()
            self._tables[heading].append(root.get("displayName", ""))
        for field in root.iter("{*}cacheField", "{*}dataField"):
            self._fields["names"].append(decoded(field.get("name", "")))
            if name_of(field) == "dataField":  # such as "Somme de Prix"
                self.labels[self._fields["names"][-1]] = None
            self._fields[field] = [decoded(item.get("v", "")) for item in field.iter("{*}s")]

    def settle(self, segments: list[Segment], tables: list[list[Segment]]) -> None:
        """Fix the English of each text. `tables` has each table's headings."""
        alike = defaultdict[str, list[Segment]](list)
        for segment in segments:
            alike[french := _french(segment)].append(segment)
            names = {french, french.replace(" ", "_")}
            if self._has_indirect and names & self._names and segment.translation is not None:
                segment.keep_source("INDIRECT may read it as the name of a sheet or a range")
        groups: list[Iterable[Segment]] = [*tables]
        for texts in self._fields.values():
            groups.append([alike.get(text.casefold(), [Segment([text], 0)])[0] for text in texts])
        if self._has_lookup or not self._strings.isdisjoint(alike):
            groups += self.columns.values()
        _keep_distinct(groups, alike)
        for french, same in alike.items():
            if translated := [s for s in same if s.translation is not None]:
                is_whole = len(translated) == len(same)
                self._english[french] = text_of(translated[0].final) if is_whole else None
        self._headings = {_french(s): text_of(s.final) for table in tables for s in table}

    def rewrite(self, root: Element) -> None:
        for formula in root.iter(*_FORMULAS):
            if choices := _choices(formula):
                items = [self._text(choice) for choice in choices]
                if len(joined := ",".join(items)) > _LONGEST_STRING or "," in "".join(items):
                    self.stale += choices
                else:
                    formula.text = _quoted(joined)
            elif formula.text:
                formula.text = _STRING_OR_COLUMN.sub(self._in_formula, formula.text)
        for element in root.iter(*(f"{{*}}{name}" for name in _ATTRIBUTES)):
            for name in _ATTRIBUTES[name_of(element)]:
                if (english := self._text(old := decoded(element.get(name, "")))) != old:
                    element.set(name, encoded(english))
            if text := element.get("formula"):  # a pivot table's calculated field
                element.set("formula", _STRING_OR_FIELD.sub(self._in_field, text))
        if name_of(root) == "chartSpace":
            for value in root.iter("{*}v"):
                self.rewrite_cached(value)

    def rewrite_cached(self, value: Element) -> None:
        """A formula's last result, or a chart's copy of a cell."""
        if (english := self._text(old := decoded(value.text or ""))) != old:
            value.text = encoded(english)

    def _text(self, text: str) -> str:
        criterion = _CRITERION.fullmatch(text)
        if text.casefold() not in self._english and criterion and criterion[3] != text:
            return criterion[1] + criterion[2] + self._exact(criterion[3]) + criterion[4]
        return self._exact(text)

    def _exact(self, text: str) -> str:
        if (english := self._english.get(text.casefold(), text)) is None:
            self.stale.append(text)
        return english or text

    def _in_formula(self, match: re.Match[str]) -> str:
        if match[1] is not None:  # INDIRECT takes a table's column in a string
            text = self._text(match[1].replace('""', '"'))
            text = _STRING_OR_COLUMN.sub(self._in_formula, text) if "[" in text else text
            if len(text) <= _LONGEST_STRING:
                return _quoted(text)
            self.stale.append(match[1])
        elif (name := self._headings.get(old := re.sub("'(.)", r"\1", match[3]).casefold())) and (
            name.casefold() != old
        ):
            column = re.sub(r"[\[\]#'@]", r"'\g<0>", name)
            before = match.string[: match.start()]
            is_bare = before.count("[") == before.count("]") and not re.match(r"\w", before[-1:])
            # LibreOffice reads [Two words] only after its table's name.
            table = self._tables[old][0] if is_bare and len(self._tables[old]) == 1 else ""
            return f"{table}[@[{column}]]" if match[2] else f"{table}[{column}]"
        return match[0]

    def _in_field(self, match: re.Match[str]) -> str:
        name = (match[2] or match[3] or "").replace("''", "'")
        return match[0] if (english := self._exact(name)) == name else _quoted(english, "'")


def _keep_distinct(groups: list[Iterable[Segment]], alike: dict[str, list[Segment]]) -> None:
    """In a group, texts are equal in English just where they were in French.

    The second French word for "Price" becomes "Price (2)". Excel repairs a file with two equal
    headings or pivot items, and a lookup would find the wrong row.
    """
    copies = Counter[str]()
    for group in groups:
        texts: dict[str, Segment] = {}
        for segment in group:
            texts.setdefault(_french(segment), segment)
        owners = {french: french for french, s in texts.items() if s.translation is None}
        for french in [french for french in texts if french not in owners]:
            english, suffix = text_of(texts[french].final), ""
            while owners.setdefault((english + suffix).casefold(), french) != french:
                copies[english] += 1
                suffix = f" ({copies[english] + 1})"
            for each in alike[french]:
                if each.translation is not None:
                    is_same = text_of(each.final).casefold() == english.casefold()
                    each.translation = merged([*(each.final if is_same else [english]), suffix])


def _french(segment: Segment) -> str:
    return text_of(segment.pieces).casefold()


def _choices(formula: Element) -> list[str]:
    """The items of a drop-down list that is written out, as in "Oui,Non"."""
    rule: Element = next(formula.iterancestors("{*}dataValidation"), {})
    match = re.fullmatch(_STRING, formula.text or "") if rule.get("type") == "list" else None
    return [item.strip() for item in match[1].replace('""', '"').split(",")] if match else []


def _quoted(text: str, quote: str = '"') -> str:
    return quote + text.replace(quote, quote * 2) + quote


def decoded(text: str) -> str:
    """Excel spells a character that XML forbids as in `_x000B_`."""
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)


def encoded(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
