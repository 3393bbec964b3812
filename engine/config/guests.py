"""The guests that the package includes. A model wrote them for this project."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from engine.common.paths import expand_user

GUESTS_DIRECTORY = Path(__file__).with_name("guest_texts")
PACKAGED_GUESTS = frozendict(
    {
        "breakup-letter": "Earnest letters to a former partner, on who keeps what",
        "dark-lord": "The proclamations and household orders of a fantasy tyrant",
        "detective": "A hard-boiled detective's bribes, alibis and motels",
        "dog-training": "A dog owner's manual and progress notes",
        "drawing-room": "A snobbish hostess on tea, servants and engagements",
        "gothic-diary": "The diary of a visitor to a decaying castle",
        "heist-confession": "A small-time swindler's sworn statement",
        "landlord-complaint": "A tenant's letters about leaks, vermin and the deposit",
        "medical-leaflet": "Doses, side effects and aftercare",
        "nature-documentary": "Hushed narration of feeding, display and migration",
        "nursery-teacher": "A preschool teacher's notes on naps, glue and sharing",
        "parish-newsletter": "A village's raffles, roof fund and small feuds",
        "recipe-book": "An old-fashioned, opinionated cookbook",
        "saga": "A chieftain's oaths, feuds and goats",
        "ships-log": "A captain's log of a long and worsening voyage",
    }
)
"""Each guest's description, by name. Its text is `NAME.txt` in `GUESTS_DIRECTORY`."""


class Guest(NamedTuple):
    name: str
    description: str


def list_guests() -> list[Guest]:
    """Return the packaged guests, whose names the `guest` option accepts."""
    return [Guest(*item) for item in PACKAGED_GUESTS.items()]


def resolve_guest_paths(guests: Iterable[str], directory: Path) -> tuple[str, ...]:
    """Return `guests` with each path made absolute, if it is relative to `directory`."""
    return tuple(
        each if each in PACKAGED_GUESTS else str(directory.absolute() / expand_user(each))
        for each in guests
    )


def format_guest(name: str) -> str:
    """Return how a sentence names the guest."""
    if name not in PACKAGED_GUESTS:
        return name
    return "the " + name.replace("-", " ").replace("ships", "ship’s")
