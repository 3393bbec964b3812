"""A line of clickable key hints."""

from collections.abc import Iterable
from typing import Any

from textual.binding import Binding
from textual.content import Content
from textual.screen import Screen
from textual.style import Style
from textual.widget import Widget

from tui.app.bindings import get_key_name, get_key_names


class KeyBar(Widget):
    """Shows the longest prefix of `bindings` that fits, followed by `pinned`."""

    def __init__(
        self, *bindings: Binding, pinned: tuple[Binding, ...] = (), id: str | None = None
    ) -> None:
        super().__init__(id=id)
        self._optional = bindings
        self._pinned = pinned
        self.auto_links = False

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def show_bindings(self, bindings: tuple[Binding, ...]) -> None:
        if bindings != self._optional:
            self._optional = bindings
            self.refresh()

    def render(self) -> Content:
        optional, pinned = self._build_hints(self._optional), self._build_hints(self._pinned)
        while optional and sum(hint.cell_length for hint in optional + pinned) > self.size.width:
            optional.pop()
        return Content("").join(optional + pinned)

    def _build_hints(self, bindings: Iterable[Binding]) -> list[Content]:
        return [
            _format_hint(names[0], binding)
            for binding in bindings
            if (names := _get_fixed_key_names(binding) or get_key_names(self.screen, binding))
        ]


def _get_fixed_key_names(binding: Binding) -> list[str]:
    return [binding.key_display] if binding.key_display else []


def _format_hint(key: str, binding: Binding) -> Content:
    return _format_key_hint(f" {key}", binding, f"{binding.description} ")


def format_binding(screen: Screen[Any], binding: Binding, text: str = "") -> Content:
    """Return a clickable hint with the key of `binding`, and `text` or else its description."""
    return _format_key_hint(get_key_name(screen, binding), binding, text or binding.description)


def _format_key_hint(key: str, binding: Binding, text: str) -> Content:
    """Return `key` and `text`, which run the action of `binding` when clicked."""
    action = binding.action if binding.action.startswith("app.") else f"screen.{binding.action}"
    hint = Content.assemble((key, "bold $primary"), f" {text}")
    return hint.stylize(Style.from_meta({"@click": action}))
