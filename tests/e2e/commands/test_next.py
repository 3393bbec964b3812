"""`next` posts each quote once, with concurrent bots, failures and kills."""

import os
import shlex
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.databases import add_good_quotes, copy_released_voice, read_format
from tests.support.processes import (
    drop_root_file_access,
    limit_file_size,
    read_stats,
    run_command,
    run_failing_command,
    run_json_command,
    run_process,
)

APPEND_COMMAND = "tee -a posted"
# Reports its start, and posts once the file "resume" exists.
BLOCKING_COMMAND = shlex.join(
    ["sh", "-c", "echo started; until [ -e resume ]; do sleep 0.02; done; cat >> posted"]
)
KILLS = {
    "SIGKILL": lambda pid: os.kill(pid, signal.SIGKILL),
    "SIGKILL to the group": lambda pid: os.killpg(pid, signal.SIGKILL),
    "SIGTERM to the group": lambda pid: os.killpg(pid, signal.SIGTERM),
}


def read_posts():
    return Path("posted").read_text().splitlines() if Path("posted").exists() else []


def test_quote_is_data_and_empty_queue_exits_3(voice_directory):
    text = "We won $(touch expanded); `touch expanded` & more."
    add_good_quotes(voice_directory, text, "Ben won.")
    command = ("next", voice_directory, "--run", APPEND_COMMAND)
    assert run_command(*command, "--dry-run") == f"{text}\n"
    run_command(*command)
    assert run_command("next", voice_directory) == "Ben won.\n"
    result = run_process(*command)
    assert (result.returncode, result.stdout) == (3, "")
    assert (read_posts(), Path("expanded").exists()) == ([text], False)


@pytest.mark.parametrize("command", ["false", "./missing"])
def test_failed_command_keeps_quote_queued(voice_directory, command):
    add_good_quotes(voice_directory, "Ann won.")
    assert "not marked" in run_failing_command("next", voice_directory, "--run", command)
    assert run_json_command("voices")[0]["queue_length"] == 1


@pytest.mark.parametrize(
    "command",
    ["sh -c 'kill -9 $$'", "timeout 0.01 sleep 60", "sh -c 'exit 143'", "sh -c 'exit 28' {}"],
)
def test_killed_or_timed_out_command_leaves_quote_interrupted(voice_directory, command):
    add_good_quotes(voice_directory, "Ann won.", "Ben won.")
    assert "may have been posted" in run_failing_command("next", "coach", "--run", command)
    assert (
        "fast-markov next coach --retry"
        in run_process("next", "coach", "--run", APPEND_COMMAND).stderr
    )
    assert read_posts() == ["Ben won."]


def test_closed_output_marks_nothing(voice_directory):
    add_good_quotes(voice_directory, "Ann won.")
    assert "closed" in run_failing_command("next", "coach", preexec_fn=lambda: os.close(1))
    read_fd, write_fd = os.pipe()
    os.close(read_fd)
    with os.fdopen(write_fd) as pipe:
        assert "closed" in run_failing_command("next", "coach", stdout=pipe)
    assert run_command("next", "coach") == "Ann won.\n"


def test_quote_with_contact_is_held_back_with_notice(voice_directory):
    add_good_quotes(voice_directory, text := "Write to ann@example.org now.")
    result = run_process("next", "coach")
    assert (result.returncode, result.stdout) == (3, "")
    assert "fast-markov next coach --keep-contacts" in result.stderr
    assert "--keep-contacts" in run_process("export", "coach", "--good").stderr
    assert run_command("next", "coach", "--keep-contacts") == f"{text}\n"


def test_empty_queue_message_names_voice(voice_directory):
    assert "queue of the sample" in run_process("next").stderr
    assert "fast-markov ./coach" in run_process("next", voice_directory).stderr


@pytest.mark.parametrize(
    ("text", "arguments", "expected"),
    [
        ("We won $(id); {} 'twice'.", "{} x{}", ["We won $(id); {} 'twice'.", "x{}"]),
        ("--force wins.", "--text {}", ["--text", " --force wins."]),
        ("--force wins.", "-- {}", ["--", "--force wins."]),
    ],
)
def test_placeholder_passes_quote_as_one_argument(voice_directory, text, arguments, expected):
    add_good_quotes(voice_directory, text)
    command = f"""sh -c 'cat; printf "%s\\n" "$@"' sh {arguments}"""
    assert run_command("next", "coach", "--run", command).splitlines() == expected
    assert read_stats("coach")["queue_length"] == 0


@pytest.mark.parametrize("command", ["{}", "echo --text={}", "echo '{} #bot'"])
def test_misplaced_placeholder_is_refused(voice_directory, command):
    add_good_quotes(voice_directory, "Ann won.")
    assert "{}" in run_failing_command("next", "coach", "--run", command)


def test_skip_unblocks_queue_and_posts_nothing(voice_directory):
    add_good_quotes(voice_directory, "Ann won.", "Ben won.")
    assert "--run" in run_failing_command("next", "coach", "--skip", "--run", "cat")
    result = run_process("next", "coach", "--skip")
    assert (result.returncode, result.stdout, "Ann won." in result.stderr) == (0, "", True)
    assert run_json_command("voices")[0]["queue_length"] == 1
    assert run_command("next", "coach") == "Ben won.\n"
    assert run_process("next", "coach", "--skip").returncode == 3


def test_concurrent_bots_post_each_quote_once(voice_directory):
    texts = [f"Team {number} won." for number in range(4)]
    add_good_quotes(voice_directory, *texts)
    command = ("next", voice_directory, "--run", APPEND_COMMAND, "--generate", "--seed", 1)
    with ThreadPoolExecutor(4) as executor:
        list(executor.map(lambda _: run_command(*command), range(8)))
    posts = read_posts()
    assert len(posts) == len(set(posts)) == 8
    assert set(posts) >= set(texts)


def test_slow_command_blocks_neither_rating_nor_another_bot(voice_directory, launch):
    add_good_quotes(voice_directory, "Ann won.")
    process = launch("next", voice_directory, "--run", BLOCKING_COMMAND)
    process.stdout.readline()
    add_good_quotes(voice_directory, "Ben won.")
    run_command("next", voice_directory, "--run", APPEND_COMMAND)
    Path("resume").touch()
    assert process.wait() == 0
    assert read_posts() == ["Ben won.", "Ann won."]
    assert list(voice_directory.glob(".*")) == []


def interrupt_post(launch, directory, command, kill):
    """Run `next`, and call `kill` with its process id once `command` has printed a line."""
    process = launch("next", directory, "--run", command, start_new_session=True)
    process.stdout.readline()
    kill(process.pid)
    process.wait()
    Path("resume").touch()
    # The pipe closes when the command and the watchdog have exited.
    process.stdout.read()


@pytest.mark.parametrize("kill", KILLS.values(), ids=KILLS)
def test_kill_before_command_reads_keeps_quote_queued(voice_directory, launch, kill):
    add_good_quotes(voice_directory, "Ann won.")
    interrupt_post(launch, voice_directory, BLOCKING_COMMAND, kill)
    run_command("next", voice_directory, "--run", APPEND_COMMAND)
    assert read_posts() == ["Ann won."]


@pytest.mark.parametrize("kill", KILLS.values(), ids=KILLS)
def test_kill_after_command_posts_repeats_nothing(voice_directory, launch, kill):
    add_good_quotes(voice_directory, "Ann won.", "Ben won.")
    interrupt_post(launch, voice_directory, "sh -c 'cat >> posted; echo; exec sleep 60'", kill)
    assert "Ann won." in run_process("next", voice_directory, "--run", APPEND_COMMAND).stderr
    assert run_command("next", voice_directory, "--retry") == "Ann won.\n"
    assert read_posts() == ["Ann won.", "Ben won."]
    assert read_stats(voice_directory)["queue_length"] == 0


def test_command_need_not_read_a_quote_that_exceeds_the_pipe_buffer(voice_directory):
    add_good_quotes(voice_directory, "We won and won. " * 5_000)
    run_command("next", voice_directory, "--run", "true")


def test_generation_option_is_refused_without_generate(voice_directory):
    assert "--generate" in run_failing_command("next", voice_directory, "--reply", "Hello?")


@pytest.mark.parametrize("arguments", [(), ("--generate", "--start", "We")])
def test_full_disk_stops_command_from_running(voice_directory, arguments):
    add_good_quotes(voice_directory, "Ann won.")
    command = ("next", voice_directory, "--run", "touch ran", *arguments)
    assert "disk" in run_failing_command(*command, preexec_fn=limit_file_size(0))
    assert not Path("ran").exists()


def test_read_only_format_1_voice_opens_but_does_not_post(tmp_path, isolated_home):
    directory = copy_released_voice(tmp_path / "old")
    for path in (directory / "ratings.db", directory, isolated_home):
        path.chmod(0o500)
    read_only = {"preexec_fn": drop_root_file_access}
    assert read_stats(directory, **read_only)["queue_length"] == 3
    assert run_command("next", directory, "--dry-run", **read_only)
    assert "writable" in run_failing_command("next", directory, **read_only)
    assert read_format(directory) == 1
    for path in (directory, isolated_home):
        path.chmod(0o700)
