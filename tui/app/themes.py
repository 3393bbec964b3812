"""The app's themes, and the default for each kind of terminal."""

import os
from dataclasses import replace
from typing import Any

from textual.app import App
from textual.theme import BUILTIN_THEMES, Theme

MUTED = "$foreground-muted"
# Backgrounds are almost neutral greys, which the 256-colour palette (usual over SSH) approximates.
INK = Theme(
    name="ink",
    primary="#e5b567",
    secondary="#7fb4d9",
    accent="#c9a0dc",
    success="#8fc98a",
    error="#ee8a80",
    warning="#e5b567",
    foreground="#e6e2da",
    background="#1c1c1e",
    surface="#262628",
    panel="#303033",
)
PAPER = Theme(
    name="paper",
    dark=False,
    primary="#9a5200",
    secondary="#1d5f94",
    accent="#7d3c98",
    success="#2a6e2f",
    error="#b3261e",
    warning="#9a5200",
    foreground="#26231f",
    background="#fcfbf8",
    surface="#efeeea",
    panel="#e4e3df",
)
# Uses the terminal's palette. The list cursor is underlined, so it is visible on any background.
TERMINAL = replace(
    BUILTIN_THEMES["ansi-dark"],
    name="terminal",
    primary="ansi_magenta",
    accent="ansi_blue",
    variables={
        "ansi-background": "ansi_default",
        "ansi-foreground": "ansi_default",
        "block-cursor-background": "ansi_default",
        "block-cursor-text-style": "bold underline",
        "scrollbar-background": "ansi_default",
    },
)
THEMES = (INK, PAPER, TERMINAL)


def is_color_disabled() -> bool:
    return "NO_COLOR" in os.environ


def select_initial_theme(app: App[Any], saved_theme: str | None) -> str:
    """Return `saved_theme` if it is usable, otherwise the default for this terminal."""
    if is_color_disabled():
        return TERMINAL.name
    if saved_theme and saved_theme in app.available_themes:
        return saved_theme
    if app.console.color_system not in ("256", "truecolor"):
        return TERMINAL.name
    is_light = os.environ.get("COLORFGBG", "").endswith((";7", ";15"))
    return PAPER.name if is_light else INK.name
