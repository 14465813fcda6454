"""French-to-English statistical machine translation with maximum-entropy models."""

from typing import TYPE_CHECKING

from smt.base.lazy import on_first_use

if TYPE_CHECKING:
    from smt.base.errors import InputError, ModelError, SmtError, SmtWarning
    from smt.base.parallel import workers
    from smt.base.progress import shown as show_progress
    from smt.explain.explanation import ContextFeature, Explanation, WordChoice, WordReport
    from smt.store import BUNDLED
    from smt.system.exporting import export
    from smt.system.training import train
    from smt.system.translation import Swap, Translation
    from smt.system.translator import Translator
    from smt.system.tuning import Tuned, tune_model
    from smt.text.detokenize import detokenize
    from smt.text.tokenize import tokenize
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = [
    "BUNDLED",
    "ContextFeature",
    "Explanation",
    "InputError",
    "ModelError",
    "SmtError",
    "SmtWarning",
    "Swap",
    "Translation",
    "Translator",
    "Tuned",
    "WordChoice",
    "WordReport",
    "detokenize",
    "export",
    "show_progress",
    "tokenize",
    "train",
    "tune_model",
    "workers",
]
