"""Help, usage errors, imports, and the standard streams."""

import os
import re
import shlex
import tomllib
from pathlib import Path

import pytest

from tests.support.processes import (
    ROOT,
    SAMPLE_PATH,
    read_stats,
    run_command,
    run_failing_command,
    run_json_command,
    run_process,
    run_script,
)
from tui.cli.parser import parse_arguments

COMMANDS = [
    *("say", "rate", "next", "voices", "stats", "follow", "sentences", "init", "export"),
    *("model", "guests"),
]


def test_help_lists_each_command_with_valid_example():
    help_text = run_command("--help")
    examples = help_text.partition("examples:\n")[2].splitlines()
    assert {parse_arguments(shlex.split(command_line)[1:])[0] for command_line in examples} == {
        "app",
        *COMMANDS,
    }
    for command in COMMANDS:
        assert re.search(rf"^  {command} +\w", help_text, re.MULTILINE)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(command):
    help_text = run_command(command, "--help")
    assert help_text.startswith(f"usage: fast-markov {command} ")
    assert f"examples:\n  fast-markov {command} " in help_text


def test_version_matches_project():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert run_command("--version") == f"fast-markov {project['version']}\n"


@pytest.mark.parametrize(
    ("command_line", "expected"),
    [
        ("say --colour", "--colour"),
        ("say -n -1", "-n"),
        ("say --style jazz", "--style"),
        ("say --fragment 0", "--fragment"),
        ("say --min-chars 200 --max-chars 100", "--min-chars"),
        ("say --max-chars 3", "--max-chars"),
        ("say --weight 1 --weight 2", "--weight"),
        ("follow", "--after"),
        ("init", "DIRECTORY"),
        ("init ''", "empty"),
        ("export --format folder -o ''", "empty"),
        ("export -n 100001", "100,000"),
        ("say --about team --about campus", "--about"),
        ("sentences --byline Me", "--byline"),
        ("export --format folder", "-o"),
    ],
)
def test_invalid_option_is_named(command_line, expected):
    assert expected in run_failing_command(*shlex.split(command_line))


def test_app_without_terminal_suggests_say():
    assert "fast-markov say" in run_failing_command()


def test_source_can_be_standard_input(isolated_home):
    [quote] = run_json_command("say", "-", typed=SAMPLE_PATH.read_text())
    assert {piece["source"] for piece in quote["pieces"]} == {"standard input"}
    assert read_stats("-", typed="One two three. Four five.")["words"] == 5
    assert not (isolated_home / "data").exists()


def test_standard_input_cannot_be_rated():
    assert "standard input" in run_failing_command("rate", "-", typed=SAMPLE_PATH.read_text())


@pytest.mark.parametrize(
    "command_line", ["say -n 5000", "sentences", "stats", "rate", "export -n 2"]
)
def test_closed_pipe_exits_silently(command_line):
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    with os.fdopen(write_descriptor, "w") as pipe:
        result = run_process(*command_line.split(), stdout=pipe)
    assert (result.returncode, result.stderr) == (0, "")


def test_unwritable_output_fails():
    with Path("/dev/full").open("w") as full_device:
        assert "No space left" in run_failing_command("say", stdout=full_device)


@pytest.mark.parametrize(("command_line", "descriptor"), [("rate", 0), ("say -", 0), ("say", 1)])
def test_closed_standard_stream_causes_no_traceback(command_line, descriptor):
    result = run_process(*command_line.split(), preexec_fn=lambda: os.close(descriptor))
    assert result.returncode in (0, 1)


def test_output_is_utf8_in_any_locale():
    c_locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert (
        run_command("sentences", "-", typed="Das Café ist schön.", env=c_locale)
        == "Das Café ist schön.\n"
    )


@pytest.mark.parametrize(
    ("command_line", "excluded"),
    [
        ("--help", {"numpy", "textual", "jinja2"}),
        ("export --help", {"numpy", "textual", "jinja2"}),
        ("say", {"textual", "jinja2"}),
        ("export -n 1 --format json", {"textual", "jinja2"}),
    ],
)
def test_command_does_not_import_unused_libraries(command_line, excluded):
    result = run_process(*command_line.split(), env={"PYTHONVERBOSE": "1"})
    imported = set(re.findall(r"^import '(\w+)", result.stderr, re.MULTILINE))
    assert result.returncode == 0
    assert "engine" in imported
    assert not imported & excluded


@pytest.mark.parametrize("arguments", [[], ["next"]], ids=["app", "next"])
def test_posix_command_is_refused_without_fork(arguments):
    script = "import os, sys; del os.fork; from tui.cli.main import main; sys.exit(main())"
    result = run_script(script, *arguments)
    assert result.returncode == 1
    assert result.stderr.endswith("On Windows, run fast-markov in WSL.\n")
