"""A file for each format of document. Its `read` takes an `InputFile` and gives a `Document`."""
