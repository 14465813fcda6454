"""From files to words to integers, and back."""
