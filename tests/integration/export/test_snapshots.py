import re

import pytest

from engine.export import render_snapshot, save_gallery, save_snapshot
from engine.export.pages import render_gallery


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("We don’t rebuild; we recommit, every day.", "we-dont-rebuild-we-recommit"),
        ("../Мы/верим", "мы-верим"),
        ("梦" * 300, "梦" * 40),
        ("…?!", "quote"),
    ],
    ids=["English", "a path", "no spaces", "no words"],
)
def test_snapshot_is_named_by_date_and_first_words(make_quotes, tmp_path, text, name):
    [quote] = make_quotes(text)
    path = save_snapshot(quote, "en", tmp_path)
    assert path.parent == tmp_path
    assert re.fullmatch(rf"\d{{4}}-\d\d-\d\d-{name}\.html", path.name)
    assert path.read_text(encoding="utf-8") == render_snapshot(quote, "en")


def test_pages_are_saved_under_working_directory(make_quotes, tmp_path):
    quotes = make_quotes("We win.", "We learn.")
    snapshots = [save_snapshot(quotes[0], "en") for _ in range(2)]
    gallery = save_gallery(quotes, "The Director", "en")
    assert sorted([*snapshots, gallery]) == sorted((tmp_path / "snapshots").iterdir())
    assert gallery.read_text(encoding="utf-8") == render_gallery(quotes, "The Director", "en")
