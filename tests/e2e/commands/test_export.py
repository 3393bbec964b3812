import json
import re
import subprocess
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

from engine import Voice
from tests.support.cards import open_card
from tests.support.processes import (
    SAMPLE_PATH,
    read_directory,
    read_stats,
    run_command,
    run_failing_command,
    run_json_command,
    run_process,
    run_rate_command,
)

THREE_QUOTES = ("-n", 3, "--seed", 1)


def test_json_and_text_match_say(voice_directory):
    run_rate_command(voice_directory, "good bad good")
    exported = run_command("export", voice_directory, *THREE_QUOTES, "--format", "json")
    assert json.loads(exported) == run_json_command("say", voice_directory, *THREE_QUOTES)
    assert run_command("export", voice_directory, *THREE_QUOTES, "--format", "text") == run_command(
        "say", voice_directory, *THREE_QUOTES
    )


def test_default_format_is_html(voice_directory):
    page = LexborHTMLParser(run_command("export", voice_directory, *THREE_QUOTES)).text()
    assert "A coach" in page
    for quote in run_command("say", voice_directory, *THREE_QUOTES).splitlines():
        assert quote in page


def test_strfile_accepts_fortune_export(voice_directory, find_program):
    run_command("export", voice_directory, *THREE_QUOTES, "--format", "fortune", "-o", "wisdom")
    report = subprocess.check_output([find_program("strfile"), "wisdom"], text=True)
    assert "3 strings" in report


@pytest.mark.parametrize(("name", "export_format"), [("a.JSON", "json"), ("a.txt", "text")])
def test_suffix_selects_format(voice_directory, name, export_format):
    result = run_process("export", voice_directory, *THREE_QUOTES, "-o", name)
    assert result.stdout == ""
    assert name in result.stderr
    assert Path(name).read_text() == run_command(
        "export", voice_directory, *THREE_QUOTES, "--format", export_format
    )


def test_good_exports_only_good_quotes(voice_directory):
    first, bad, _, second, _ = run_rate_command(voice_directory, "good bad neutral good")
    assert json.loads(run_command("export", voice_directory, "--good", "--format", "json")) == [
        first | {"quality": None, "scores": {}},
        second | {"quality": None, "scores": {}},
    ]
    assert (
        run_command("export", voice_directory, "--good", "-n", 1, "--format", "text")
        == second["text"] + "\n"
    )
    page = LexborHTMLParser(run_command("export", voice_directory, "--good")).text()
    assert first["text"] in page
    assert bad["text"] not in page


def test_good_quotes_use_current_byline(voice_directory):
    run_rate_command(voice_directory, "good")
    [quote] = json.loads(
        run_command("export", voice_directory, "--good", "--format", "json", "--byline", "Zoë")
    )
    assert quote["byline"] == "Zoë"


def test_good_accepts_options_that_select_the_voice(voice_directory):
    arguments = ("--source-speaker", "", "--source-column", "")
    good, _ = run_rate_command(voice_directory, "good", *arguments)
    assert good["text"] in run_command("export", "coach", "--good", "--format", "text", *arguments)


def test_directory_export_preserves_learned_state(voice_directory):
    run_rate_command(voice_directory, "good bad good neutral " * 2)
    with Voice.open(voice_directory) as voice:
        voice.rate(voice.edit(voice.quote(), "Zebras don’t lose. “Never,” I said."), "good")
    run_command("export", voice_directory, "--format", "folder", "-o", "grown")
    original_stats, exported_stats = read_stats(voice_directory), read_stats("grown")
    for name in ("lengths", "starters", "words", "ratings"):
        assert exported_stats[name] == original_stats[name]
    assert run_command("sentences", "grown") == run_command("sentences", voice_directory)
    assert run_json_command("say", "grown")[0]["byline"] == "A coach"


def test_directory_export_stores_generation_options(voice_directory):
    run_command(
        "export", "coach", "--format", "folder", "-o", "grown", "--start", "We", "--max-chars", 90
    )
    quotes = run_command("say", "grown", "-n", 10).splitlines()
    assert all(quote.startswith("We") and len(quote) <= 90 for quote in quotes)


def test_directory_export_reads_standard_input():
    run_command("export", "-", "--format", "folder", "-o", "grown", typed=SAMPLE_PATH.read_text())
    assert run_command("sentences", "grown") == run_command("sentences", SAMPLE_PATH)


def test_directory_export_never_overwrites_voice(voice_directory):
    before = read_directory(voice_directory)
    assert "already" in run_failing_command(
        "export", voice_directory, "--format", "folder", "-o", voice_directory
    )
    assert read_directory(voice_directory) == before


@pytest.fixture
def rated_voice_directory(voice_directory):
    with Voice.open(voice_directory) as voice:
        for text in ("We park here.", "Parking is a team sport.", "We love the campus. We stay."):
            voice.rate(voice.edit(voice.quote(), text), "good")
    return voice_directory


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--max-chars 15", ["We park here."]),
        ("--min-chars 15 --ban campus", ["Parking is a team sport."]),
        ("--about campus", ["We love the campus. We stay."]),
        ("--start we --sentences 1", ["We park here."]),
        ("--ban campus -n 1", ["Parking is a team sport."]),
    ],
)
def test_good_applies_constraints_before_count(rated_voice_directory, options, expected):
    output = run_command("export", "coach", "--good", "--format", "text", *options.split())
    assert output.splitlines() == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--good -o good.html", "rated good"),
        ("--good --format json", "rated good"),
        ("coach --good --max-chars 5 -o good.html", "--max-chars"),
        ("coach -n 0 -o good.html", "-n"),
        ("coach --good -n 0 -o good.html", "-n"),
    ],
)
def test_empty_export_fails_and_writes_nothing(rated_voice_directory, options, expected):
    run_command("export", "coach", "--good", "-o", "good.html")
    before = read_directory(Path())
    assert expected in run_failing_command("export", *options.split())
    assert read_directory(Path()) == before


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--good --reply hello", "--reply has no effect"),
        ("--good --style ngram", "--style has no effect"),
        ("--good --no-taste", "--no-taste has no effect"),
        ("--format folder -o out -n 3", "-n has no effect"),
        ("--format folder -o out --good", "--good has no effect"),
        ("--format folder -o out --force", "--force has no effect"),
        ("--format text --byline Me", "--byline has no effect"),
        ("--force", "--force has no effect"),
        ("-o good.jpg", ".jpg"),
        ("-o card.png -n 2", "--format png -o DIRECTORY"),
        ("--format png -n 2", "--format png -o DIRECTORY"),
        ("-o out.html --theme dark", "--theme has no effect"),
        ("--format json -o out.html", "--format is json"),
    ],
)
def test_inapplicable_option_is_refused(options, expected):
    assert expected in run_failing_command("export", *options.split())
    assert list(Path().iterdir()) == []


def test_user_file_is_replaced_only_with_force():
    Path("base.txt").write_text("My own text.")
    assert "--force" in run_failing_command("export", *THREE_QUOTES, "-o", "base.txt")
    assert Path("base.txt").read_text() == "My own text."
    run_command("export", *THREE_QUOTES, "-o", "base.txt", "--force")
    assert len(Path("base.txt").read_text().splitlines()) == 3


@pytest.mark.parametrize("target", ["base.txt", "symlink.txt", "hardlink.txt"])
def test_source_is_never_replaced(target):
    source = SAMPLE_PATH.copy(Path("base.txt"))
    Path("symlink.txt").symlink_to(source)
    Path("hardlink.txt").hardlink_to(source)
    assert "source" in run_failing_command("export", source, "-o", target, "--force")
    assert Path(target).read_bytes() == SAMPLE_PATH.read_bytes()


def test_source_redirected_to_standard_input_is_never_replaced():
    SAMPLE_PATH.copy("base.txt")
    with Path("base.txt").open() as source:
        arguments = ("export", "-", "-o", "base.txt", "--force")
        assert "source" in run_failing_command(*arguments, typed=None, stdin=source)
    assert Path("base.txt").read_bytes() == SAMPLE_PATH.read_bytes()


def test_exports_in_source_directory_are_not_read_as_text():
    Path("texts").mkdir()
    SAMPLE_PATH.copy("texts/letters.txt")
    expected = run_command("sentences", "texts")
    for name in ("quotes.html", "quotes.json", "quotes.txt", "quotes.txt", "quotes.fortune"):
        run_command("export", "texts", "-n", 3, "-o", f"texts/{name}")
    Path("texts/quotes.txt").rename("texts/moved.txt")
    with Path("texts/redirected.txt").open("w") as output:
        run_command("export", "texts", "-n", 4, "--format", "text", stdout=output)
    run_command("export", "texts", "-o", "texts/card.png")
    Path("texts/card.png").rename("texts/card.txt")
    run_command("export", "texts", "--format", "folder", "-o", "texts/grown")
    assert run_command("sentences", "texts") == expected


def test_export_to_standard_output_path_appends():
    Path("log").write_text("before\n")
    with Path("log").open("a") as output:
        run_command("export", "-n", 1, "--format", "text", "-o", "/dev/stdout", stdout=output)
    assert Path("log").read_text().splitlines()[:-1] == ["before"]


def test_png_file_holds_newest_good_quote(rated_voice_directory):
    run_command("export", "coach", "--good", "-o", "card.PNG", "--theme", "dark", "--shape", "wide")
    image = open_card(Path("card.PNG").read_bytes())
    assert image.text["Description"].endswith("A coach: We love the campus. We stay.")
    assert image.size == (1920, 1080)
    assert max(image.getpixel((0, 0))) < 50


def test_png_directory_holds_all_good_quotes(rated_voice_directory):
    run_command("export", "coach", "--good", "--format", "png", "-o", "cards")
    assert sorted(path.name for path in Path("cards").iterdir()) == [
        "001-we-park-here.png",
        "002-parking-is-a-team-sport.png",
        "003-we-love-the-campus-we.png",
    ]


def test_png_on_standard_output_matches_say(voice_directory):
    with Path("card").open("wb") as output:
        run_command("export", "coach", "--seed", 1, "--format", "png", stdout=output)
    alt_text = open_card(Path("card").read_bytes()).text["Description"]
    assert alt_text.endswith(run_command("say", "coach", "--seed", 1).strip())


@pytest.mark.parametrize(("options", "expected"), [("", [2, 0, 1]), ("-n 2", [2, 1])])
def test_good_follows_library_order(rated_voice_directory, options, expected):
    with Voice.open(rated_voice_directory) as voice:
        entries = voice.list_library()
        voice.move_entry(entries[2], entries[0])
    page = run_command("export", "coach", "--good", *options.split())
    assert re.findall("<blockquote[^>]*>([^<]*)", page) == [entries[i].text for i in expected]


def test_card_has_handle_and_accent_of_voice_toml(rated_voice_directory):
    run_command("export", "coach", "--good", "-o", "plain.png")
    Path("coach/voice.toml").write_text('handle = "@coach"\naccent = "#1d7874"')
    run_command("export", "coach", "--good", "-o", "branded.png")
    plain, branded = (open_card(Path(name).read_bytes()) for name in ("plain.png", "branded.png"))
    assert (0x1D, 0x78, 0x74) in [color for _, color in branded.getcolors(1 << 16)]
    handle_box = (0, 950, 1080, 995)
    assert len(plain.crop(handle_box).getcolors()) == 1 < len(branded.crop(handle_box).getcolors())
    page = run_command("export", "coach", "--good")
    assert "@coach" in page and "#1d7874" in page
    assert "hexadecimal" in run_failing_command("export", "--accent", "teal", "-o", "a.png")
