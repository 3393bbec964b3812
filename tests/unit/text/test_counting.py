import pytest

from engine.text.counting import count_chars


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We won.", (7, 7, 7)),
        ("“Мы” — да", (9, 9, 9)),
        ("我们赢了。", (10, 5, 5)),
        ("So…", (4, 3, 3)),
        ("cafe\u0301", (4, 4, 4)),
        ("👨\u200d👩\u200d👧🇯🇵👍🏽1\ufe0f\u20e3", (8, 4, 4)),
        ("See https://example.org/a/very/long/path/indeed.", (28, 28, 48)),
        ("a.com", (23, 5, 5)),
        ("@ann@example.social", (19, 4, 19)),
    ],
)
def test_length_is_counted_as_each_service_does(text, expected):
    assert tuple(count_chars(text, name) for name in ("x", "mastodon", "bluesky")) == expected
