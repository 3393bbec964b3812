import pytest

from engine import ConstraintError, Options
from engine.generation.constraints import resolve_bounds_and_bans
from engine.generation.steering import Steering, resolve_steering
from tests.support.corpora import load_collection
from tests.support.invariants import SHORT_TEXT

TICKET_TEXT = (
    "The line is too long for us. We sold a ticket to the mayor. It is too late to go home. "
    "She was running to the gate. He runs the shop with a friend."
)


def resolve_options(text=SHORT_TEXT, style="classic", **values):
    collection, options = load_collection(text), Options(**values)
    blocklist = resolve_bounds_and_bans(options, collection).blocklist
    return resolve_steering(options, style, collection, collection.corpora, blocklist, None)


def list_required_keywords(steering):
    return [[phrase.text for phrase in group] for group in steering.required]


@pytest.mark.parametrize("options", [{}, {"reply": " "}, {"topic": ""}], ids=str)
def test_unset_or_blank_options_steer_nothing(options):
    assert resolve_options(**options) == Steering()


def test_about_ignores_case_and_surrounding_punctuation():
    assert list_required_keywords(resolve_options(about=" “Fire Marshal!” ")) == [["fire marshal"]]


@pytest.mark.parametrize(
    ("about", "expected"),
    [("Tickets", ["ticket"]), ("run", ["running", "runs"]), ("runs", ["runs"])],
)
def test_about_uses_other_inflections_only_without_an_exact_match(about, expected):
    assert list_required_keywords(resolve_options(TICKET_TEXT, about=about)) == [expected]


def test_reply_requires_one_keyword_and_offers_the_others():
    steering = resolve_options(reply="Is the cannon on the shuttle, Xia?")
    [[required]] = steering.required
    assert sorted(each.text for each in (required, *steering.optional)) == ["cannon", "shuttle"]


def test_reply_skips_banned_keywords():
    steering = resolve_options(reply="cannon shuttle", ban=("cannon",))
    assert (list_required_keywords(steering), steering.optional) == ([["shuttle"]], ())


def test_reply_matches_stems_and_no_function_word():
    steering = resolve_options(TICKET_TEXT, reply="Tickets are too expensive")
    assert (list_required_keywords(steering), steering.optional) == ([["ticket"]], ())


def test_reply_without_a_shared_stem_uses_the_nearest_words_that_are_not_banned():
    [keywords] = list_required_keywords(resolve_options(reply="artillery"))
    assert "cannon" in keywords
    [keywords] = list_required_keywords(resolve_options(reply="artillery", ban=("cannon",)))
    assert "cannon" not in keywords


@pytest.mark.parametrize(
    "options",
    [{"about": "zebra"}, {"about": "cannon dentist"}, {"about": "cannon", "ban": ("Cannon",)}],
    ids=str,
)
def test_infeasible_keywords_raise_with_their_values(options):
    with pytest.raises(ConstraintError) as error:
        resolve_options(**options)
    assert error.value.constraints == options
