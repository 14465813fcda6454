"""A file for each format of document. Its `read` takes a `Source` and gives a `Document`."""
