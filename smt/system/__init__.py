"""The table of parts, and the pipelines that train, tune and translate."""
