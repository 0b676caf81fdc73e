"""The errors that users see. Each message names the cause and, where there is one, the remedy."""


class ModisteError(Exception):
    """Something the user can put right. The command line prints it and exits with status 2."""


class InputError(ModisteError):
    """A file, value or option cannot be used as given."""


class PhotoError(InputError):
    """A photo cannot be read."""


class UnknownItemError(InputError):
    """An id names no item in the library."""


class LibraryError(ModisteError):
    """The library folder is missing, busy, damaged or of a newer format."""


class ModelError(ModisteError):
    """The image and text model cannot be fetched, exported or run."""


class NotLearnedError(ModisteError):
    """Outfits were to be scored before any were learned."""


class NoLookError(ModisteError):
    """No look meets the conditions given."""
