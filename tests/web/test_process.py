"""The server as a real process: killed, crowded and fuzzed."""

import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
from drawn import save_photo
from served import OWNER, prose, serving
from test_cli import modiste


def test_an_acknowledged_answer_survives_a_kill(stocked):
    pairs, words = stocked.start_pairwise_study("pairs", count=2), stocked.start_description_study("words")
    voter, writer = (f"api/tasks/{study.invite('p')[0].link.rpartition('/')[2]}" for study in (pairs, words))
    for number in (1, 2):
        with serving(stocked) as (url, process):
            assert httpx.post(f"{url}{writer}/beginning").json()["number"] == number
            assert httpx.put(f"{url}{voter}/votes/{number}", json={"choice": "tie"}).is_success
            assert httpx.put(f"{url}{writer}/descriptions/{number}", json={"text": prose(number)}).is_success
            process.kill()
    assert (len(pairs.votes()), [entry.description for entry in words.entries()]) == (2, [prose(1), prose(2)])
    assert stocked.check().lost == ()


def test_sixteen_clients_get_no_errors_during_an_add(learned, tmp_path):
    for number in range(200):
        save_photo(tmp_path / "tops" / f"{number:03}.jpg", colour=(number, 40, 90))
    command = [sys.executable, "-m", "modiste", "add", tmp_path / "tops", "--library", learned.path]
    with (
        serving(learned) as (url, _),
        subprocess.Popen(command) as adding,
        httpx.Client(base_url=url, timeout=120) as client,
    ):

        def ask(number):
            statuses = set()
            while adding.poll() is None:
                statuses.add(client.get("/api/search", params={"text": f"red {number}"}).status_code)
                statuses.add(client.post("/api/compose", json={"pinned": [f"bag/red{number % 3}"]}).status_code)
            return statuses

        with ThreadPoolExecutor(16) as pool:
            assert set().union(*pool.map(ask, range(16))) == {200}
        assert (adding.returncode, client.get("/api/overview").json()["items"]) == (0, 272)


def test_serving_never_imports_torch_and_leaves_one_plain_file(learned, capfd):
    with serving(learned, python=["-X", "importtime"]) as (url, _):
        assert httpx.post(f"{url}api/compose", json={"want": ["cold day"]}).is_success
        assert httpx.get(f"{url}api/search?text=red").is_success
    imported = {line.rpartition("|")[2].strip() for line in capfd.readouterr().err.splitlines()}
    assert ("onnxruntime" in imported, imported & {"torch", "transformers"}) == (True, set())
    assert [path.name for path in learned.path.glob("library.sqlite*")] == ["library.sqlite"]


def test_a_port_in_use_is_one_message(stocked):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = modiste("serve", "--port", taken.getsockname()[1], "--library", stocked.path)
    assert (run.returncode, run.stderr.count("\n"), "Choose another --port" in run.stderr) == (2, 1, True)


def test_schemathesis_finds_no_server_error(learned, tmp_path):
    """Real ids, names and links stand in for random ones, so that it gets past the lookups."""
    study = learned.start_description_study("spring", qualification=0)
    task = learned.task(link := study.invite("p")[0].link)
    task.describe(task.begin().number, prose(0))
    known = {
        "path.id": "top/red0",
        "path.name": "spring",
        "path.participant": "p",
        "path.token": link.rpartition("/")[2],
    }
    (tmp_path / "known.toml").write_text("[parameters]\n" + "".join(f'"{k}" = "{v}"\n' for k, v in known.items()))
    (tmp_path / "random.toml").write_text("")
    with serving(learned, "--token", OWNER) as (url, _):
        for settings, more in (
            ("known", ["--exclude-method", "DELETE", "--phases", "fuzzing"]),
            ("random", ["--phases", "coverage"]),
        ):
            command = [
                sys.executable,
                "-m",
                "schemathesis.cli",
                "--config-file",
                f"{settings}.toml",
                "run",
                f"{url}openapi.json",
                *more,
            ]
            command += [
                "--checks",
                "not_a_server_error,response_schema_conformance",
                "--max-examples",
                "12",
                "--seed",
                "0",
            ]
            command += [
                "--header",
                f"Authorization: Bearer {OWNER}",
                "--suppress-health-check",
                "all",
                "--request-timeout",
                "60",
            ]
            run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
            assert (run.returncode, "passed" in run.stdout) == (0, True), run.stdout[-4000:] + run.stderr[-2000:]
