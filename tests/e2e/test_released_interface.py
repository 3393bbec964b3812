"""The interface that release 0.1.0 documented. A change here needs a changelog upgrade step."""

import dataclasses
import hashlib
import inspect
import json
import os
import re
import shutil
from pathlib import Path
from random import Random

import pytest

import engine
from engine import Options, Voice, VoiceError
from tests.support.processes import ROOT, make_voice_directory, run_command, run_json_command
from tui.app import bindings

FIXTURE_DIRECTORY = ROOT / "tests" / "fixtures" / "format-1-data"
VOICE_FLAGS = "--seed --byline --speaker --column --language"
GENERATION_FLAGS = """--start --about --reply --ban --min-chars --max-chars --sentences --style
    --fragment --order --weight --allow-copies --no-taste"""
FLAGS_BY_COMMAND = {
    "": f"--version {VOICE_FLAGS} {GENERATION_FLAGS}",
    "say": f"-n --json {VOICE_FLAGS} {GENERATION_FLAGS}",
    "rate": f"--json {VOICE_FLAGS} {GENERATION_FLAGS}",
    "export": f"-n -o --output --good --format {VOICE_FLAGS} {GENERATION_FLAGS}",
    "stats": f"--json {VOICE_FLAGS}",
    "follow": f"--json --after {VOICE_FLAGS}",
    "sentences": VOICE_FLAGS,
    "init": VOICE_FLAGS,
}
FIELDS_BY_CLASS = {
    "Options": """seed byline min_chars max_chars sentences fragment style order start about reply
        ban weight allow_copies no_taste speaker column language""",
    "Quote": "text byline sentences fragment_length pieces original",
    "Piece": "text source origin sentence",
    "FileReport": "name words sentences skipped",
    "Stats": "ratings lengths starters words words_added good_share likes dislikes files ledger",
}
PARAMETERS_BY_METHOD = {
    "open": "sources options rng progress",
    "quote": "",
    "edit": "quote text",
    "reroll": "quote index",
    "prepare": "",
    "foresee": "quote",
    "rate": "quote rating",
    "rerate": "entry rating",
    "undo": "",
    "history": "search limit",
    "good_quotes": "",
    "stats": "",
    "sentences": "",
    "follow": "after",
    "save_as": "folder grown",
    "close": "",
}
ACTION_IDS = """good bad neutral undo edit reroll steer unsteer pieces snapshot gallery copy history
    theme palette help quit"""
VOICE_TOML = r"""
seed = 1
byline = "A coach"
min_chars = 40
max_chars = 280
sentences = 2
fragment = 4
style = "ngram"
order = 2
start = "We"
about = "team"
reply = "Is the campus open?"
ban = ["parking"]
weight = [1]
allow_copies = true
no_taste = true
language = "en"
sources = []
length_range = [3, 6]
units = ['\d+ percent']
marker = "##"
"""


@pytest.mark.parametrize("command", FLAGS_BY_COMMAND)
def test_command_lists_released_flags(command):
    listed_flags = set(
        re.findall(r"(?<![\w-])--?[a-z][a-z-]*", run_command(*command.split(), "--help"))
    )
    assert listed_flags >= set(FLAGS_BY_COMMAND[command].split())


def test_engine_exports_released_names():
    expected = "Chain Entry FileReport Options Piece Quote Rating Stats TableChain Voice VoiceError"
    assert set(engine.__all__) >= set(expected.split())
    assert all(hasattr(engine, name) for name in engine.__all__)
    assert [rating.value for rating in engine.Rating] == ["good", "bad", "neutral"]


@pytest.mark.parametrize("class_name", FIELDS_BY_CLASS)
def test_dataclass_keeps_released_fields_in_order(class_name):
    expected = FIELDS_BY_CLASS[class_name].split()
    names = [field.name for field in dataclasses.fields(getattr(engine, class_name))]
    assert names[: len(expected)] == expected


@pytest.mark.parametrize("method_name", PARAMETERS_BY_METHOD)
def test_voice_method_keeps_released_parameters(method_name):
    expected = PARAMETERS_BY_METHOD[method_name].split()
    parameters = inspect.signature(getattr(Voice, method_name)).parameters
    assert [name for name in parameters if name != "self"][: len(expected)] == expected


def test_library_supports_released_workflow(tmp_path):
    with Voice.open(options=Options(seed=1), rng=Random(1)) as voice:
        voice.options = dataclasses.replace(voice.options, max_chars=280)
        assert isinstance(voice.prepare(), bool)
        quote = voice.reroll(voice.quote(about="parking", sentences=2), 1)
        voice.foresee(quote)
        entry = voice.rerate(voice.rate(voice.edit(quote, "We park here."), "bad"), "good")
        assert (entry.id, entry.rating, entry.text) == (1, "good", "We park here.")
        assert (entry.original, entry.byline) == (quote.text, quote.byline)
        assert (entry.fragment_length, list(entry.sentences)) == (
            quote.fragment_length,
            ["We park here."],
        )
        assert entry.at.isoformat() == entry.rated_at
        assert voice.good_quotes() == [entry.quote]
        assert [found.id for found in voice.history("PARK", 5)] == [entry.id]
        assert "We park here." in voice.sentences()
        assert voice.follow("we park")["here"] == 1
        assert (voice.save_as(tmp_path / "grown", grown=True) / "input").is_file()
        assert voice.undo().rating == "bad"
        with pytest.raises(VoiceError):
            voice.quote(about="parkng")


def test_chains_keep_released_methods():
    chain = engine.Chain("abac", order=1, rng=Random(1))
    assert chain.followers("a") == {"b": 1, "c": 1}
    assert list(chain.stream("c", back_off=False)) == []
    assert engine.TableChain([(2, "ab"), (1, "ac")]).followers("a") == {"b": 2, "c": 1}


def test_json_output_keeps_released_keys():
    [quote] = run_json_command("say")
    rated, _ = run_json_command("rate", typed="good\n")
    exported = json.loads(run_command("export", "--good", "--format", "json"))
    for found in (quote, rated, *exported):
        assert set(found) >= {"text", "byline", "sentences", "fragment_length", "pieces"}
        assert set(found["pieces"][0]) >= {"text", "source"}
    [stats] = run_json_command("stats")
    assert set(stats) >= {"voice", *FIELDS_BY_CLASS["Stats"].split()}
    assert stats["ratings"] == {"good": 1, "bad": 0, "neutral": 0}
    assert set(stats["files"][0]) >= set(FIELDS_BY_CLASS["FileReport"].split())
    assert run_json_command("follow", "--after", "I want")[0]["to"] > 0


@pytest.mark.parametrize("export_format", ["html", "json", "text", "fortune", "folder"])
def test_export_writes_released_format(export_format):
    run_command("export", "--format", export_format, "-o", "exported")
    assert Path("exported").exists()


def test_voice_toml_accepts_released_keys(tmp_path):
    directory = make_voice_directory(tmp_path / "coach")
    (directory / "voice.toml").write_text(VOICE_TOML)
    [quote] = run_json_command("say", directory)
    assert (quote["text"][:3], len(quote["sentences"]), quote["fragment_length"]) == ("We ", 2, 4)


def test_app_keeps_released_action_ids():
    assert {binding.id for binding in bindings.RATING_SCREEN_BINDINGS} >= set(ACTION_IDS.split())


@pytest.mark.parametrize(
    ("database_name", "file_names", "speaker", "expected"),
    [
        ("loose-file", ["letters.txt"], "", {"good": 1, "bad": 1, "neutral": 1}),
        ("mashup", ["memos.txt", "letters.txt"], "", {"good": 2, "bad": 1, "neutral": 0}),
        ("speaker", ["play.txt"], "Ada", {"good": 1, "bad": 3, "neutral": 0}),
        ("sample", [], "", {"good": 2, "bad": 0, "neutral": 2}),
    ],
)
def test_format_1_data_directory_is_found(database_name, file_names, speaker, expected, tmp_path):
    shutil.copytree(FIXTURE_DIRECTORY / "sources", tmp_path, dirs_exist_ok=True)
    # Format 1 names a directory after the first source and a hash of the absolute paths.
    paths = sorted((tmp_path / name).resolve() for name in file_names)
    identity = [*map(str, paths), speaker.casefold(), ""] if paths else ["sample"]
    digest = hashlib.sha256("\0".join(identity).encode()).hexdigest()[:16]
    prefix = paths[0].name.replace(".", "-") if paths else "sample"
    directory = Path(os.environ["FAST_MARKOV_HOME"], f"{prefix}-{digest}")
    directory.mkdir(parents=True)
    shutil.copyfile(FIXTURE_DIRECTORY / f"{database_name}.db", directory / "ratings.db")

    arguments = [*file_names, *(["--speaker", speaker] if speaker else [])]
    assert run_json_command("stats", *arguments)[0]["ratings"] == expected
    run_command("rate", *arguments, typed="good\n")
    assert run_json_command("stats", *arguments)[0]["ratings"]["good"] == expected["good"] + 1
