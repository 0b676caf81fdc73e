"""A real `modiste serve`, on a free port of this computer."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager

OWNER, READER = "owner-0123456789abcdef", "reader-0123456789abcdef"
HOSTILE = "<img src=x onerror=\"window.pwned=1\"><script>window.pwned=1</script> & 'co'"


@contextmanager
def serving(library, *options, python=()):
    """The owner's link, and the process."""
    command = [
        sys.executable,
        *python,
        "-m",
        "modiste",
        "serve",
        "--port",
        "0",
        "--json",
        "--library",
        library.path,
        *options,
    ]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        try:
            yield json.loads(process.stdout.readline())["url"], process
        finally:
            process.terminate()


def finished(client, **work):
    started = client.post("/api/jobs", json=work)
    assert started.status_code == 202, started.text
    while (job := client.get(f"/api/jobs/{started.json()['id']}").json())["state"] in ("waiting", "running"):
        time.sleep(0.05)
    return job


def uploaded(client, files):
    upload = client.post("/api/uploads").json()["upload"]
    for name, content in files.items():
        assert client.put(f"/api/uploads/{upload}/{name}", content=content).status_code == 204
    return upload


def prose(number, words=22):
    """A description that shares no run of three words with that of any other number."""
    cloth = ("red", "woven", "striped", "soft", "blue", "heavy", "shiny", "cotton", "thin", "dotted", "rough")
    return " ".join(f"{cloth[n % len(cloth)]}" if n % 2 else f"thread{number}x{n}" for n in range(words))
