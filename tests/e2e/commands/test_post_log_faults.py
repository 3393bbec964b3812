"""Copies of a voice post each quote once, under kills, a full disk and concurrency."""

import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from engine import Voice
from engine.common.paths import get_data_directory
from engine.storage.post_log import PostLog
from tests.support.databases import add_good_quotes
from tests.support.faults import run_expression
from tests.support.processes import limit_file_size, run_failing_command, run_process

TEXTS = ["Ann won.", "Ben won."]
POST = "voice.post_next(print)"


@pytest.fixture
def directories(voice_directory):
    add_good_quotes(voice_directory, *TEXTS)
    return [voice_directory, shutil.copytree(voice_directory, "copy")]


def post_remaining(directories):
    """Return the texts that `directories` post, then those that they report as interrupted."""
    quotes, interrupted = [], set()
    for directory in directories:
        with Voice.open(directory) as voice:
            while voice.post_next(quotes.append):
                pass
            interrupted.update(entry.text for entry in voice.list_interrupted())
    return [quote.text for quote in quotes], interrupted


def test_kill_before_the_mark_leaves_the_quote_posted_in_every_copy(directories):
    result = run_expression(directories[0], POST, "ratings.db: UPDATE ratings SET posted_at")
    assert result.returncode == -signal.SIGKILL
    assert post_remaining(directories[::-1]) == (["Ben won."], set())


def test_kill_while_publishing_releases_the_claim_and_interrupts_every_copy(directories):
    expression = "voice.post_next(lambda _: os.kill(os.getpid(), signal.SIGKILL))"
    assert run_expression(directories[0], expression).returncode == -signal.SIGKILL
    assert post_remaining(directories[::-1]) == (["Ben won."], {"Ann won."})
    with Voice.open(directories[1]) as copy:
        assert copy.post_next(print, retry=True).text == "Ann won."
    assert post_remaining(directories) == ([], set())


def test_damaged_log_stops_posting_and_loses_no_quote(directories):
    (log_path := get_data_directory() / "posts.db").write_bytes(b"nonsense" * 100)
    assert str(log_path) in run_failing_command("next", directories[0])
    log_path.unlink()
    assert post_remaining(directories) == (TEXTS, set())


def test_full_log_stops_posting_and_loses_no_quote(directories):
    with closing(PostLog()) as log:
        log.add_posts(list(map(str, range(5000))))
    result = run_expression(directories[0], POST, preexec_fn=limit_file_size(40_000))
    assert f"Cannot write {log.path}" in result.stderr
    assert (result.stdout, post_remaining(directories)) == ("", (TEXTS, set()))


@pytest.mark.parametrize("shared", ["data directory", "database"])
def test_concurrent_bots_post_each_quote_once(directories, shared):
    def run_bot(index):
        directory, environment = directories[index % 2], {}
        if shared == "database":
            directory, environment = directories[0], {"FAST_MARKOV_HOME": f"home-{index}"}
        command = "sh -c 'sleep 0.3; cat >> posted'"
        return run_process("next", directory, "--run", command, env=environment)

    with ThreadPoolExecutor() as executor:
        assert sorted(result.returncode for result in executor.map(run_bot, range(3))) == [0, 0, 3]
    assert sorted(Path("posted").read_text().splitlines()) == TEXTS
