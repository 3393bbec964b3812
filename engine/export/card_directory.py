"""Writes one card for each quote into a directory."""

from collections.abc import Sequence
from pathlib import Path

from engine.common.atomic_write import create_directory, wrap_write_errors, write_files
from engine.common.quote import Quote
from engine.export.cards.style import NO_BRANDING, Branding
from engine.export.destination import SourcePredicate, check_destination
from engine.export.pages import require_quotes
from engine.export.snapshots import build_slug
lazy from engine.export.cards.rendering import render_card

# A fixed minimum width keeps the names the same when a later export has more quotes.
_MIN_NUMBER_WIDTH = 3


def write_cards(
    directory: Path,
    quotes: Sequence[Quote],
    language: str,
    is_source: SourcePredicate,
    *,
    force: bool = False,
    theme: str = "light",
    shape: str = "square",
    branding: Branding = NO_BRANDING,
) -> Path:
    """Write all cards or none, named by number and first words, if `check_destination` allows.

    Returns:
        The absolute path of `directory`, which is created if missing.

    Raises:
        CardError: A quote cannot be drawn.
        ConstraintError: `quotes` is empty.
        WriteError: A destination is refused, or a write failed.
    """
    require_quotes(quotes)
    width = max(_MIN_NUMBER_WIDTH, len(str(len(quotes))))
    names = [f"{n:0{width}}-{build_slug(quote.text)}.png" for n, quote in enumerate(quotes, 1)]
    with wrap_write_errors(directory):
        new_directories = [path for path in (directory, *directory.parents) if not path.exists()]
    for path in (*new_directories, *(directory / name for name in names)):
        check_destination(path, is_source, force=force)
    cards = (
        render_card(quote, language, theme=theme, shape=shape, branding=branding)
        for quote in quotes
    )
    with wrap_write_errors(directory), create_directory(directory):
        write_files(zip((directory / name for name in names), cards, strict=True))
    return directory.absolute()
