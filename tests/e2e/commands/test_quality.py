"""`--quality` and the `model` command, without the real model."""

import json

import pytest

from engine import get_model_status
from engine.scoring.model_files import CHECKSUM_FILE_NAME
from tests.support.processes import (
    run_command,
    run_failing_command,
    run_json_command,
    run_process,
)

GERMAN_TEXT = """
Der alte Hund lag den ganzen Tag auf der warmen Treppe vor dem Haus. Meine Schwester hat gestern
auf der Straße einen kleinen Vogel gefunden. Wir sind mit dem Zug in die Stadt gefahren, und es hat
nicht geregnet. Ich habe in der Küche mit dem Nachbarn über das Wetter gesprochen. Die Kinder
spielen am Abend in der Scheune, und sie wollen nicht schlafen.
"""


@pytest.fixture(autouse=True)
def offline_hub(monkeypatch):
    """Make an unexpected download fail without using the network."""
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


@pytest.fixture
def damaged_model():
    """A model that counts as installed, and that fails any command that loads it."""
    directory = get_model_status().directory
    directory.mkdir(parents=True)
    (directory / CHECKSUM_FILE_NAME).write_text("0")
    return directory


def test_status_without_a_model_states_the_size_and_the_directory():
    status, output = get_model_status(), run_command("model", "status")
    assert "not installed" in output
    assert f"{status.download_bytes / 1e6:.0f} MB into {status.directory.parent}" in output
    assert not status.directory.parent.exists()


def test_status_and_remove_with_a_model(damaged_model):
    assert f"is installed in {damaged_model}" in run_command("model", "status")
    assert "Removed" in run_command("model", "remove")
    assert not damaged_model.exists()
    assert "No model" in run_command("model", "remove")


@pytest.mark.parametrize("arguments", [[], ["--quality", "auto"]], ids=str)
def test_auto_never_downloads(voice_directory, arguments):
    result = run_process("say", voice_directory, "--json", *arguments)
    assert (result.returncode, result.stderr) == (0, "")
    assert json.loads(result.stdout)["quality"] == "fast"
    assert not get_model_status().directory.parent.exists()


def test_auto_loads_the_model_for_at_most_20_quotes(voice_directory, damaged_model):
    message = run_failing_command("say", voice_directory, "-n", 20)
    assert "damaged" in message
    assert "--quality" in message
    quotes = run_json_command("say", voice_directory, "-n", 21)
    assert [quote["quality"] for quote in quotes] == ["fast"] * 21


def test_fast_does_not_load_the_model(voice_directory, damaged_model):
    [quote] = run_json_command("say", voice_directory, "--quality", "fast")
    assert quote["quality"] == "fast"


def test_high_on_german_prints_a_notice_and_downloads_nothing():
    result = run_process("say", "-", "--quality", "high", "--seed", 1, "--json", typed=GERMAN_TEXT)
    assert result.returncode == 0
    assert "--quality high applies only to" in result.stderr
    assert json.loads(result.stdout)["quality"] == "fast"
    assert not get_model_status().directory.parent.exists()
