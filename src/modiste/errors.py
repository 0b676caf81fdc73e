"""The errors that users see. Each message names the cause and, where there is one, the remedy."""

from collections.abc import Iterator
from contextlib import contextmanager


class ModisteError(Exception):
    """Something the user can put right. The command line prints it and exits with status 2."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
        """The argument at fault, if it is one."""


class InputError(ModisteError):
    """A file, value or option cannot be used as given."""


class PhotoError(InputError):
    """A photo cannot be read."""


class NotFoundError(InputError):
    """A name or a number stands for nothing here."""


class UnknownItemError(NotFoundError):
    """An id names no item in the library."""


class LibraryError(ModisteError):
    """The library folder is missing, busy, damaged or of a newer format."""


class NoLibraryError(LibraryError):
    """Nothing has been added yet."""


class ModelError(ModisteError):
    """The image and text model cannot be fetched, exported or run."""


class NotLearnedError(ModisteError):
    """Outfits were to be scored before any were learned."""


class NoLookError(ModisteError):
    """No look meets the conditions given."""


class OutOfTurnError(ModisteError):
    """A step of a study was taken when it is not open."""


@contextmanager
def about(field: str) -> Iterator[None]:
    """Lay any bad input within at this argument's door, unless it names a nearer one."""
    try:
        yield
    except InputError as error:
        error.field = error.field or field
        raise
