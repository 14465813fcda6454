"""The noisy channel: p(F,A|E), with a context-sensitive model for each English word."""

from typing import TYPE_CHECKING

from smt.base.lazy import on_first_use

if TYPE_CHECKING:
    from smt.channel.word_models import WordModels
    from smt.channel.word_problem import WordProblem
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = ["WordModels", "WordProblem"]
