from .model import Channel as Channel
from .word_models import WordModels as WordModels
from .word_problem import WordProblem as WordProblem
