"""French-to-English statistical machine translation with maximum-entropy models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from smt.errors import InputError, ModelError, SmtError, SmtWarning
from smt.parallel import workers

if TYPE_CHECKING:
    from smt.decode.translation import Translation
    from smt.training import train
    from smt.translator import Translator
    from smt.tuning import tune_model

__all__ = [
    "InputError",
    "ModelError",
    "SmtError",
    "SmtWarning",
    "Translation",
    "Translator",
    "train",
    "tune_model",
    "workers",
]

# Imported on first use, so that `smt lm` need not load the decoder, nor `smt translate` training.
_HOMES = {
    "Translation": "smt.decode.translation",
    "Translator": "smt.translator",
    "train": "smt.training",
    "tune_model": "smt.tuning",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'smt' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
