import pytest

from engine import OptionError, Options

LIMITS = {"sentences": 100, "min_chars": 10_000, "fragment": 100, "order": 100}
SIZE_LIMITS = {"start": 1_000, "about": 1_000, "reply": 10_000}


@pytest.mark.parametrize(
    ("name", "largest", "too_large"),
    [
        *((name, limit, limit + 1) for name, limit in LIMITS.items()),
        *((name, "a" * limit, "a" * (limit + 1)) for name, limit in SIZE_LIMITS.items()),
        ("max_chars", 2**32 - 1, 10**30),
        ("ban", ("a",) * 10_000, "a," * 10_000 + "a"),
    ],
    ids=[*LIMITS, *SIZE_LIMITS, "max_chars", "ban"],
)
def test_limit_is_inclusive(name, largest, too_large):
    assert getattr(Options(**{name: largest}), name) == largest
    with pytest.raises(OptionError, match=name) as raised:
        Options(**{name: too_large})
    assert len(str(raised.value)) < 200


@pytest.mark.parametrize(
    "values",
    [
        {"seed": "1"},
        {"sentences": True},
        {"max_chars": 1.5},
        {"style": "smooth\udcff"},
        {"quality": "best"},
        {"ban": [1]},
        {"weight": [0, 0]},
        {"weight": [float("nan")]},
        {"language": "en\n"},
        {"no_taste": 1},
        {"min_chars": 9, "max_chars": 8},
        {"order": 2, "style": "smooth"},
        {"speaker": "Ann", "all_speakers": True},
    ],
)
def test_invalid_value_is_refused_by_name(values):
    with pytest.raises(OptionError) as raised:
        Options(**values)
    assert raised.value.name == next(iter(values))


def test_scalars_and_lists_become_tuples():
    assert Options(ban="we", weight=[1, 2]) == Options(ban=("we",), weight=(1.0, 2.0))
    assert Options(ban=[], weight=None) == Options()
