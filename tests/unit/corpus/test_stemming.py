import pytest

from engine.corpus.stemming import find_inflections
from tests.support.corpora import build_corpus


@pytest.mark.parametrize(
    ("language", "text", "word", "expected"),
    [
        ("en", "Tickets tick. One ticket.", "ticketing", ["ticket", "tickets"]),
        ("en-GB", "The city has a citizen.", "cities", ["city"]),
        ("en", "The cities grew.", "city", ["cities"]),
        ("en", "They are dying.", "die", ["dying"]),
        ("en", "The mayor’s car.", "mayors", ["mayor's"]),
        ("en", "The mayor came.", "mayor's", ["mayor"]),
        ("en", "The ticket.", "zebras", []),
        ("de", "Der Hund und die Hand.", "hunde", ["hund"]),
        ("de", "Das Haus ist leer.", "häuser", ["haus"]),
        ("de", "Die Äpfel sind reif.", "apfel", ["äpfel"]),
        ("ru", "Мы ждали у реки. Река шумит.", "рекой", ["река", "реки"]),
        ("ru", "Стоит ёлка.", "елки", ["елка"]),
        ("zh", "我們看見月亮。", "月", []),
    ],
)
def test_inflections_are_the_tokens_with_the_same_stem(language, text, word, expected):
    phrases = find_inflections(word, [build_corpus(text, language)])
    assert [phrase.text for phrase in phrases] == expected


def test_each_corpus_of_a_mashup_uses_its_own_language():
    corpora = [build_corpus("A winter came."), build_corpus("Die Winterzeit des Winters.", "de")]
    assert [phrase.text for phrase in find_inflections("wintern", corpora)] == ["winters"]
