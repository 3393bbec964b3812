from collections import Counter
from contextlib import ExitStack

import pytest

from engine import Options, Voice
from tests.support.corpora import SEA_TEXT
from tests.support.invariants import (
    SAMPLE_TEXT,
    SHORT_TEXT,
    assert_invariants,
    build_freshness_evaluator,
)

TEXTS = {"sea.txt": SEA_TEXT, "sport.txt": SAMPLE_TEXT}


@pytest.fixture
def open_mashup(tmp_path):
    for name, text in TEXTS.items():
        (tmp_path / name).write_text(text, "utf-8")
    with ExitStack() as voices:
        yield lambda **options: voices.enter_context(
            Voice.open(*TEXTS, options=Options(seed=1, **options))
        )


def normalize_typography(text):
    return text.strip().lower().translate(str.maketrans("“”‘’", "\"\"''"))


def measure_sea_share(voice, quote_count=40):
    char_counts = Counter()
    for _ in range(quote_count):
        for piece in voice.quote().pieces:
            char_counts[piece.source] += len(piece.text)
    return char_counts["sea.txt"] / char_counts.total()


def test_sentences_mix_sources_of_very_different_sizes(open_mashup, style):
    voice = open_mashup(style=style)
    evaluator, mixed_count = build_freshness_evaluator(voice), 0
    for _ in range(20):
        quote = voice.quote()
        assert_invariants(quote, evaluator)
        mixed_count += any(
            len({piece.source for piece in quote.pieces if piece.sentence == index}) == 2
            for index in range(len(quote.sentences))
        )
    assert mixed_count >= 16


def test_weights_change_the_share_of_a_source(open_mashup, style):
    less, equal, more = (
        measure_sea_share(open_mashup(style=style, weight=weight))
        for weight in [(1, 9), (), (9, 1)]
    )
    assert 0.3 < equal < 0.7
    assert 0 < less < equal - 0.15
    assert equal + 0.15 < more < 1


def test_weight_of_zero_excludes_a_source(open_mashup, style):
    assert measure_sea_share(open_mashup(style=style, weight=(0, 1)), 10) == 0


def test_each_piece_is_a_span_of_its_source(open_mashup, style):
    voice = open_mashup(style=style)
    sentences = {}
    for name in TEXTS:
        with Voice.open(name) as source_voice:
            sentences[name] = set(map(normalize_typography, source_voice.sentences()))
    for _ in range(15):
        quote = voice.quote()
        for piece in quote.pieces:
            assert normalize_typography(piece.origin) in sentences[piece.source]
            assert normalize_typography(piece.text) in normalize_typography(piece.origin)
            assert piece.text.strip() in quote.sentences[piece.sentence]


@pytest.mark.parametrize(
    "options",
    [
        {"about": "whale"},
        {"about": "nachos"},
        {"start": "The mate", "about": "nachos"},
        {"start": "Adversity", "about": "lantern", "ban": ("we",), "max_chars": 280},
    ],
    ids=str,
)
def test_steering_applies_to_both_sources(open_mashup, style, options):
    voice = open_mashup(style=style)
    for _ in range(2):
        assert_invariants(voice.quote(**options), **options)


def test_byline_names_every_source(open_mashup):
    assert open_mashup().quote().byline == "Sea & Sport"


def test_pieces_from_a_directory_name_their_files(tmp_path, style):
    texts = {"sea.txt": SEA_TEXT, "sport.txt": SHORT_TEXT.replace("##", " ")}
    for name, text in texts.items():
        (tmp_path / name).write_text(text, "utf-8")
    with Voice.open(tmp_path, options=Options(seed=1, style=style)) as voice:
        pieces = [piece for _ in range(15) for piece in voice.quote().pieces]
    assert {piece.source.rpartition("/")[2] for piece in pieces} == set(texts)
    for piece in pieces:
        assert normalize_typography(piece.text) in normalize_typography(
            " ".join(texts[piece.source.rpartition("/")[2]].split())
        )
