"""Terms from the XML that CAT tools export: TBX in its two versions, MultiTerm's, and TMX."""

from collections.abc import Iterable, Iterator

from smt.formats.tmx import LANG, elements, text_of
from smt.store import FilePath
from smt.text.language import Languages, language_named

_ENTRIES = ("termentry", "conceptentry", "conceptgrp", "tu")
_SECTIONS = ("{*}langSet", "{*}langSec", "{*}languageGrp", "{*}tuv")
_REJECTED = ("deprecated", "superseded", "notrecommended", "obsolete", "forbidden")


def read_terms(
    path: FilePath, text: Iterable[str], languages: Languages
) -> Iterator[tuple[int, str, str]]:
    """Yield each source term of each concept, with its line and the preferred target term."""
    for entry in elements(path, text, _ENTRIES):
        sides: dict[str | None, list[tuple[str, str]]] = {code: [] for code in languages}
        for section in entry.iter(*_SECTIONS):
            named = [section, *section.findall("{*}language")]
            code = next(filter(None, (e.get(LANG) or e.get("lang") for e in named)), "")
            for term in section.iter("{*}term", "{*}seg"):
                notes = term.getparent().findall("{*}termNote")
                status = " ".join(note.text or "" for note in notes).lower()
                side = sides.get(language_named(code.replace("_", "-"), languages), [])
                side.append((text_of(path, term).replace("\0", ""), status))
        targets = [
            term
            for term, status in sorted(sides[languages.target], key=lambda t: "prefer" not in t[1])
            if not any(word in status for word in _REJECTED)
        ]
        for term, _ in sides[languages.source] if targets else ():
            yield entry.sourceline, term, targets[0]
