"""The output of say, rate, stats, follow and sentences."""

from pathlib import Path

import pytest

from engine import Voice
from tests.support.processes import (
    read_directory,
    read_stats,
    run_command,
    run_json_command,
    run_process,
    run_rate_command,
)

NOTE_TEXT = "We hope that it rains. We hope that it snows.\nI HOPE so. We love North##Dakota"


@pytest.fixture
def note_file():
    Path("note.txt").write_text(NOTE_TEXT)
    return "note.txt"


def test_say_prints_one_quote_per_line(voice_directory):
    assert len(run_command("say", voice_directory).splitlines()) == 1
    assert len(set(run_command("say", voice_directory, "-n", 7).splitlines())) == 7
    assert run_command("say", voice_directory, "-n", 0) == ""


def test_say_json_describes_each_quote(voice_directory):
    quotes = run_json_command("say", voice_directory, "-n", 10)
    assert len(quotes) == 10
    for quote in quotes:
        assert quote.keys() >= {"text", "byline", "sentences", "fragment_length", "pieces"}
        assert quote["byline"] == "A coach"
        assert quote["fragment_length"] in range(2, 8)
        assert " ".join(quote["sentences"]) == quote["text"]
        assert "".join(piece["text"] for piece in quote["pieces"]) == quote["text"]
        assert {Path(piece["source"]).name for piece in quote["pieces"]} == {"input"}


def test_seed_is_independent_of_hash_randomization(voice_directory):
    run_rate_command(voice_directory, "good bad bad neutral " * 3)

    def generate_quotes(seed, hash_seed):
        return run_command(
            "say", voice_directory, "-n", 5, "--seed", seed, env={"PYTHONHASHSEED": hash_seed}
        )

    assert generate_quotes(0, "1") == generate_quotes(0, "2") != generate_quotes(1, "1")


def test_only_rating_modifies_voice_directory(voice_directory):
    initial_files = read_directory(voice_directory)
    run_command("say", voice_directory)
    run_rate_command(voice_directory, "")
    assert read_directory(voice_directory) == initial_files
    run_rate_command(voice_directory, "good bad")
    rated_files = read_directory(voice_directory)
    assert rated_files == initial_files | {"ratings.db": rated_files["ratings.db"]}
    for command_line in ("say -n 3", "stats", "sentences", "follow --after we", "export -n 1"):
        run_command(*command_line.split(), voice_directory)
    assert read_directory(voice_directory) == rated_files


def test_rate_stores_the_printed_quote(voice_directory):
    output = run_rate_command(voice_directory, "good BAD n")
    assert len(output) == 4
    with Voice.open(voice_directory) as voice:
        stored = [(entry.quote.as_json(), entry.rating) for entry in reversed(voice.history())]
    expected = [quote | {"quality": None, "scores": {}} for quote in output]
    assert stored == list(zip(expected, ["good", "bad", "neutral"], strict=False))


def test_invalid_answer_stores_no_rating(voice_directory):
    result = run_process("rate", voice_directory, typed="splendid\n\ngood\r\n")
    assert result.returncode == 0
    assert len(result.stdout.splitlines()) == 2
    assert "splendid" in result.stderr
    assert read_stats(voice_directory)["ratings"] == {"good": 1, "bad": 0, "neutral": 0}


def test_undo_restores_current_then_previous_session_quotes(voice_directory):
    earlier = run_rate_command(voice_directory, "good bad")
    output = run_rate_command(voice_directory, "neutral undo undo")
    assert output[2:] == [output[0], earlier[1] | {"quality": None, "scores": {}}]
    assert read_stats(voice_directory)["ratings"] == {"good": 1, "bad": 0, "neutral": 0}


def test_undo_without_ratings_prints_notice_and_continues(voice_directory):
    result = run_process("rate", voice_directory, typed="undo\ngood\n")
    assert "no rating to undo" in result.stderr
    assert read_stats(voice_directory)["ratings"]["good"] == 1


def test_stats_json_contains_counts(note_file):
    stats = read_stats(note_file)
    assert stats["ratings"] == {"good": 0, "bad": 0, "neutral": 0}
    assert stats["lengths"] == dict.fromkeys("234567", 1)
    assert stats["starters"] == {"We": 3, "I": 1}
    assert stats["words"] in (16, 17)


def test_stats_text_contains_summary(voice_directory):
    run_rate_command(voice_directory, "good good bad")
    output = run_command("stats", voice_directory, "--byline", "Zoë")
    assert "Zoë" in output
    assert "2 good, 1 bad, 0 neutral" in output
    assert "67%" in output
    assert str(voice_directory / "ratings.db") in output
    assert "input: kept" in output


def test_follow_ignores_case_and_sorts_by_count(note_file):
    assert run_json_command("follow", note_file, "--after", "Hope") == [{"that": 2, "so": 1}]
    assert run_command("follow", note_file, "--after", "hope") == "2\tthat\n1\tso\n"
    assert run_json_command("follow", note_file, "--after", "we despair") == [{}]


def test_sentences_prints_cleaned_text(note_file):
    assert [line.rstrip(".") for line in run_command("sentences", note_file).splitlines()] == [
        "We hope that it rains",
        "We hope that it snows",
        "I HOPE so",
        "We love North Dakota",
    ]
