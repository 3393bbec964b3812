"""The caches and the saved humor level under truncation, kills, a full disk and concurrency."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from engine import Voice
from engine.common.paths import get_cache_directory
from engine.internal import load_humor_level, save_humor_level
from tests.support.faults import run_expression
from tests.support.guests import write_guest
from tests.support.processes import (
    limit_file_size,
    read_directory,
    run_command,
    run_process,
    run_script,
)

KILLED_SCRIPT = """
import sys
from engine import Voice
from tests.support.processes import kill_at_file_size

kill_at_file_size(int(sys.argv[2]))
with Voice.open(sys.argv[1]) as voice:
    for _ in range(20):
        voice.quote()
"""
# Repeatedly stores a unique row and takes the stored one. Prints the rows that it took.
EXCHANGE_SCRIPT = """
import json, os
from types import SimpleNamespace
from engine.generation.run_cache import RunCache

cache, taken = RunCache(SimpleNamespace(corpora=[]), is_seeded=False), []
for index in range(2000):
    cache.write_rows("key", [f"{os.getpid()}-{index}"])
    taken += cache.read_rows("key", remove=True)
print(json.dumps(taken))
"""


def read_unused_share(directory):
    with Voice.open(directory) as voice:
        return voice.stats().unused_share


def test_truncation_does_not_affect_a_running_voice(voice_directory, launch):
    run_command("say", voice_directory)
    process = launch("rate", "--json", voice_directory)
    process.stdout.readline()
    paths = list(get_cache_directory().iterdir())
    assert {path.suffix for path in paths} == {".index", ".run"}
    for path in paths:
        path.write_bytes(b"")
    output, errors = process.communicate(b"good\nbad\nneutral\n")
    assert (process.returncode, len(output.splitlines())) == (0, 3), errors
    assert read_unused_share(voice_directory) < 1


def test_kill_during_corpus_write_leaves_no_index(voice_directory):
    assert run_script(KILLED_SCRIPT, voice_directory, 1000).returncode == -signal.SIGXFSZ
    assert [path.suffix for path in get_cache_directory().iterdir()] == [".tmp"]
    assert run_command("say", voice_directory)


@pytest.mark.parametrize("fault", ["kill", "full disk"])
def test_failed_write_keeps_the_previous_history(voice_directory, fault):
    run_command("say", voice_directory, "-n", 5)
    files, share = read_directory(get_cache_directory()), read_unused_share(voice_directory)
    if fault == "kill":
        assert run_script(KILLED_SCRIPT, voice_directory, 1000).returncode == -signal.SIGXFSZ
    else:
        result = run_process("say", voice_directory, "-n", 20, preexec_fn=limit_file_size(1000))
        assert (result.returncode, result.stderr) == (0, "")
        assert read_directory(get_cache_directory()) == files
    assert read_unused_share(voice_directory) == share < 1


def test_concurrent_cold_runs_leave_one_valid_file_of_each_kind(voice_directory):
    with ThreadPoolExecutor() as executor:
        assert all(executor.map(lambda _: run_command("say", voice_directory), range(3)))
    assert sorted(path.suffix for path in get_cache_directory().iterdir()) == [".index", ".run"]
    assert read_unused_share(voice_directory) < 1


def test_concurrent_processes_never_take_the_same_value():
    get_cache_directory().mkdir(parents=True)
    with ThreadPoolExecutor() as executor:
        results = executor.map(run_script, [EXCHANGE_SCRIPT] * 3)
    rows = [*json.loads(result.stdout) for result in results]
    assert len(rows) == len(set(rows)) > 0


@pytest.mark.parametrize("guest", ["saga", "sea.txt"])
def test_faults_of_a_guest_index_change_no_quote(voice_directory, guest):
    write_guest(Path("sea.txt"))
    Voice.open(voice_directory).close()
    expression = f"kill_at_file_size(1000), voice.quote(guest={guest!r})"
    assert run_expression(voice_directory, expression).returncode == -signal.SIGXFSZ
    command = ("say", voice_directory, "--guest", guest, "--seed", 1)
    expected = run_command(*command, preexec_fn=limit_file_size(1000))
    with ThreadPoolExecutor() as executor:
        assert list(executor.map(lambda _: run_command(*command), range(2))) == [expected] * 2
    paths = list(get_cache_directory().glob("*.index"))
    assert len(paths) >= 2
    for path in paths:
        path.write_bytes(path.read_bytes()[:-100])
    assert run_command(*command) == expected


@pytest.mark.parametrize("fault", ["kill_at_file_size(2)", "limit_file_size(2)()"])
def test_failed_write_keeps_the_previous_humor_level(voice_directory, fault):
    save_humor_level(database_path := voice_directory / "ratings.db", "mild")
    expression = f"{fault}, save_humor_level(Path({str(database_path)!r}), 'strong')"
    result = run_expression(voice_directory, expression)
    assert result.returncode == (-signal.SIGXFSZ if "kill" in fault else 0)
    assert load_humor_level(database_path) == "mild"
