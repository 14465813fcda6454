from .api.translator import Translator as Translator
from .base.errors import (
    InputError as InputError,
    ModelError as ModelError,
    SmtError as SmtError,
    SmtWarning as SmtWarning,
)
from .base.parallel import workers as workers
from .base.progress import show_progress as show_progress
from .explain.explanation import (
    Explanation as Explanation,
    WordReport as WordReport,
)
from .explain.graph import Hypothesis as Hypothesis, SearchGraph as SearchGraph
from .explain.records import ContextFeature as ContextFeature, WordChoice as WordChoice
from .explain.rivals import PhraseChoice as PhraseChoice, Rival as Rival
from .inflection.model import Inflection as Inflection
from .search.reference import (
    Extension as Extension,
    Option as Option,
    ReferenceDecoder as ReferenceDecoder,
)
from .store import BUNDLED as BUNDLED
from .text.detokenize import detokenize as detokenize
from .text.tokenize import Tokens as Tokens, tokenize as tokenize
from .training.adaptation import Adapted as Adapted, adapt as adapt
from .training.exporting import export as export
from .training.pipeline import train as train
from .training.rating import rate as rate
from .training.tuning import (
    Tuned as Tuned,
    learn_confidence as learn_confidence,
    tune_model as tune_model,
)
from .translate.options import Options as Options
from .translate.translation import Swap as Swap, Translation as Translation
