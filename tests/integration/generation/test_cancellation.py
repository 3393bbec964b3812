import pytest

from engine import RequestCancelledError
from engine.generation.filters import CandidateFilter
from tests.support.invariants import SHORT_TEXT, assert_invariants


@pytest.mark.parametrize(
    "options",
    [{}, {"about": "cannon"}, {"sentences": 100}, {"sentences": 100, "max_chars": 1000}],
    ids=str,
)
def test_cancellation_stops_a_request_until_it_is_cleared(open_text_voice, style, options):
    voice = open_text_voice(SHORT_TEXT, style=style)
    voice.cancellation.set()
    with pytest.raises(RequestCancelledError):
        voice.quote(**options)
    voice.cancellation.clear()
    assert_invariants(voice.quote())


def test_cancellation_stops_a_running_request(open_text_voice, style, monkeypatch):
    voice, accepts = open_text_voice(SHORT_TEXT, style=style), CandidateFilter.accepts

    def accept_and_cancel(self, candidate, request):
        assert len(request.preceding) <= 4
        if len(request.preceding) == 3:
            voice.cancellation.set()
        return accepts(self, candidate, request)

    monkeypatch.setattr(CandidateFilter, "accepts", accept_and_cancel)
    with pytest.raises(RequestCancelledError):
        voice.quote(sentences=100)


def test_cancellation_stops_a_reroll_and_a_prefetch(open_text_voice, style):
    voice = open_text_voice(SHORT_TEXT, style=style)
    quote = voice.quote()
    voice.cancellation.set()
    with pytest.raises(RequestCancelledError):
        voice.reroll(quote, 0)
    assert not voice.prepare()
    assert not voice.has_prepared_quote()


def test_cancellation_stops_a_request_on_a_count_table(open_text_voice):
    voice = open_text_voice("3\twe\twon\n2\twon\tgames\n2\tgames\twe\n")
    voice.cancellation.set()
    with pytest.raises(RequestCancelledError):
        voice.quote()


def test_cancellation_stops_a_search_that_yields_no_candidate(open_text_voice):
    voice = open_text_voice(SHORT_TEXT)
    voice.cancellation.set()
    with pytest.raises(RequestCancelledError):
        voice.quote(max_chars=1)
