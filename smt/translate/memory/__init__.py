"""The translation memory: approved pairs, used whole, repaired, or for their phrases."""
