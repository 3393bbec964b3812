"""Renders quotes as pages, cards and text formats, and writes them without losing other files."""

from engine.export.card_directory import write_cards
from engine.export.cards.style import CARD_SHAPES, CARD_THEMES, Branding
from engine.export.destination import check_destination, record_export, write_export
from engine.export.formats import EXPORT_FORMATS, render_export, resolve_format
from engine.export.pages import render_snapshot
from engine.export.snapshots import save_card, save_gallery, save_snapshot
lazy from engine.export.cards.rendering import render_card

__all__ = [
    "CARD_SHAPES",
    "CARD_THEMES",
    "EXPORT_FORMATS",
    "Branding",
    "check_destination",
    "record_export",
    "render_card",
    "render_export",
    "render_snapshot",
    "resolve_format",
    "save_card",
    "save_gallery",
    "save_snapshot",
    "write_cards",
    "write_export",
]
