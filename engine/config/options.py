"""The options, which mean the same on the command line, in voice.toml and in the library."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from engine.common.errors import OptionError
lazy from engine.config.schema import validate_value

STYLES: tuple[str, ...] = ("smooth", "classic", "ngram")
QUALITIES: tuple[str, ...] = ("auto", "high", "fast")
HUMOR_LEVELS: tuple[str, ...] = ("none", "mild", "strong")
OPENERS: tuple[str, ...] = ("voice", "guest", "any")
CHAR_LIMITS = frozendict(x=280, mastodon=500, bluesky=300)
"""The default `max_chars` for each value of `count_as`."""
ALL_SPEAKERS = "*"
MIN_FRAGMENT_LENGTH = 2
MAX_FRAGMENT_LENGTH = 100
LIST_OPTIONS = ("ban", "weight", "source_speaker", "source_column", "exclude", "guest")
ALLOWED_VALUES: frozendict[str, Sequence[Any]] = frozendict(
    min_chars=range(10_001),
    max_chars=range(1, 2**32),
    sentences=range(1, 101),
    fragment=range(MIN_FRAGMENT_LENGTH, MAX_FRAGMENT_LENGTH + 1),
    order=range(1, 101),
    style=STYLES,
    quality=QUALITIES,
    humor=HUMOR_LEVELS,
    opener=OPENERS,
    count_as=tuple(CHAR_LIMITS),
)


@dataclass(frozen=True)
class Options:
    """How a voice reads its sources and generates quotes. None or `()` means unset.

    Attributes:
        seed: Makes the sequence of quotes reproducible.
        byline: The line under each quote.
        min_chars: The minimum quote length, at most 10,000.
        max_chars: The maximum quote length.
        sentences: The exact sentence count, at most 100.
        fragment: A fixed fragment length from 2 to 100, in place of a sampled one.
        style: One of `STYLES`.
        order: Tokens of context, at most 100. It implies the `ngram` style.
        start: The opening words, at most 1,000 characters.
        about: A word or phrase that the quote contains, at most 1,000 characters.
        reply: A message that the quote answers, at most 10,000 characters.
        ban: Up to 10,000 words or phrases that the quote must not contain. "boat*" is a prefix.
        weight: Each source's share of a mashup.
        allow_copies: Allows sentences that overlap the source.
        no_taste: Ignores the preference model.
        speaker: The name or address of the speaker to read.
        column: The table column to read.
        encoding: The name of the sources' character encoding, in place of detection.
        language: A language code, in place of detection.
        all_speakers: Reads every sender of a mailbox or private chat.
        keep_contacts: Keeps addresses, phone numbers, surnames and mentions.
        quality: One of `QUALITIES`. None means `fast`.
        attach_ratings: The path of a ratings database to copy ratings from, on opening.
        source_speaker: A speaker for each source, like `weight`. "" leaves a source's selection
            as it is, and `ALL_SPEAKERS` is `all_speakers` for that source.
        source_column: A column for each source, likewise.
        topic: A subject that quotes are about by meaning. It needs the language model.
        count_as: "x", "mastodon" or "bluesky": `min_chars` and `max_chars` count as that service
            does, and `max_chars` defaults to its limit.
        handle: An account name or address to print on cards, at most 60 characters.
        accent: The colour of a card's quotation mark and rule, such as "#1d7874".
        exclude: Regular expressions. A source's sentences that match one are dropped.
        humor: "none", "mild", which ranks the voice's own splices by humor, or "strong", which
            splices the voice with guests.
        guest: Names of packaged guests, or paths of sources. It implies `humor` "strong".
        opener: "voice", "guest" or "any": the side that starts a splice with a guest.

    Raises:
        OptionError: A value is invalid or contradicts another.
    """

    seed: int | None = None
    byline: str | None = None
    min_chars: int | None = None
    max_chars: int | None = None
    sentences: int | None = None
    fragment: int | None = None
    style: str | None = None
    order: int | None = None
    start: str | None = None
    about: str | None = None
    reply: str | None = None
    ban: tuple[str, ...] = ()
    weight: tuple[float, ...] = ()
    allow_copies: bool | None = None
    no_taste: bool | None = None
    speaker: str | None = None
    column: str | None = None
    language: str | None = None
    all_speakers: bool | None = None
    keep_contacts: bool | None = None
    quality: str | None = None
    attach_ratings: str | None = None
    source_speaker: tuple[str, ...] = ()
    source_column: tuple[str, ...] = ()
    encoding: str | None = None
    topic: str | None = None
    count_as: str | None = None
    handle: str | None = None
    accent: str | None = None
    exclude: tuple[str, ...] = ()
    humor: str | None = None
    guest: tuple[str, ...] = ()
    opener: str | None = None

    @property
    def humor_level(self) -> str:
        """The level in force."""
        return self.humor or ("strong" if self.guest else "none")

    def __post_init__(self) -> None:
        vars(self).update({name: () for name in LIST_OPTIONS if vars(self)[name] is None})
        for name, value in get_set_options(self).items():
            if not _is_trivially_valid(name, value):
                vars(self)[name] = validate_value(name, value)
        # An entry may itself be a comma-separated list.
        if self.ban:
            validate_value("ban", ",".join(self.ban).split(","))
        if self.weight and not any(self.weight):
            raise OptionError(t"{'weight':option} must not be all 0.", "weight", self.weight)
        if self.min_chars and self.max_chars and self.min_chars > self.max_chars:
            raise OptionError(
                t"{'min_chars':option} {self.min_chars} exceeds {'max_chars':option} "
                t"{self.max_chars}. Lower the first or raise the second.",
                "min_chars",
                self.min_chars,
            )
        if self.order and self.style not in (None, "ngram"):
            raise OptionError(
                t"{'order':option} applies only to {'style':option} ngram, not {self.style}. "
                t"Remove one of them.",
                "order",
                self.order,
            )
        if self.guest and self.humor_level != "strong":
            message = (
                t"{'guest':option} contradicts {'humor':option} {self.humor}. Remove one of them."
            )
            raise OptionError(message, "guest", self.guest)
        if self.humor_level != "none" and (self.order or self.style not in (None, "smooth")):
            raise OptionError(
                t"{'humor':option} and {'guest':option} apply only to {'style':option} smooth, "
                t"not {self.style or 'ngram'}. Remove one of them.",
                "humor",
                self.humor_level,
            )
        if self.speaker and self.all_speakers:
            raise OptionError(
                t"{'speaker':option} contradicts {'all_speakers':option}. Remove one of them.",
                "speaker",
                self.speaker,
            )


OPTION_NAMES = tuple(field.name for field in fields(Options))
READ_OPTIONS = (
    *("source_speaker", "source_column", "speaker", "column", "all_speakers"),
    *("encoding", "exclude"),
)
"""The options that decode a source, or select part of it."""
FIXED_OPTIONS = (*READ_OPTIONS, "seed", "language", "keep_contacts", "attach_ratings")
"""The options that take effect when a voice is opened."""
STEERING_OPTIONS = (
    *("start", "about", "topic", "reply", "ban", "style", "order"),
    *("min_chars", "max_chars", "sentences", "fragment"),
)


def _is_trivially_valid(name: str, value: object) -> bool:
    """Accept the most common options without msgspec, whose import slows start-up."""
    if allowed := ALLOWED_VALUES.get(name):
        return type(value) is type(allowed[0]) and value in allowed
    return (name, type(value)) in (("byline", str), ("seed", int))


def get_set_options(options: Options) -> dict[str, Any]:
    return {name: value for name, value in vars(options).items() if value not in (None, ())}


def resolve_options(
    base: Options, overrides: Options | Mapping[str, Any], *, is_open: bool = False
) -> Options:
    """Return `base` with `overrides` applied. Every layer of options is merged here.

    Bans and exclusions accumulate. An override also unsets the option of `base` that would
    contradict it, and None in a mapping unsets its own. With `is_open`, `FIXED_OPTIONS` cannot
    change.
    """
    changes = get_set_options(overrides) if isinstance(overrides, Options) else dict(overrides)
    for name, value in changes.items():
        if name not in OPTION_NAMES:
            message = f'"{name}" is not an option. The options are {", ".join(OPTION_NAMES)}.'
            raise OptionError(message, name, value)
        current = getattr(base, name)
        if is_open and name in FIXED_OPTIONS and value != current:
            if value is False and current is None:
                continue
            raise OptionError(
                t"{name:option} is fixed when the voice is opened. Pass it to Voice.open.",
                name,
                value,
            )
    if not changes:
        return base
    if "ban" in changes:
        changes["ban"] = tuple(dict.fromkeys(base.ban + Options(ban=changes["ban"]).ban))
    if changes.get("exclude"):
        patterns = base.exclude + Options(exclude=changes["exclude"]).exclude
        changes["exclude"] = tuple(dict.fromkeys(patterns))
    if changes.get("style") not in (None, "ngram"):
        changes.setdefault("order", None)
    if changes.get("order") and base.style != "ngram":
        changes.setdefault("style", None)
    _unset_humor_conflicts(base, changes)
    for name, opposite in (("speaker", "all_speakers"), ("all_speakers", "speaker")):
        if changes.get(name):
            changes.setdefault(opposite, None)
    return replace(base, **changes)


def _unset_humor_conflicts(base: Options, changes: dict[str, Any]) -> None:
    unset: list[str] = []
    if changes.get("order") or changes.get("style") not in (None, "smooth"):
        unset += "humor", "guest", "opener"
    elif changes.get("humor") in ("none", "mild"):
        unset += "guest", "opener"
    if changes.get("guest") and base.humor != "strong":
        unset += ["humor"]
    if changes.get("guest") or changes.get("humor") in ("mild", "strong"):
        unset += ["order", *["style"] * (base.style != "smooth")]
    for name in unset:
        changes.setdefault(name, None)
