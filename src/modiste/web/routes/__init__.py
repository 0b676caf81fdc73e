"""A module for each part of the API. A router is the owner's alone unless `web/app.py` says otherwise."""

from starlette.convertors import PathConvertor, register_url_convertor


class _AnyText(PathConvertor):
    """An id may hold slashes, and even a line break."""

    regex = "(?s:.+)"


register_url_convertor("id", _AnyText())
