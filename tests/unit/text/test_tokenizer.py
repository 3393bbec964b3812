import pytest

from engine.text.tokenizer import DEFAULT_PATTERNS, MAX_TOKEN_CHARS, tokenize_query


@pytest.mark.parametrize(
    "sentence",
    [
        "Well, it is late; we go now: all of us!",
        "He paid $3.50 for 1,200 tickets at 10:30, or 15% more.",
        "The coach (a kind man) left [again] for the well-known club.",
        "It's the dogs' bowl, isn't it?",
        "She said “go home” to the players’ coach.",
        "We tried—and failed—to win.",
        "We went to R&D and/or the gym.",
        "In the '90s we beat 'em all.",
        "It was -5 degrees for the 3-2 win in 1999–2000.",
        "The café served crème brûlée 🙂 to us.",
    ],
)
def test_conventional_spacing_is_preserved(segment_text, sentence):
    assert segment_text(sentence) == [sentence]


def test_spaces_before_punctuation_are_removed(segment_text):
    assert segment_text("well , it is ( as you say ) late ; we go . is it far ?") == [
        "well, it is (as you say) late; we go.",
        "is it far?",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'We say “yes” and “no” all day. He said "it\'s fine" to me.',
            "He said “it’s fine” to me.",
        ),
        (
            'We say "yes" and "no" all day. He said “it’s fine” to me.',
            'He said "it\'s fine" to me.',
        ),
    ],
)
def test_quotation_marks_follow_the_majority(segment_text, text, expected):
    assert segment_text(text)[-1] == expected


@pytest.mark.parametrize(
    "control", ["\x1b[31m", "\x07", "\x7f", "\x9b", "\u202e", "\u200b", "\xad"]
)
def test_control_characters_are_dropped(segment_text, control):
    assert segment_text(f"We w{control}on {control} the game.{control} It was good.") == [
        "We won the game.",
        "It was good.",
    ]


def test_composed_and_decomposed_letters_give_one_token():
    assert tokenize_query("caf\u00e9 cafe\u0301", DEFAULT_PATTERNS) == ["caf\u00e9"] * 2


def test_mention_hashtag_and_currency_prefixes_are_part_of_the_token():
    assert tokenize_query("(@ann #soup $5", DEFAULT_PATTERNS) == ["(", "@ann", "#soup", "$5"]


@pytest.mark.parametrize("prefix", ["", "https://example.com/"])
def test_token_length_limit_is_inclusive(prefix):
    token = prefix.ljust(MAX_TOKEN_CHARS, "a")
    assert tokenize_query(f"{token} {token}a", DEFAULT_PATTERNS) == [token]


# At this size, an implementation with quadratic time would not finish.
@pytest.mark.parametrize("repeated", ["a", "1", "a-", "a.", "a\x07", "!", ".", "-", "#", "\u0301"])
@pytest.mark.parametrize("patterns", [(), (r"\d+ percent",)])
def test_oversized_token_is_dropped(segment_text, repeated, patterns):
    text = f"We won a##b {repeated * 200_000}{repeated[0]} games."
    expected = "We won a b — games." if repeated == "-" else "We won a b games."
    assert segment_text(text, "en", patterns=patterns) == [expected]


def test_dropped_token_leaves_a_space(segment_text):
    assert segment_text(f"We won{'!' * 2000}today.") == ["We won today."]


def test_text_of_one_oversized_token_has_no_sentences(segment_text):
    assert segment_text("a" * 2000) == []


@pytest.mark.parametrize("phrase", ["我們走了", "これはペンです", "วันนี้อากาศดี"])
def test_text_in_an_unspaced_script_has_no_length_limit(segment_text, phrase):
    assert "".join(segment_text(phrase * 1000)) == phrase * 1000


def test_yo_and_ye_give_one_token():
    assert tokenize_query("Ещё еще", DEFAULT_PATTERNS) == ["еще"] * 2
