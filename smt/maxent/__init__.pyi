from .bank import Likelihood as Likelihood
from .classifier import Classifier as Classifier, Step as Step
from .events import Events as Events
from .fitting import fit as fit
from .gain import approximate_gains as approximate_gains, exact_gains as exact_gains
from .model import Model as Model
from .selection import Selection as Selection, select as select
