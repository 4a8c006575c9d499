"""Writing a file so that a failure leaves the old one whole."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from boundcalc.errors import InputError

PathLike = str | os.PathLike[str]
FORMAT_OF_SUFFIX = {".txt": "text", ".md": "markdown", ".csv": "csv", ".json": "json", ".tex": "latex", ".html": "html"}


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A binary stream whose content replaces `path` only once the block has finished."""
    try:
        named = Path(path).expanduser()
        if named.exists() and not named.is_file():
            # A pipe or a device cannot be renamed over; a folder fails here, with the system's reason.
            with named.open("wb") as stream:
                yield stream
            return
        target = named.resolve()
        draft = target.with_name(f".boundcalc-{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {os.fspath(path)}: {error.strerror or error}.") from None


def write_text(path: PathLike, pieces: str | Iterable[str]) -> None:
    """Write UTF-8 text atomically. Pieces are written as they come, so a long table needs little memory."""
    with replacing(path) as stream:
        for piece in [pieces] if isinstance(pieces, str) else pieces:
            stream.write(piece.encode(errors="replace"))
