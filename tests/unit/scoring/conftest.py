import pytest

from tests.support.corpora import SEA_TEXT, build_corpus, make_request, retrieve_batch
from tests.support.invariants import SHORT_TEXT


@pytest.fixture(params=["one source", "mashup", "other language"])
def batch(request):
    corpus = build_corpus(SHORT_TEXT, "de" if request.param == "other language" else "en")
    suffix_corpus = build_corpus(SEA_TEXT) if request.param == "mashup" else corpus
    return retrieve_batch(make_request(corpus, suffix_corpus=suffix_corpus))
