"""The dialog that shows each piece of a quote within its source sentence, and its scores."""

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
from tui.app.themes import MUTED

PIECE_COLORS = ("$primary", "$secondary", "$success", "$accent")
SCORE_LABELS = frozendict(
    coherence="sense",
    preference="fit with your ratings",
    similarity="closeness to the subject",
    topic="shared subject of the pieces",
    join="smoothness of the join",
    starter="favoured first word",
    too_short="too short",
    too_long="too long",
    repeated_words="repeats recent words",
    repeated_pairs="repeats recent phrases",
    post_style="unlike the source's posts",
)
"""A column that is absent here is shown by its name."""
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class PiecesScreen(Dialog[None]):
    HEADING = "Pieces"
    HINTS = (SCROLL_HINT,)
    BINDINGS: ClassVar[list[BindingType]] = [replace(bindings.PIECES, action="back"), bindings.QUIT]

    def __init__(self, quote: Quote) -> None:
        super().__init__()
        self._quote = quote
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
            if rows := _format_scores(self._quote):
                yield Static(Content("\n").join(rows), classes="piece")


def _format_scores(quote: Quote) -> list[Content]:
    """Return the scorer's estimates, then the terms of the rank from the highest to the lowest."""
    estimates = {"be worth posting": quote.humor, "make sense": quote.coherence}
    rows = [
        Content.assemble((f"{chance:6.0%}", "bold"), f" estimated chance to {outcome}")
        for outcome, chance in estimates.items()
        if chance is not None
    ]
    if quote.has_guest and len(rows) > 1:
        rows.append(
            Content.styled(f"{'':7}A joke's change of subject counts against sense.", MUTED)
        )
    terms = sorted(((value, name) for name, value in quote.scores.items() if value), reverse=True)
    if terms:
        rows.append(Content.styled("Its rank is the sum of:", MUTED))
    for value, name in terms:
        color = "$success" if value > 0 else "$error"
        rows.append(Content.assemble((f"{value:+6.2f}", color), f" {SCORE_LABELS.get(name, name)}"))
    return rows


def _format_numbered_piece(piece: Piece, number: int, color: str) -> Content:
    """Prefix `piece` with `number`, which identifies it on a terminal without colour."""
    prefix = " " if piece.text.startswith(" ") else ""
    suffix = " " if piece.text.endswith(" ") else ""
    superscript = str(number).translate(SUPERSCRIPTS)
    return Content.styled(f"{prefix}{superscript}{sanitize_text(piece.text)}{suffix}", color)


def _format_origin(piece: Piece, color: str) -> Content:
    text, origin = sanitize_text(piece.text), sanitize_text(piece.origin)
    highlight_style = f"bold {color}"
    role = "guest: " if piece.is_guest else ""
    source = (f" ({role}{sanitize_text(piece.source)})", f"italic {MUTED}")
    # The first piece of a sentence may have been capitalized.
    if match := re.search(re.escape(text), origin, re.IGNORECASE):
        prefix, suffix = origin[: match.start()], origin[match.end() :]
        return Content.assemble(prefix, (match[0], highlight_style), suffix, source)
    return Content.assemble((text, highlight_style), f"\n{origin}" if origin else "", source)
