"""What a Word document keeps apart from its runs: language tags, and controls' bound values."""

import re
from contextlib import suppress

from lxml import etree

from smt.documents.archive import Archive
from smt.documents.drawingml import spelling_tag
from smt.documents.trees import Element, attributes_of, name_of, namespace_of
from smt.text.language import Languages, language_code

_PROPERTY_STORES = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": "core-properties",
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": "extended-properties",
}
_PREFIX = re.compile(r"""xmlns:([\w.-]+)=["']([^"']+)""")
# Child steps with simple tests, as Word writes them. Other XPath could run for hours.
_PATH = re.compile(r"(?:/@?(?:[\w.-]+:)?[\w*][\w.-]*(?:\(\))?(?:\[[^\[\]/:]*(?::[^\[\]/:]+)?\])*)+")
_AFTER_LANG = "eastAsianLayout", "specVanish", "oMath", "rPrChange"  # in the schema's order
_BREAKS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "\u2011"}


class LanguageTags:
    """A run's language is its own, or else its style's, its paragraph style's or the default."""

    def __init__(self, styles: list[Element]) -> None:
        self._roots = styles
        self._styles: dict[str, Element] = {}
        self._default = ""
        for root in styles:
            self._default = _value(root, "docDefaults/rPrDefault/rPr/lang")
            for style in root.iterfind("{*}style"):
                own = attributes_of(style)
                self._styles[own.get("styleId", "")] = style
                if own.get("type") == "paragraph" and own.get("default") == "1":
                    self._styles[""] = style  # for paragraphs that name no style

    def of(self, run: Element) -> str | None:
        paragraph = next(run.iterancestors("{*}p"))
        return (
            _value(run, "rPr/lang")
            or ((style := _value(run, "rPr/rStyle")) and self._of_style(style))
            or self._of_style(_value(paragraph, "pPr/pStyle"))
            or self._default
            or None
        )

    def _of_style(self, name: str) -> str:
        seen = set()
        while name in self._styles and name not in seen:
            seen.add(name)
            if tag := _value(self._styles[name], "rPr/lang"):
                return tag
            name = _value(self._styles[name], "basedOn") or name
        return ""

    def retag(self, roots: list[Element], languages: Languages, kept: list[Element]) -> None:
        """Tag all French as English, except in the paragraphs that have `kept` their source."""
        runs = (run for holder in kept for run in holder.iter(f"{namespace_of(holder)}r"))
        old = {run: self.of(run) or languages.source for run in runs}
        for root in *roots, *self._roots:
            for tag in root.iter("{*}lang", "{*}lid"):  # <lid> is the language of a date
                if language_code(tag.get(key := f"{namespace_of(root)}val")) == languages.source:
                    tag.set(key, spelling_tag(languages.target))
        for run, language in old.items():
            space = namespace_of(run)
            if (properties := run.find("{*}rPr")) is None:
                run.insert(0, properties := etree.Element(f"{space}rPr"))
            if (tag := properties.find("{*}lang")) is None:
                tag = etree.SubElement(properties, f"{space}lang")
                properties.extend([e for e in properties if name_of(e) in _AFTER_LANG])
            tag.set(f"{space}val", language)


def has_own_text(element: Element) -> bool:
    """Whether it is a content control whose text is also stored elsewhere, in XML or a list.

    Such a text is a segment of its own, so that each copy of it gets the same English.
    """
    kinds = "dataBinding", "dropDownList", "comboBox"
    return name_of(element) == "sdt" and any(
        element.find(f"{{*}}sdtPr/{{*}}{kind}") is not None for kind in kinds
    )


def write_bound_values(archive: Archive, main: str, changed: list[Element]) -> None:
    """Put the English in the XML that controls are bound to: Word fills them from it on opening."""
    stores = {key: archive.reachable("", kind) for key, kind in _PROPERTY_STORES.items()}
    custom = archive.reachable(main, "customXml")
    for name in custom:
        for properties in archive.reachable(name, "customXmlProps"):
            stores[_value(archive.part(properties), ".", "itemID").upper()] = [name]
    around = (c for holder in changed for c in (holder, *holder.iterancestors("{*}sdt")))
    for control in filter(has_own_text, dict.fromkeys(around)):
        binding, settings = control.find("{*}sdtPr/{*}dataBinding"), control.find("{*}sdtPr")
        if binding is None or {"showingPlcHdr", "date"} & {*map(name_of, settings)}:
            continue
        values = {_value(item, ".", "value") for item in settings.iter("{*}listItem")}
        for name in stores.get(_value(binding, ".", "storeItemID").upper(), custom):
            if (found := _bound_node(archive.part(name), binding)) is None:
                continue
            node, key = found
            value = node.get(key) if key else node.text or ""
            if value.startswith(("<?xml", "<pkg:")):  # rich text, stored as a French document
                settings[:] = [each for each in settings if each is not binding]
            elif value in values:  # a list stores the code of a choice, and shows its label
                continue
            elif key:
                node.set(key, _shown(control))
            elif len(node) == 0:
                node.text = _shown(control)


def _bound_node(store: Element, binding: Element) -> tuple[Element, str | None] | None:
    """The element that a binding leads to, with the name of its attribute if it leads to one."""
    prefixes, path = (_value(binding, ".", name) for name in ("prefixMappings", "xpath"))
    if _PATH.fullmatch(path):
        with suppress(etree.XPathError):  # Word too ignores a binding that leads nowhere
            for node in store.xpath(path, namespaces=dict(_PREFIX.findall(prefixes))):
                return (node, None) if etree.iselement(node) else (node.getparent(), node.attrname)
    return None


def _shown(control: Element) -> str:
    space = namespace_of(control)
    return "\n".join(
        "".join(
            each.text or "" if name_of(each) == "t" else _BREAKS.get(name_of(each), "")
            for each in paragraph.iterfind(f".//{space}r/*")
        )
        for paragraph in control.findall(f".//{space}p") or [control]
    )


def _value(element: Element, path: str, name: str = "val") -> str:
    """An attribute of the element at a path of local names, or "" if there is none."""
    found = element.find(path, {None: namespace_of(element).strip("{}")})
    return "" if found is None else attributes_of(found).get(name, "")
