"""PNG cards: typography, fonts, metadata and destinations."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import features

from engine import CardError, OptionError, WriteError
from engine.common.provenance import is_own_export
from engine.export import render_card, save_card, write_cards, write_export
from engine.export.cards import fonts
from engine.export.cards.layout import fit_text
from engine.export.cards.style import normalize_typography
from engine.export.cards.typesetter import Typesetter
from tests.support.cards import get_smallest_margin, open_card, write_font
from tests.support.processes import read_directory

SENTENCE = "We don’t rebuild; we recommit to the people who park here, and to those who won’t. "
CHINESE = "他说：“我们不重建，我们重新投入。”︰（谁也没有看见！）"
HEBREW = "שלום עולם"
SHAPING_FEATURE = "feature kern { pos triangle triangle -10; } kern;"


@pytest.fixture(autouse=True)
def font_directory(tmp_path_factory, monkeypatch):
    """The only directory of installed fonts. It starts empty."""
    data_directory = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("XDG_DATA_HOME", str(data_directory))
    monkeypatch.setenv("XDG_DATA_DIRS", str(data_directory))
    monkeypatch.setattr(fonts, "_PLATFORM_DIRECTORIES", ())
    (data_directory / "fonts").mkdir()
    return data_directory / "fonts"


@pytest.fixture
def render_text(make_quotes):
    def render_quote(text, byline="The Director", **options):
        return render_card(make_quotes(text, byline=byline)[0], "en", **options)

    return render_quote


def lay_out_text(text):
    return fit_text(Typesetter(text, fonts.FontSelector("en")), 860, 620, 20, 116)


def is_never_source(path):
    return False


@pytest.mark.parametrize(("shape", "size"), [("square", (1080, 1080)), ("wide", (1920, 1080))])
@pytest.mark.parametrize(
    ("text", "byline"),
    [("No.", ""), (SENTENCE * 6, "Ann & " * 30), ("W" * 500, "W" * 80), ("Мы верим.", "Чехов")],
    ids=["short", "long", "unbreakable", "Cyrillic"],
)
def test_text_stays_within_margins(render_text, text, byline, shape, size):
    image = open_card(render_text(text, byline, shape=shape))
    assert image.size == size
    assert get_smallest_margin(image) >= 40


def test_theme_sets_background(render_text):
    light, dark = (open_card(render_text("No.", theme=theme)) for theme in ("light", "dark"))
    assert max(dark.getpixel((0, 0))) < 50 < 200 < min(light.getpixel((0, 0)))
    with pytest.raises(OptionError, match="light or dark"):
        render_text("No.", theme="sepia")


def test_metadata_has_alt_text(render_text):
    metadata = open_card(render_text("Мы <b> & we.", "Zoë")).text
    expected = "A generated quote in the voice of Zoë: Мы <b> & we."
    assert metadata["Description"] == expected
    assert "".join(ElementTree.fromstring(metadata["XML:com.adobe.xmp"]).itertext()) == expected


@pytest.mark.parametrize("word_count", [7, 12, 17, 30, 55, 100])
def test_lines_are_balanced_and_keep_words_whole(word_count):
    text = " ".join((SENTENCE * 7).split()[:word_count])
    block = lay_out_text(text)
    assert " ".join(block.lines) == text
    assert max(block.widths) * 0.6 < min(block.widths) <= max(block.widths) <= 861


def test_long_word_is_split_only_if_font_would_be_too_small():
    assert "Donaudampfschifffahrt" in lay_out_text("Die Donaudampfschifffahrt endet.").lines
    block = lay_out_text("argh" * 30)
    assert "".join(block.lines) == "argh" * 30
    assert block.size > 50


@pytest.mark.parametrize("repeat_count", [1, 2, 5, 18])
def test_chinese_lines_keep_punctuation_attached(font_directory, repeat_count):
    write_font(font_directory / "Han.ttf", CHINESE)
    lines = lay_out_text(CHINESE * repeat_count).lines
    assert "".join(lines) == CHINESE * repeat_count
    assert not [line for line in lines if line[0] in "，。：︰！”）" or line[-1] in "“（"]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "\"'Tis Al's,\" I said ('no') in '99.", "“’Tis Al’s,” I said (‘no’) in ’99."),
        ("en", '"But—" he said—"no."', "“But—” he said—“no.”"),
        ("de-AT", 'Er sagte "nein".', "Er sagte „nein“."),
        ("zh", '他说"不"了。', "他说“不”了。"),
        ("en", "«Cafe\u0301»\x1b[31m\n„so“", "«Café» „so“"),
    ],
)
def test_straight_quotation_marks_become_curly(language, text, expected):
    assert normalize_typography(text, language) == expected


@pytest.mark.parametrize(("character", "code_point"), [("梦", "U\\+68A6"), ("🎉", "U\\+1F389")])
def test_missing_glyph_is_refused_until_font_is_installed(
    render_text, font_directory, character, code_point
):
    (font_directory / "Damaged.ttf").write_bytes(b"\0\1\0\0 truncated")
    write_font(font_directory / "LastResort.ttf", character)
    write_font(font_directory / "Empty.ttf", character, is_blank=True)
    for text, byline in [(f"We {character}.", ""), ("We win.", character)]:
        with pytest.raises(CardError, match=f"no installed font has {code_point}"):
            render_text(text, byline)
    write_font(font_directory / "Zeta.ttf", character)
    image = open_card(render_text(character, ""))
    assert max(image.getpixel((540, 570))) < 50  # Inside the triangle.


@pytest.mark.parametrize("text", [HEBREW, "नमस्ते"])
def test_shaped_script_is_refused_without_shaping_library(
    render_text, font_directory, monkeypatch, text
):
    write_font(font_directory / "Script.ttf", text, features=SHAPING_FEATURE)
    monkeypatch.setattr(features, "check_feature", lambda name: False)
    with pytest.raises(CardError, match="FriBiDi"):
        render_text(text)


@pytest.mark.parametrize("can_shape", {False, features.check_feature("raqm")})
def test_stray_variation_selector_is_invisible(render_text, font_directory, monkeypatch, can_shape):
    write_font(font_directory / "Emoji.ttf", " \ufe0f")
    monkeypatch.setattr(features, "check_feature", lambda name: can_shape)
    actual, expected = (open_card(render_text(text)) for text in ("We \ufe0fwin.", "We win."))
    assert actual.tobytes() == expected.tobytes()


@pytest.mark.skipif(not features.check_feature("raqm"), reason="FriBiDi is not installed")
def test_right_to_left_text_needs_one_font_with_shaping_tables(render_text, font_directory):
    write_font(font_directory / "Unshaped.ttf", HEBREW + "!")
    write_font(font_directory / "Hebrew.ttf", HEBREW, features=SHAPING_FEATURE)
    assert get_smallest_margin(open_card(render_text(HEBREW))) >= 40
    with pytest.raises(CardError, match="right-to-left"):
        render_text(HEBREW + "!")


@pytest.mark.parametrize(("text", "message"), [(SENTENCE * 40, "too many"), ("\u200b", "no print")])
def test_unfit_text_is_refused_and_nothing_is_saved(make_quotes, text, message):
    with pytest.raises(CardError, match=message):
        save_card(make_quotes(text)[0], "en")
    assert list(Path().iterdir()) == []


def test_saved_card_is_replaceable_until_edited(make_quotes):
    [quote] = make_quotes("We win.")
    first, second = (save_card(quote, "en") for _ in range(2))
    assert second.match("snapshots/*-we-win-2.png")
    write_export(first, b"new", is_never_source)
    second.write_bytes(second.read_bytes().replace(b"We win", b"We won"))
    assert is_own_export(second)
    with pytest.raises(WriteError, match="was edited"):
        write_export(second, b"new", is_never_source)


def test_directory_export_replaces_only_unmodified_cards(make_quotes):
    quotes = make_quotes("We win.", "We win.")
    directory = write_cards(Path("a/b"), quotes[:1], "en", is_never_source)
    write_cards(directory, quotes, "en", is_never_source, shape="wide")
    paths = sorted(directory.iterdir())
    assert [path.name for path in paths] == ["001-we-win.png", "002-we-win.png"]
    assert open_card(paths[0].read_bytes()).width == 1920
    open_card(paths[1].read_bytes()).rotate(90).save(paths[1])
    before = read_directory(directory)
    with pytest.raises(WriteError, match="force"):
        write_cards(directory, quotes, "en", is_never_source)
    with pytest.raises(WriteError, match="source"):
        write_cards(directory, quotes, "en", paths[1].__eq__, force=True)
    assert read_directory(directory) == before
    write_cards(directory, quotes, "en", is_never_source, force=True)
    assert all(map(is_own_export, paths))


def test_failed_directory_export_changes_nothing(make_quotes):
    with pytest.raises(CardError):
        write_cards(Path("a/b"), make_quotes("We win.", "梦"), "en", is_never_source)
    with pytest.raises(WriteError, match="settings file"):
        write_cards(Path("input"), make_quotes("We win."), "en", is_never_source)
    assert list(Path().iterdir()) == []
    Path("002-no.png").mkdir()
    with pytest.raises(WriteError, match="not a regular file"):
        write_cards(Path(), make_quotes("We win.", "No."), "en", is_never_source)
    assert list(Path().iterdir()) == [Path("002-no.png")]
