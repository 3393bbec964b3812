import pytest

from engine import OptionError, Options
from tui.app.options_form import format_fields, parse_fields


@pytest.mark.parametrize(
    "options",
    [
        Options(start="We are", about="team", ban=("win", "parking lot", "1,000")),
        Options(reply="How was it?", style="ngram", order=2),
        Options(min_chars=80, max_chars=200, sentences=2, fragment=3),
        Options(min_chars=80, topic="food"),
        Options(max_chars=120, style="classic"),
    ],
)
def test_fields_round_trip(options):
    assert Options(**parse_fields(format_fields(options), options)) == options


def test_new_bans_are_split_and_existing_phrases_are_not():
    steering = parse_fields({"ban": "parking lot, win lose,"}, Options(ban=("parking lot",)))
    assert steering["ban"] == ("parking lot", "win", "lose")


def test_non_integer_error_names_field_and_value():
    with pytest.raises(OptionError, match=r"length.*long"):
        parse_fields({"length": "long"}, Options())
