"""The interface that releases 0.1.0 and 0.2.0 documented. A change here needs an upgrade step."""

import dataclasses
import inspect
import json
import pkgutil
import re
from pathlib import Path
from random import Random

import pytest

import engine
import engine.export
from engine import Options, Voice, VoiceError
from tests.support.databases import add_good_quotes
from tests.support.processes import make_voice_directory, run_command, run_json_command
from tui.app import bindings

VOICE_FLAGS = """--seed --byline --speaker --column --language --source-speaker --source-column
    --all-speakers --encoding --keep-contacts --attach-ratings"""
GENERATION_FLAGS = """--start --about --reply --ban --min-chars --max-chars --sentences --style
    --fragment --order --weight --allow-copies --no-taste --topic --quality"""
FLAGS_BY_COMMAND = {
    "": f"--version {VOICE_FLAGS} {GENERATION_FLAGS}",
    "say": f"-n --json {VOICE_FLAGS} {GENERATION_FLAGS}",
    "rate": f"--json {VOICE_FLAGS} {GENERATION_FLAGS}",
    "next": f"--run --generate --retry --dry-run --json {VOICE_FLAGS} {GENERATION_FLAGS}",
    "export": f"""-n -o --output --good --format --force --theme --shape {VOICE_FLAGS}
        {GENERATION_FLAGS}""",
    "voices": "--json",
    "stats": f"--json {VOICE_FLAGS}",
    "follow": f"--json --after {VOICE_FLAGS}",
    "sentences": VOICE_FLAGS,
    "init": VOICE_FLAGS,
}
ENGINE_NAMES = """ALL_SPEAKERS QUALITIES REASONS STANDARD_INPUT STYLES CardError Chain
    ConstraintError Entry FileReport MixPart ModelError ModelStatus OptionError Options Piece
    ProgressCallback Quote Rating RequestCancelledError SourceError SourcePreview
    SpeakerRequiredError Stats StorageError TableChain Voice VoiceError VoiceSummary WriteError
    expand_user get_model_status install_model is_voice_directory list_voices mix_voices
    preview_source remove_model sanitize_text write_atomically"""
FIELDS_BY_CLASS = {
    "Options": """seed byline min_chars max_chars sentences fragment style order start about reply
        ban weight allow_copies no_taste speaker column language all_speakers keep_contacts quality
        attach_ratings source_speaker source_column encoding topic""",
    "Quote": """text byline sentences fragment_length pieces original quality coherence
        is_exhausted""",
    "Piece": "text source origin sentence",
    "FileReport": "name words sentences skipped",
    "Stats": """ratings lengths starters words words_added good_share likes dislikes files ledger
        queue_length unused_share summary""",
    "VoiceSummary": "name sources options ratings queue_length last_used ledger is_available error",
    "SourcePreview": "name byline sentences speakers needs_speaker",
}
PARAMETERS_BY_METHOD = {
    "open": "sources options rng progress",
    "close": "",
    "format_notices": "format_option",
    "set_steering": "",
    "quote": "",
    "generate_quotes": "count",
    "edit": "quote text",
    "reroll": "quote index",
    "keep_sentence": "quote index",
    "drop_sentence": "quote index",
    "append_sentence": "quote",
    "suggest_endings": "quote count",
    "suggest_openings": "quote count",
    "filter_quotes": "quotes options",
    "supports_high_quality": "",
    "prepare": "",
    "has_prepared_quote": "",
    "foresee": "quote",
    "rate": "quote rating reason",
    "rerate": "entry rating reason",
    "set_reason": "entry reason",
    "edit_entry": "entry text rating",
    "undo": "",
    "record_choice": "chosen rejected",
    "delete_choice": "choice_id",
    "history": "search limit rating",
    "list_library": "search limit",
    "good_quotes": "entries",
    "move_entry": "entry target",
    "delete_entries": "entries",
    "post_next": "publish generate retry",
    "list_interrupted": "",
    "stats": "",
    "sentences": "",
    "follow": "after",
    "uses_file": "path",
    "save_as": "folder grown keep_ratings",
}
PARAMETERS_BY_FUNCTION = {
    "engine.preview_source": "source options progress",
    "engine.mix_voices": "parts",
    "engine.install_model": "progress",
    "engine.write_atomically": "path content",
    "engine.export.render_export": "quotes export_format language gallery",
    "engine.export.render_snapshot": "quote language",
    "engine.export.render_card": "quote language theme shape",
    "engine.export.resolve_format": "path requested_format",
    "engine.export.write_export": "path content is_source force",
    "engine.export.write_cards": "directory quotes language is_source force theme shape",
    "engine.export.check_destination": "path is_source force",
    "engine.export.record_export": "content",
    "engine.export.save_snapshot": "quote language directory",
    "engine.export.save_card": "quote language directory theme shape",
    "engine.export.save_gallery": "quotes byline language directory",
} | {f"engine.Voice.{name}": parameters for name, parameters in PARAMETERS_BY_METHOD.items()}
ACTION_IDS = """good bad neutral undo edit reroll steer unsteer pieces snapshot gallery copy history
    theme palette help quit reason_grammar reason_sense reason_repeat reason_dull keep drop endings
    openings append open stats library image model"""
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
quality = "fast"
keep_contacts = false
encoding = "utf-8"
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
    assert set(engine.__all__) >= set(ENGINE_NAMES.split())
    assert all(hasattr(engine, name) for name in engine.__all__)
    assert [rating.value for rating in engine.Rating] == ["good", "bad", "neutral"]


@pytest.mark.parametrize("class_name", FIELDS_BY_CLASS)
def test_dataclass_keeps_released_fields_in_order(class_name):
    expected = FIELDS_BY_CLASS[class_name].split()
    names = [field.name for field in dataclasses.fields(getattr(engine, class_name))]
    assert names[: len(expected)] == expected


@pytest.mark.parametrize("function_name", PARAMETERS_BY_FUNCTION)
def test_function_keeps_released_parameters(function_name):
    expected = PARAMETERS_BY_FUNCTION[function_name].split()
    parameters = inspect.signature(pkgutil.resolve_name(function_name)).parameters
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


def test_library_supports_released_queue_workflow(voice_directory):
    add_good_quotes(voice_directory, "Ann won.", "Ben won.")
    [summary], posted = engine.list_voices(), []
    with Voice.open(*summary.sources, options=summary.options) as voice:
        first, second = voice.list_library()
        voice.move_entry(second, first)
        assert voice.post_next(posted.append).text == "Ben won."
        assert [entry.is_queued for entry in voice.list_library()] == [False, True]
        assert voice.list_library()[0].posted_at
    assert [quote.text for quote in posted] == ["Ben won."]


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
        assert set(found) >= {"text", "byline", "sentences", "fragment_length", "pieces", "quality"}
        assert set(found["pieces"][0]) >= {"text", "source"}
    [stats] = run_json_command("stats")
    assert set(stats) >= {"voice", *FIELDS_BY_CLASS["Stats"].split()}
    assert stats["ratings"] == {"good": 1, "bad": 0, "neutral": 0}
    assert set(stats["files"][0]) >= set(FIELDS_BY_CLASS["FileReport"].split())
    assert set(run_json_command("voices")[0]) >= set(FIELDS_BY_CLASS["VoiceSummary"].split())
    assert run_json_command("follow", "--after", "I want")[0]["to"] > 0


@pytest.mark.parametrize("export_format", ["html", "json", "text", "fortune", "png", "folder"])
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
