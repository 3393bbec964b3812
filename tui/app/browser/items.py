"""The rows of the voice browser: recent voices, then the entries of one directory."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from textual.content import Content

from engine import Options, Rating, VoiceSummary, expand_user, is_voice_directory, sanitize_text
from tui.app.browser.preview import PreviewKey
from tui.app.themes import MUTED

MIN_WIDTH_FOR_ALL_COUNTS = 56


@dataclass(frozen=True)
class Item:
    """A "source" is read as it is. A "directory" is one to list."""

    kind: Literal["recent", "source", "directory"]
    name: str
    sources: tuple[str, ...]
    options: Options = field(default_factory=Options)
    summary: VoiceSummary | None = None

    @property
    def preview_key(self) -> PreviewKey | None:
        """None for a mashup, which has no preview."""
        return (self.sources[0], self.options) if len(self.sources) == 1 else None


def split_query(query: str) -> tuple[str, str]:
    """Return the directory part of `query`, with its final slash, and the name filter."""
    directory, separator, name_filter = query.rpartition("/")
    return directory + separator, name_filter


def list_recent_items(voices: Sequence[VoiceSummary], query: str) -> list[Item]:
    return [
        Item("recent", voice.name, voice.sources, voice.options, voice)
        for voice in voices
        if query.casefold() in voice.name.casefold()
    ]


def list_directory_items(query: str) -> list[Item]:
    """Return the matching entries: exact matches, then files, then directories.

    Raises:
        OSError, ValueError: The directory part of `query` cannot be listed.
    """
    prefix, name_filter = split_query(query)
    directory = expand_user(prefix or ".").absolute()
    with os.scandir(directory) as entries:
        names = [
            entry.name
            for entry in entries
            if name_filter.casefold() in entry.name.casefold()
            if name_filter.startswith(".") or not entry.name.startswith(".")
        ]
    items = [_build_item(directory / name) for name in names]
    items.sort(
        key=lambda item: (
            item.name.rstrip("/") != name_filter,
            item.kind == "directory",
            item.name.casefold(),
        )
    )
    if not name_filter:
        items.append(Item("source", "./ (all files here)", (str(directory),)))
    if "..".startswith(name_filter):
        items.append(Item("directory", "../", (str(directory / ".."),)))
    if query == "~":
        items.insert(0, Item("directory", "~/", (str(Path.home()),)))
    return items


def _build_item(path: Path) -> Item:
    if not os.path.isdir(path):  # noqa: PTH112
        return Item("source", path.name, (str(path),))
    return Item(
        "source" if is_voice_directory(path) else "directory", f"{path.name}/", (str(path),)
    )


def format_item(item: Item, width: int) -> Content:
    name = Content.styled(sanitize_text(item.name), "$secondary" * (item.kind == "directory"))
    if not (voice := item.summary):
        return name
    if voice.error or not voice.is_available:
        counts = Content.styled("unreadable" if voice.error else "missing", "$error")
    else:
        is_wide = width >= MIN_WIDTH_FOR_ALL_COUNTS
        queue = f" {voice.queue_length:>3,} queued" if is_wide else ""
        counts = Content.styled(f"{voice.ratings[Rating.GOOD]:,} good{queue}", MUTED)
    name_width = max(1, width - counts.cell_length - 1)
    return name.stylize("$primary").truncate(name_width, ellipsis=True, pad=True) + " " + counts
