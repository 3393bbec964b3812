"""Saves the app's pages and cards under dated file names, without overwriting."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

from engine.common.atomic_write import create_directory, wrap_write_errors, write_files
from engine.common.quote import Quote
from engine.export.cards.style import NO_BRANDING, Branding
from engine.export.pages import render_gallery, render_snapshot
lazy from engine.export.cards.rendering import render_card

_DEFAULT_DIRECTORY = Path("snapshots")
_MAX_SLUG_WORDS = 5
_MAX_SLUG_CHARS = 40  # At four bytes each, still under the 255-byte limit on a file name.


def save_snapshot(quote: Quote, language: str, directory: Path = _DEFAULT_DIRECTORY) -> Path:
    """Save a page of `quote` in `directory`, named by the date and the first words.

    Returns:
        The absolute path.

    Raises:
        WriteError: The file cannot be written.
    """
    return _save_file(directory, build_slug(quote.text), ".html", render_snapshot(quote, language))


def save_card(
    quote: Quote,
    language: str,
    directory: Path = _DEFAULT_DIRECTORY,
    *,
    theme: str = "light",
    shape: str = "square",
    branding: Branding = NO_BRANDING,
) -> Path:
    """Save a PNG card of `quote` in `directory`, named by the date and the first words.

    Returns:
        The absolute path.

    Raises:
        CardError: The text is too long, lacks a font or cannot be shaped.
        WriteError: The file cannot be written.
    """
    card = render_card(quote, language, theme=theme, shape=shape, branding=branding)
    return _save_file(directory, build_slug(quote.text), ".png", card)


def save_gallery(
    quotes: Sequence[Quote],
    byline: str,
    language: str,
    directory: Path = _DEFAULT_DIRECTORY,
    *,
    branding: Branding = NO_BRANDING,
) -> Path:
    """Save a gallery of `quotes` in `directory`, named by the date.

    Returns:
        The absolute path.

    Raises:
        ConstraintError: `quotes` is empty.
        WriteError: The file cannot be written.
    """
    page = render_gallery(quotes, byline, language, branding)
    return _save_file(directory, "gallery", ".html", page)


def _save_file(directory: Path, slug: str, suffix: str, content: str | bytes) -> Path:
    """Number a duplicate name: -2, -3."""
    stem, number = f"{date.today()}-{slug}", 1
    with wrap_write_errors(directory / f"{stem}{suffix}"), create_directory(directory):
        while True:
            path = directory.absolute() / f"{stem}{f'-{number}' * (number > 1)}{suffix}"
            with suppress(FileExistsError):
                if not path.exists():
                    write_files([(path, content)], overwrite=False)
                    return path
            number += 1


def build_slug(text: str) -> str:
    words = re.findall(r"\w+", re.sub("['’]", "", text.lower()))
    return "-".join(words[:_MAX_SLUG_WORDS])[:_MAX_SLUG_CHARS].rstrip("-") or "quote"
