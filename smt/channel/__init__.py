"""The noisy channel: p(F,A|E), with a context-sensitive model for each English word."""
