"""Which parts of other models training would only make again."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from smt.base import progress
from smt.base.errors import warn_about
from smt.channel.templates import NAMES
from smt.french import reorderer_training, segmenter_training
from smt.maxent.own_templates import recorded
from smt.store import Arrays, ModelFolder
from smt.training.recipes import ALIGNMENT, CHOICES, Recipe


def built_in_templates(preset: str) -> dict[str, list[str]]:
    """By part. The manual invites edits of these tables, so a part's key covers them."""
    return {
        "word_models": NAMES,
        "segmenter": list(segmenter_training.PRESETS[preset].templates),
        "reorderer": list(reorderer_training.PRESETS[preset].templates),
    }


def reused_parts(
    donors: Sequence[ModelFolder], recipes: Sequence[Recipe], ours: dict[str, Any], folder: Path
) -> tuple[dict[str, Arrays | Path], int]:
    """Copy the files whose data, settings and templates are `ours`, and count the dropped pairs."""
    files: dict[str, Arrays | Path] = {}
    dropped = 0
    for donor in donors:
        records = (donor.info.get(name) for name in ("settings", "data"))
        theirs = {k: v for each in records if isinstance(each, dict) for k, v in each.items()}
        differing = {name for name in ours | theirs if ours.get(name) != theirs.get(name)}
        if basic := sorted(differing - {*CHOICES, *ALIGNMENT, "templates", "dropped_pairs"}):
            warn_about(donor.path, f"nothing is reused, since it differs in: {', '.join(basic)}")
            continue
        new = [
            each.name
            for each in recipes
            if each.name in donor
            and each.name not in files
            and differing.isdisjoint([*each.choices, *(ALIGNMENT if each.reads_links else ())])
            and each.name not in recorded(donor)
            and _has_our_templates(donor, each.name, ours["preset"])
        ]
        if new:
            progress.say(f"From {donor.path}: {', '.join(new)}")
            files |= {name: donor.copy(name, folder) for name in new}
        if differing.isdisjoint(ALIGNMENT):
            dropped = theirs.get("dropped_pairs", 0)
    return files, dropped


def _has_our_templates(donor: ModelFolder, name: str, preset: str) -> bool:
    if (ours := built_in_templates(preset).get(name)) is None:
        return True
    if "templates" in (part := donor.part(name)):
        return bool(part.json("templates") == ours)
    return "predicates" in part and part.strings("predicates.templates") == ours
