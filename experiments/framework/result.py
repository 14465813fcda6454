"""A script's blocks with the record of how they were made, and the folder that holds them."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from experiments.framework import blocks
from experiments.framework.blocks import Block, Claim, Extension, Text
from smt import InputError
from smt.corpora import catalogue

FILE = "result.json"
SECTIONS = {
    "berger": "Berger, Della Pietra and Della Pietra (1996)",
    "chelba": "Chelba and Acero (2004)",
    "": "Beyond the papers",
}
_SLICES = {
    "quick": "Quick run on a slice of the data",
    "tiny": "Test run on a tiny slice of the data",
}


@dataclass(frozen=True)
class Record:
    command: str
    scale: str
    seed: int
    inputs: dict[str, str]  # SHA-256 of each data file
    versions: dict[str, str]
    fingerprint: str  # of the code and the options
    finished: str
    wall_seconds: float
    cpu_seconds: float
    outdated: str = ""  # written by hand, on a result that is kept though the system has changed


@dataclass(frozen=True)
class Result:
    name: str
    title: str
    order: int
    blocks: list[Block]
    sources: list[str]
    record: Record

    @property
    def section(self) -> str:
        paper = "" if self.is_extension else self.name.partition("_")[0]
        return SECTIONS.get(paper, SECTIONS[""])

    @property
    def is_extension(self) -> bool:
        return bool(self.blocks) and isinstance(self.blocks[0], Extension)

    def parts(self) -> list["Result"]:
        """The paper's part and each extension. A part with only opening text joins the next."""
        parts = [replace(self, blocks=[])]
        for block in self.blocks:
            if not isinstance(block, Extension):
                parts[-1].blocks.append(block)
                continue
            is_opening = all(isinstance(each, Text) for each in parts[-1].blocks)
            opening = parts.pop().blocks if is_opening else []
            parts.append(replace(self, title=block.title, blocks=[block, *opening]))
        return parts

    @property
    def shown(self) -> list[Block]:
        """An outdated result keeps its figures, but gives no verdict."""
        return [b for b in self.blocks if not (self.record.outdated and isinstance(b, Claim))]

    @property
    def claims(self) -> list[Claim]:
        return [block for block in self.shown if isinstance(block, Claim)]

    @property
    def warning(self) -> str | None:
        """What must stand beside figures from a slice, or from an earlier system."""
        run = _SLICES.get(self.record.scale)
        return f"{run}: not the full result." if run else self.record.outdated or None

    def facts(self) -> list[tuple[str, str]]:
        """The record as labelled lines."""
        record = self.record
        time = f"{record.wall_seconds:,.0f} s ({record.cpu_seconds:,.0f} s of CPU)"
        used = [entry for entry in catalogue().values() if any(map(entry.has, record.inputs))]
        return [
            *[("Compared with", source) for source in self.sources],
            *[("Data", f"{e.credit} `smt corpus list {e.name}` gives the address.") for e in used],
            ("Command", f"`{record.command}`"),
            ("Seed", str(record.seed)),
            *[("SHA-256", f"`{name}` `{value}`") for name, value in record.inputs.items()],
            ("Versions", ", ".join(f"{name} {v}" for name, v in record.versions.items())),
            ("Time", f"{time}, ending {record.finished}"),
        ]

    def to_json(self) -> dict[str, Any]:
        return {**blocks.plain(self), "blocks": [blocks.to_json(each) for each in self.blocks]}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Result":
        parts = [blocks.from_json(each) for each in data["blocks"]]
        return cls(**{**data, "blocks": parts, "record": Record(**data["record"])})

    @classmethod
    def load(cls, folder: Path) -> "Result":
        try:
            return cls.from_json(json.loads((folder / FILE).read_bytes()))
        except (ValueError, KeyError, TypeError) as error:
            problem = f"this result is damaged ({error}); delete its folder and run it again"
            raise InputError(folder / FILE, problem) from None


def results_in(out: Path) -> list[Result]:
    """Every finished result in an output folder."""
    return [Result.load(file.parent) for file in sorted(out.glob(f"[!.]*/{FILE}"))]


def in_order(results: list[Result]) -> list[Result]:
    """The results' parts, as the report has them."""
    sections = list(SECTIONS.values())
    parts = [part for result in results for part in result.parts()]
    return sorted(parts, key=lambda each: (sections.index(each.section), each.order, each.name))
