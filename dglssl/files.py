"""Writing a file so that a failure leaves the old one whole."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dglssl.errors import DglsslError

PathLike = str | os.PathLike[str]


def check_writable(path: PathLike) -> Path:
    """Refuses a destination that cannot be written, so that callers can ask before any long work."""
    path = Path(path).expanduser()
    if not path.parent.is_dir():
        raise DglsslError(f"{path}: the folder {path.parent} does not exist")
    if path.is_dir():
        raise DglsslError(f"{path}: this is a folder; give a file name")
    if not os.access(path.parent, os.W_OK):
        raise DglsslError(f"{path}: no permission to write in {path.parent}")
    return path


@contextmanager
def atomic_write(path: PathLike) -> Iterator[Path]:
    """Yields a draft path with the same suffix, which replaces `path` if the block succeeds."""
    path = check_writable(path).resolve()
    draft = path.with_name(f".{uuid.uuid4().hex}{''.join(path.suffixes)}")
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        os.replace(draft, path)
    except OSError as error:
        raise DglsslError(f"{path}: could not be written: {error.strerror or error}") from error
    finally:
        draft.unlink(missing_ok=True)
