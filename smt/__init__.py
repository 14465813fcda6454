"""French-to-English statistical machine translation with maximum-entropy models."""

from typing import TYPE_CHECKING

from smt.lazy import on_first_use

if TYPE_CHECKING:
    from smt.decode.explain import ContextFeature, Explanation, WordChoice, WordReport
    from smt.decode.translation import Swap, Translation
    from smt.errors import InputError, ModelError, SmtError, SmtWarning
    from smt.exporting import export
    from smt.parallel import workers
    from smt.progress import shown as show_progress
    from smt.store import BUNDLED
    from smt.text.detokenize import detokenize
    from smt.text.tokenize import tokenize
    from smt.training import train
    from smt.translator import Translator
    from smt.tuning import Tuned, tune_model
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
