import pytest

from engine.corpus.build import build_text_corpus
from engine.text.punctuation import is_balanced
from engine.text.tokenizer import DEFAULT_PATTERNS, tokenize_query

EMOJI = ["😂", "👍🏽", "👩🏾‍🚀", "👨‍👩‍👧", "🇵🇹", "❤️", "1️⃣", "‼️", "🏳️‍🌈"]
EMOTICONS = [
    ":)",
    ":-(",
    ";)",
    ":))",
    ":D",
    ":/",
    ":]",
    "(:",
    "<3",
    "^_^",
    ":blob_cat:",
    "¯\\_(ツ)_/¯",
]


@pytest.mark.parametrize("emoji", EMOJI)
def test_each_emoji_is_one_token_even_without_spaces(emoji):
    assert tokenize_query(f"so{emoji}{emoji}good", DEFAULT_PATTERNS) == ["so", emoji, emoji, "good"]


@pytest.mark.parametrize("emoticon", EMOTICONS)
def test_emoticon_is_one_token_and_keeps_its_spaces(segment_text, emoticon):
    text = f"done {emoticon} see you"
    assert tokenize_query(text, DEFAULT_PATTERNS) == ["done", emoticon.lower(), "see", "you"]
    assert segment_text(text) == [text]
    assert is_balanced(text)


@pytest.mark.parametrize("space", ["", " "])
def test_emoticons_do_not_pair_as_brackets(segment_text, space):
    sentences = [f"It broke{space}:( so we wept.", "We fixed it.", f"Now it works{space}:)"]
    assert segment_text(" ".join(sentences)) == sentences
    assert all(map(is_balanced, sentences))


@pytest.mark.parametrize(
    "text", ["He sat (for he was old;) and slept.", "We won (at last :)) today.", "Go (now :) ok)."]
)
def test_parenthesis_closes_beside_an_emoticon(text):
    corpus = build_text_corpus("text", [text], "en")
    assert list(corpus.iter_sentences()) == [text]
    assert is_balanced(text)
    assert corpus.nesting[-2] == 0


def test_code_and_ratios_are_not_emoticons():
    assert tokenize_query("a:b:c x:(y)", DEFAULT_PATTERNS) == list("a:b:cx:(y)")
