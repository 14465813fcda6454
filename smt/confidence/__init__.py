"""How far each word and each sentence of a translation can be trusted (Blatz et al. 2004)."""

DOUBTFUL_WORD = 0.3
