"""Files and folders that appear whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """Yield a free name. A file or folder made there replaces `path` on success."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(".partial", ".", path.parent) as scratch:
        draft = Path(scratch, path.name)
        yield draft
        if path.is_dir():
            path.rename(Path(scratch, f"{path.name}.old"))
        draft.replace(path)
