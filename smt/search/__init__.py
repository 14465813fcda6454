"""The search: translation options, scorers, beam search and n-best lists."""
