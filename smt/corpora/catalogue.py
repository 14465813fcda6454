"""The catalogue of public corpora, and the demo text."""

from pathlib import Path

from smt.errors import SmtError
from smt.store import FilePath
from smt.text.lines import read_lines

# A wheel carries the folder inside this package. A checkout has it at the top.
_HERE = Path(__file__).resolve().parent
_FOLDER = _HERE / "data" if (_HERE / "data").is_dir() else _HERE.parent.parent / "corpora"


def demo_text() -> list[tuple[str, str]]:
    """Sentences written for the project, as (French, English) pairs."""
    french, english = (read_lines(_FOLDER / "demo" / f"demo.{each}") for each in ("fr", "en"))
    return list(zip(french, english, strict=True))


def locate(data: FilePath | None, name: str) -> Path:
    plain = name.removesuffix(".xz")
    for file in (Path(data, plain), Path(data, f"{plain}.xz")) if data is not None else ():
        if file.is_file():
            return file
    raise SmtError(f"{name} is missing; give --data")
