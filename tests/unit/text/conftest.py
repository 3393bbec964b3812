from itertools import pairwise

import pytest

from engine.text.languages import detect_language
from engine.text.punctuation import apply_quote_style, detect_quote_style
from engine.text.segmenter import split_sentences
from engine.text.tokenizer import ProtectedPatterns, tokenize


@pytest.fixture
def segment_text():
    """Return the sentences of `text` as printed. Keyword arguments go to `ProtectedPatterns`."""

    def segment(text, language=None, **patterns):
        tokens = tokenize(text.split("\n\n"), ProtectedPatterns(**patterns))
        result = split_sentences(tokens, language or detect_language([text]))
        printed = [
            " " * is_spaced + result.forms[form_id]
            for form_id, is_spaced in zip(
                result.ids.tolist(), result.has_space.tolist(), strict=True
            )
        ]
        sentences = ("".join(printed[start:stop]) for start, stop in pairwise(result.bounds))
        style = detect_quote_style(text)
        return [apply_quote_style(sentence.lstrip(), style) for sentence in sentences]

    return segment
