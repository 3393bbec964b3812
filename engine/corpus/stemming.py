"""Finds a word's other inflections in a corpus."""

from collections.abc import Sequence
from functools import cache
from itertools import compress

lazy from Stemmer import Stemmer

from engine.corpus.corpus import Corpus, cache_per_corpus
from engine.corpus.search import Phrase, get_phrase


def find_inflections(word: str, corpora: Sequence[Corpus]) -> tuple[Phrase, ...]:
    """Return the tokens of `corpora` that have the stem of the normalized `word`."""
    tokens = set[str]()
    for corpus in corpora:
        if word[0].isalpha() and (stemmer := _load_stemmer(corpus.language.partition("-")[0])):
            forms, stems = _stem_vocabulary(corpus, stemmer)
            stem = stemmer.stemWord(word)
            tokens.update(compress(forms, map(stem.__eq__, stems)))
    return tuple(get_phrase((token,)) for token in sorted(tokens))


@cache_per_corpus
def _stem_vocabulary(corpus: Corpus, stemmer: Stemmer) -> tuple[list[str], list[str]]:
    # No prefix can narrow the search: "Äpfel" has the stem "apfel", and "dying" has "die".
    forms = corpus.vocabulary.split("\n")[1:]
    return forms, stemmer.stemWords(forms)


@cache
def _load_stemmer(language: str) -> Stemmer | None:
    try:
        return Stemmer(language, 0)
    except KeyError:
        return None
