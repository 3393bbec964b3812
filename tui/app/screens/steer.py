"""The steering form."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Input, Label

import engine
from engine import STYLES
from tui.app.client import SessionClient
from tui.app.options_form import FIELD_PLACEHOLDERS, format_fields
from tui.app.screens.dialog import FOCUS_NEXT, FOCUS_PREVIOUS, FormDialog
from tui.app.widgets.choice_field import ChoiceField
from tui.app.widgets.text_fields import LineField

SUBMIT = Binding("enter", "submit", "apply", key_display="enter")


class SteerScreen(FormDialog[None]):
    HEADING = "Steer"
    HINTS = (SUBMIT, FOCUS_NEXT)
    BINDINGS: ClassVar[list[BindingType]] = [SUBMIT, FOCUS_NEXT, FOCUS_PREVIOUS]

    def __init__(self, client: SessionClient, model_key: str) -> None:
        super().__init__(client)
        self._model_key = model_key
        values = format_fields(client.state.options)
        self._fields: dict[str, Input | ChoiceField] = {
            name: ChoiceField(STYLES, values.get(name))
            if name == "style"
            else LineField(values.get(name, ""), placeholder)
            for name, placeholder in FIELD_PLACEHOLDERS.items()
        }

    def compose_body(self) -> ComposeResult:
        with VerticalScroll(can_focus=False):
            for name, field in self._fields.items():
                yield Horizontal(Label(name), field, classes="field")

    def on_input_submitted(self) -> None:
        self.action_submit()

    def send_request(self) -> None:
        values = {name: field.value for name, field in self._fields.items()}
        # The engine's remedy is the quality option, which the form does not have.
        if values["topic"].strip() and not engine.get_model_status().is_installed:
            self.status_line.show_warning(
                f"topic needs the language model. Close this form and press {self._model_key}."
            )
            return
        self.client.send(lambda session: session.set_steering(values), self.status_line, self.close)
