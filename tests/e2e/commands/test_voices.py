"""Which voice a command opens, its settings, and how its ratings are found again."""

import shutil
from pathlib import Path

import pytest

from tests.support.processes import (
    ROOT,
    SAMPLE_PATH,
    read_stats,
    run_command,
    run_json_command,
    run_process,
    run_rate_command,
)

OTHER_TEXT = "The tide comes in at noon. The gulls go out at dawn.\n"


def test_default_voice_is_sample_with_ratings_in_data_directory(isolated_home):
    [quote, _] = run_json_command("rate", typed="good\n")
    assert quote["byline"] == (ROOT / "byline").read_text().strip()
    stats = read_stats()
    assert stats["ratings"]["good"] == 1
    assert Path(stats["ledger"]).is_relative_to(isolated_home / "data")
    assert list(Path().iterdir()) == []


def test_default_voice_is_working_directory_with_input():
    Path("input").write_text(OTHER_TEXT)
    assert run_command("sentences").split() == OTHER_TEXT.split()


def test_default_voice_is_working_directory_with_voice_toml():
    Path("sea.txt").write_text(OTHER_TEXT)
    Path("voice.toml").write_text('sources = ["sea.txt"]')
    assert run_command("sentences").split() == OTHER_TEXT.split()


def test_default_byline_is_file_name():
    shutil.copy(SAMPLE_PATH, "letters.txt")
    assert run_json_command("say", "letters.txt")[0]["byline"] == "Letters"
    assert run_json_command("say", "letters.txt", "--byline", "Zoë")[0]["byline"] == "Zoë"


def test_file_name_may_start_with_tilde():
    Path("~draft.txt").write_text(OTHER_TEXT)
    assert run_command("sentences", "~draft.txt").split() == OTHER_TEXT.split()


def test_voice_toml_options_equal_flags(voice_directory):
    flags = "--seed 4 --style classic --fragment 3 --sentences 2 --max-chars 190 --ban we"
    expected = run_json_command("say", voice_directory, "-n", 5, *flags.split())
    (voice_directory / "voice.toml").write_text(
        'seed = 4\nstyle = "classic"\nfragment = 3\nsentences = 2\nmax_chars = 190\nban = ["we"]\n'
    )
    assert run_json_command("say", voice_directory, "-n", 5) == expected
    assert {(len(quote["sentences"]), quote["fragment_length"]) for quote in expected} == {(2, 3)}


def test_flags_override_voice_toml(voice_directory):
    (voice_directory / "voice.toml").write_text('sentences = 1\nbyline = "The office"\n')
    [quote] = run_json_command("say", voice_directory, "--sentences", 3)
    assert (len(quote["sentences"]), quote["byline"]) == (3, "The office")


def test_ban_flag_adds_to_voice_toml(voice_directory):
    (voice_directory / "voice.toml").write_text('ban = ["we"]')
    words = run_command("say", voice_directory, "-n", 20, "--ban", "our").lower().split()
    assert {"we", "our"}.isdisjoint(words)


def test_piece_sources_distinguish_voice_directories(voice_directory):
    Path("sea").mkdir()
    Path("sea/input").write_text(OTHER_TEXT)
    quotes = run_json_command("say", voice_directory, "sea", "-n", 5)
    sources = {piece["source"] for quote in quotes for piece in quote["pieces"]}
    assert sources == {f"{voice_directory.name}/input", "sea/input"}


def test_voice_toml_sets_sources_length_range_units_and_marker(voice_directory):
    (voice_directory / "more.txt").write_text("She sped 90 mph to North++Dakota today.")
    (voice_directory / "voice.toml").write_text(
        "sources = ['more.txt']\nlength_range = [3, 4]\nunits = ['\\d+ mph']\nmarker = '++'\n"
    )
    assert read_stats(voice_directory)["lengths"] == {"3": 1, "4": 1}
    assert run_json_command("follow", voice_directory, "--after", "she sped") == [{"90 mph": 1}]
    assert run_json_command("follow", voice_directory, "--after", "90 mph to") == [
        {"north dakota": 1}
    ]


def test_voice_directory_serves_old_ratings_to_new_text_only_once_attached(voice_directory):
    source = voice_directory
    good, *_ = run_rate_command(source, "good bad neutral")
    (voice_directory / "input").write_text(OTHER_TEXT)
    assert run_command("sentences", source).split() == OTHER_TEXT.split()
    assert sum(read_stats(source, "--attach-ratings", source)["ratings"].values()) == 3
    assert run_command("sentences", source).split() == [*OTHER_TEXT.split(), *good["text"].split()]


def test_rating_continues_after_text_edit(voice_directory):
    run_rate_command(voice_directory, "good bad " * 5)
    paragraphs = SAMPLE_PATH.read_text().split("\n\n")
    (voice_directory / "input").write_text("\n\n".join(paragraphs[::2]))
    run_rate_command(voice_directory, "undo undo good good")
    assert read_stats(voice_directory)["ratings"] == {"good": 6, "bad": 4, "neutral": 0}


def test_moved_voice_directory_keeps_ratings(voice_directory, tmp_path):
    run_rate_command(voice_directory, "good bad good")
    before = run_command("say", voice_directory, "-n", 5, "--seed", 1)
    moved = voice_directory.rename(tmp_path / "a new path?#%20é")
    environment = {"FAST_MARKOV_HOME": str(tmp_path / "another home")}
    assert run_command("say", moved, "-n", 5, "--seed", 1, env=environment) == before
    assert read_stats(moved, env=environment)["ratings"] == {"good": 2, "bad": 1, "neutral": 0}


def test_ratings_are_found_by_resolved_path(voice_directory, tmp_path):
    for directory in (tmp_path, voice_directory):
        shutil.copy(SAMPLE_PATH, directory / "letters.txt")
    run_rate_command("letters.txt", "good")
    assert read_stats("../letters.txt", cwd=voice_directory)["ratings"]["good"] == 1
    assert read_stats("letters.txt", cwd=voice_directory)["ratings"]["good"] == 0


def test_mashup_ratings_are_separate_and_order_independent(voice_directory):
    Path("sea.txt").write_text(OTHER_TEXT)
    run_rate_command(voice_directory, "good", "sea.txt")
    assert read_stats("sea.txt", voice_directory)["ratings"]["good"] == 1
    assert read_stats(voice_directory)["ratings"]["good"] == 0


@pytest.mark.parametrize(
    "command", ["init new letters.txt", "export letters.txt --format folder -o new"]
)
def test_new_voice_directory_gets_ratings(command):
    shutil.copy(SAMPLE_PATH, "letters.txt")
    run_rate_command("letters.txt", "good bad")
    run_command(*command.split())
    for key in ("ratings", "words", "starters", "lengths"):
        assert read_stats("new")[key] == read_stats("letters.txt")[key]


def test_notice_gives_flag_that_attaches_ratings():
    shutil.copy(SAMPLE_PATH, "letters.txt")
    run_rate_command("letters.txt", "good")
    shutil.copy("letters.txt", "copy.txt")
    flags = run_process("stats", "copy.txt").stderr.split()[-2:]
    assert read_stats("copy.txt", *flags)["ratings"]["good"] == 1
