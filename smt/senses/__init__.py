"""One MaxEnt model of word sense for all words, from a corpus, a lexicon and word vectors."""
