"""What the `best` preset learns beyond the channel."""
