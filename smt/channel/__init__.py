"""The noisy channel: p(F,A|E), with a context-sensitive model for each English word."""

from smt.channel.word_events import WordEvents
from smt.channel.word_models import WordModels
from smt.channel.word_problem import WordProblem

__all__ = ["WordEvents", "WordModels", "WordProblem"]
