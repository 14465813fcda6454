"""N-gram language models: Kneser-Ney estimation, pruning, a compact trie, and ARPA files."""

from smt.lm.model import LanguageModel, Perplexity

__all__ = ["LanguageModel", "Perplexity"]
