from contextlib import ExitStack

import pytest
from served import OWNER, READER
from starlette.testclient import TestClient

from modiste.web.access import Access
from modiste.web.app import create_app


@pytest.fixture
def connect():
    """From a library to a client of its server, with the owner's token or with none needed."""
    with ExitStack() as stack:

        def connected(library, tokens=False, columns=()):
            app = create_app(library, Access(OWNER, READER) if tokens else Access(), columns)
            return stack.enter_context(TestClient(app, base_url="http://127.0.0.1:8765"))

        yield connected


@pytest.fixture
def client(connect, learned):
    return connect(learned)
