import pytest

from engine.preferences.attributes import ATTRIBUTE_NAMES
from engine.preferences.encoding import encode_texts


def count_attribute(name, text):
    forms, tokens, _ = encode_texts([text], "en")
    return forms.attributes[tokens, ATTRIBUTE_NAMES.index(name)].sum()


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("questions", "The dogs bark?"),
        ("dashes", "The dogs--bark."),
        ("emoji", "The dogs bark 🐕"),
        ("names", "The dogs like Ann."),
        ("denials", "The dogs don’t bark."),
        ("“we”", "Our dogs bark."),
        ("“we”", "We’d bark."),
        ("numbers", "12 dogs bark."),
        ("hyphenated words", "The sheep-dogs bark."),
    ],
)
def test_attribute_is_counted_only_where_present(name, sentence):
    assert (count_attribute(name, sentence), count_attribute(name, "The dogs bark.")) == (1, 0)
