"""The steps. Their functions that `call` runs read and write the current folder."""
