"""Properties of every reader: complete output, the size limit, and damaged input."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.common.errors import SourceError
from engine.readers import ContentFilter, read_bytes, size_limit
from tests.support.format_samples import FORMATS, encode_content

PARAGRAPHS = ["The café was shut, so we walked home.", "Nobody minded the rain.", "We slept well."]
SAMPLES = {
    label: (name, encode_content(build(PARAGRAPHS)))
    for label, name, build in FORMATS
    if label != "count table"
}
JSON_LABELS = [label for label, (name, _) in SAMPLES.items() if name.endswith((".json", ".js"))]
DELIMITED_LABELS = [*JSON_LABELS, "EPUB", "DOCX", "ODT", "PDF", "RTF", "plain text in a tar.gz"]
JSON_VALUES = st.sampled_from([None, True, 0, 1.5, "", "x", [], [None], [[]], {}, {"text": {}}])
SYNTAX = st.sampled_from(
    [b"", b"\n", b'"', b"\\", b"<", b"{", b"}", b"[", b":", b"\0", b"\xff", b"-->", b"99999999999"]
)


def read_text(name, data):
    documents = read_bytes(data, name, ContentFilter(all_speakers=True)).documents
    return " ".join([*paragraph.split() for item in documents for paragraph in item.paragraphs])


@pytest.mark.parametrize("label", SAMPLES)
def test_prose_is_read_with_and_without_a_file_name(label):
    name, data = SAMPLES[label]
    text = read_text(name, data)
    assert PARAGRAPHS[0] in text
    assert PARAGRAPHS[2] in text
    assert set(text.split()) <= {*" ".join(PARAGRAPHS).split(), "Well.", "Quite", "so."}
    assert label == "Markdown" or read_text("standard input", data) == text


@pytest.mark.parametrize(("label", "name", "build"), FORMATS, ids=[item[0] for item in FORMATS])
def test_size_limit_applies_to_uncompressed_text(monkeypatch, label, name, build):
    data = encode_content(build(["It rained all day and all night. " * 1000]))
    monkeypatch.setattr(size_limit, "MAX_SOURCE_BYTES", 20_000)
    with pytest.raises(SourceError, match="too large"):
        read_text(name, data)


@pytest.mark.parametrize("label", DELIMITED_LABELS)
@pytest.mark.parametrize("fraction", [0.3, 0.6, 0.97])
def test_truncated_file_is_rejected(label, fraction):
    name, data = SAMPLES[label]
    with pytest.raises(SourceError, match=r"truncated|damaged|not valid JSON"):
        read_text(name, data[: int(len(data) * fraction)])


@pytest.mark.parametrize("label", SAMPLES)
@settings(max_examples=20)
@given(
    edits=st.lists(
        st.tuples(st.integers(0, 999), st.integers(0, 9), SYNTAX), min_size=1, max_size=3
    )
)
def test_mutated_bytes_raise_only_source_error(label, edits):
    name, data = SAMPLES[label]
    for permille, deleted_count, inserted in edits:
        index = len(data) * permille // 1000
        data = data[:index] + inserted + data[index + deleted_count :]
    with suppress(SourceError):
        read_text(name, data)


def list_slots(value):
    """Return a (container, key) pair for each value nested in `value`."""
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    return [*((value, key), *list_slots(value[key])) for key in keys]


@pytest.mark.parametrize("label", JSON_LABELS)
@settings(max_examples=40)
@given(data=st.data())
def test_mutated_json_structure_raises_only_source_error(label, data):
    name, content = SAMPLES[label]
    prefix, separator, body = content.decode().rpartition(" = ")
    root = json.loads(body)
    slots = list_slots(root)
    container, key = slots[data.draw(st.integers(0, len(slots) - 1))]
    container[key] = data.draw(JSON_VALUES)
    with suppress(SourceError):
        read_text(name, (prefix + separator + json.dumps(root)).encode())
