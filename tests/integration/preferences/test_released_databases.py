"""Voices rated with released versions load completely.

Never regenerate a fixture. A new format adds a directory and a JSON file of its expected content.
"""

import json
import shutil
from pathlib import Path

import pytest

from engine import Voice
from engine.storage.schema import SCHEMA_VERSION
from tests.support.databases import read_choices

FIXTURE_DIRECTORY = Path(__file__).parents[2] / "fixtures"


@pytest.fixture(params=range(1, SCHEMA_VERSION + 1), ids="format-{}".format)
def released_voice(request, tmp_path):
    name = f"format-{request.param}"
    expected = json.loads((FIXTURE_DIRECTORY / f"{name}.json").read_text(encoding="utf-8"))
    return shutil.copytree(FIXTURE_DIRECTORY / name, tmp_path / name), expected


def test_released_database_loads_every_rating(released_voice):
    directory, expected = released_voice
    with Voice.open(directory) as voice:
        entries, stats, sentences = voice.history()[::-1], voice.stats(), list(voice.sentences())
    assert stats.ratings == expected["ratings"]
    assert {str(length): count for length, count in stats.lengths.items()} == expected["lengths"]
    for entry, record in zip(entries, expected["entries"], strict=True):
        assert (entry.rating, entry.at.isoformat()) == (record["rating"], record["at"])
        assert entry.quote.original == record["original"]
        for name in ("reason", "coherence", "posted_at", "humor"):
            assert getattr(entry, name) == record.get(name)
        assert entry.quote.as_json().items() >= record["quote"].items()
        guest_pieces = [piece.text for piece in entry.quote.pieces if piece.is_guest]
        assert guest_pieces == record.get("guest_pieces", [])
        assert entry.has_guest is bool(guest_pieces)
        is_in_text = entry.rating == "good" and not guest_pieces
        assert set(sentences).issuperset(entry.quote.sentences) == is_in_text


def test_released_database_keeps_queue_order_and_choices(released_voice):
    directory, expected = released_voice
    good = [record["quote"]["text"] for record in expected["entries"] if record["rating"] == "good"]
    with Voice.open(directory) as voice:
        assert [entry.text for entry in voice.list_library()] == expected.get("library", good)
    assert read_choices(directory) == expected.get("choices", [])


def test_released_database_supports_undo_and_rating(released_voice):
    directory, expected = released_voice
    *earlier_texts, last_text = (record["quote"]["text"] for record in expected["entries"])
    with Voice.open(directory) as voice:
        assert voice.undo().quote.text == last_text
        new_text = voice.rate(voice.quote(), "good").quote.text
    with Voice.open(directory) as voice:
        assert [entry.quote.text for entry in reversed(voice.history())] == [
            *earlier_texts,
            new_text,
        ]
