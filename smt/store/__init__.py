"""Model folders, the array files in them, and output that is never left half-written. Internal."""

from smt.store.atomic import FilePath, replacing
from smt.store.folder import BUNDLED, FORMAT, ModelFolder, check_destination, updating, write_model
from smt.store.part import Arrays, Part, from_json, from_strings, nested

__all__ = [
    "BUNDLED",
    "FORMAT",
    "Arrays",
    "FilePath",
    "ModelFolder",
    "Part",
    "check_destination",
    "from_json",
    "from_strings",
    "nested",
    "replacing",
    "updating",
    "write_model",
]
