from .bootstrap import (
    Difference as Difference,
    Interval as Interval,
    confidence_interval as confidence_interval,
)
from .comparison import Comparison as Comparison, SystemScore as SystemScore, compare as compare
from .latex import latex_table as latex_table
from .metrics import Score as Score, score as score
from .page import draw_comparison as draw_comparison
