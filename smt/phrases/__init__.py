"""What the `best` preset learns beyond the channel."""

from smt.phrases.context import FrenchContextModels

__all__ = ["FrenchContextModels"]
