import pytest

from engine.text.grammar import CLAUSE_MASK, PosTag, assign_pos_tags, compute_parse_states
from engine.text.languages import load_lexicon
from engine.text.segmenter import split_sentences
from engine.text.tokenizer import DEFAULT_PATTERNS, tokenize


def parse_text(text):
    """Map each token to its tag and to the state code before its last occurrence."""
    lexicon = load_lexicon("en")
    result = split_sentences(tokenize([text], DEFAULT_PATTERNS), "en")
    tags = assign_pos_tags(result.forms, result.ids, lexicon)[result.ids]
    codes = compute_parse_states(tags, result.starts, result.stops)
    return {
        result.forms[form_id]: (tags[index], codes[index])
        for index, form_id in enumerate(result.ids)
    }


@pytest.mark.parametrize(
    ("token", "expected"),
    [
        ("the", PosTag.DETERMINER),
        ("painted", PosTag.PAST),
        ("Ann", PosTag.NAME),
        ("fence", PosTag.NOUN),
        ("scrub", PosTag.VERB),
        (",", PosTag.COMMA),
    ],
)
def test_tag_comes_from_lexicon_suffix_case_or_context(token, expected):
    assert parse_text("Then Ann painted the fence, and we scrub it.")[token][0] == expected


def test_clause_is_open_until_its_verb():
    parsed = parse_text("Go. The man who sang loudly was here.")
    has_open_clause = {token: bool(code & CLAUSE_MASK) for token, (_, code) in parsed.items()}
    assert [has_open_clause[token] for token in ("sang", "was", "here")] == [True, True, False]
