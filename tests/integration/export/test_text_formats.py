import json
import os
import subprocess

import pytest

from engine.export.text_formats import format_fortune, format_json, format_text


def test_json_is_one_array_without_ascii_escapes(make_quotes):
    exported = make_quotes("Мы верим.", 'We said "go".')
    assert json.loads(format_json(exported)) == [quote.as_json() for quote in exported]
    assert "Мы верим." in format_json(exported)


def test_text_has_one_quote_per_line(make_quotes):
    assert format_text(make_quotes("We win.\nWe learn.", "Go.")) == "We win. We learn.\nGo.\n"


def test_fortune_without_byline_has_no_attribution(make_quotes):
    assert format_fortune(make_quotes("Go.", byline="")) == "Go.\n%\n"


@pytest.mark.parametrize(
    "text",
    ["Our student-athletes give it all. " * 9, "Мы верим в команду.", "我做过许多梦。", "%"],
    ids=["wrapped", "Russian", "Chinese", "the delimiter"],
)
def test_fortune_program_prints_complete_quote(find_program, make_quotes, tmp_path, text):
    def run_program(name):
        environment = os.environ | {"LC_ALL": "C.UTF-8"}
        return subprocess.check_output(
            [find_program(name), file], encoding="utf-8", env=environment
        )

    file = tmp_path / "director"
    file.write_text(format_fortune(make_quotes(text, text, text)), encoding="utf-8")
    assert "3 strings" in run_program("strfile")
    output = run_program("fortune")
    assert output.split() == f"{text} -- The Director".split()
    assert max(map(len, output.splitlines())) <= 72
