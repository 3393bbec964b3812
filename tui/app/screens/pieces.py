"""The dialog that shows each piece of a quote within its source sentence."""

import re
from dataclasses import replace
from itertools import cycle
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from engine import Piece, Quote, sanitize_text
from tui.app import bindings
from tui.app.screens.dialog import SCROLL_HINT, Dialog

PIECE_COLORS = ("$primary", "$secondary", "$success", "$accent")
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class PiecesScreen(Dialog[None]):
    HEADING = "Pieces"
    HINTS = (SCROLL_HINT,)
    BINDINGS: ClassVar[list[BindingType]] = [replace(bindings.PIECES, action="back"), bindings.QUIT]

    def __init__(self, quote: Quote) -> None:
        super().__init__()
        self._pieces = list(enumerate(zip(quote.pieces, cycle(PIECE_COLORS)), 1))

    def compose_body(self) -> ComposeResult:
        numbered = (
            _format_numbered_piece(piece, number, color) for number, (piece, color) in self._pieces
        )
        with VerticalScroll():
            yield Static(Content("").join(numbered))
            for number, (piece, color) in self._pieces:
                yield Horizontal(
                    Static(Content.styled(str(number), f"bold {color}"), classes="number"),
                    Static(_format_origin(piece, color), classes="origin"),
                    classes="piece",
                )


def _format_numbered_piece(piece: Piece, number: int, color: str) -> Content:
    """Prefix `piece` with `number`, which identifies it on a terminal without colour."""
    prefix = " " if piece.text.startswith(" ") else ""
    suffix = " " if piece.text.endswith(" ") else ""
    superscript = str(number).translate(SUPERSCRIPTS)
    return Content.styled(f"{prefix}{superscript}{sanitize_text(piece.text)}{suffix}", color)


def _format_origin(piece: Piece, color: str) -> Content:
    text, origin = sanitize_text(piece.text), sanitize_text(piece.origin)
    highlight_style = f"bold {color}"
    source = (f" ({sanitize_text(piece.source)})", "italic $foreground-muted")
    # The first piece of a sentence may have been capitalized.
    if match := re.search(re.escape(text), origin, re.IGNORECASE):
        prefix, suffix = origin[: match.start()], origin[match.end() :]
        return Content.assemble(prefix, (match[0], highlight_style), suffix, source)
    return Content.assemble((text, highlight_style), f"\n{origin}" if origin else "", source)
