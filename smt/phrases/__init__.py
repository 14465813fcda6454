"""What the `best` preset learns beyond the channel."""

from typing import TYPE_CHECKING

from smt.base.lazy import on_first_use

if TYPE_CHECKING:
    from smt.phrases.context import FrenchContextModels
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = ["FrenchContextModels"]
