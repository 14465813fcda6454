"""What an experiment script imports: the lab it is given, and the blocks it yields."""

from experiments.framework.blocks import (
    Claim,
    DotPlot,
    Examples,
    Extension,
    Plot,
    Series,
    Table,
    Text,
)
from experiments.framework.lab import Lab

__all__ = ["Claim", "DotPlot", "Examples", "Extension", "Lab", "Plot", "Series", "Table", "Text"]
