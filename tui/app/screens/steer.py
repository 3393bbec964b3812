"""The steering form."""

from dataclasses import replace
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Input, Label, Static

import engine
from engine import STYLES
from tui.app.client import SessionClient
from tui.app.operations.options import set_steering
from tui.app.options_form import FIELD_PLACEHOLDERS, format_fields
from tui.app.screens.dialog import FOCUS_NEXT, FOCUS_PREVIOUS, FormDialog
from tui.app.widgets.choice_field import ChoiceField
from tui.app.widgets.text_fields import LineField


class _SubjectMode(NamedTuple):
    option_name: str
    description: str


SUBJECT_MODES = frozendict(
    word=_SubjectMode("about", "Quotes contain the subject."),
    topic=_SubjectMode("topic", "Quotes are about it, in any words."),
    message=_SubjectMode("reply", "Quotes reply to it."),
)
ADVANCED_FIELDS = ("style", "sentences", "fragment")
SUBMIT = Binding("enter", "submit", "apply", key_display="enter")
NEXT_FIELD = replace(FOCUS_NEXT, action="move_focus(1)")
PREVIOUS_FIELD = replace(FOCUS_PREVIOUS, action="move_focus(-1)")


class SteerScreen(FormDialog[None]):
    """One `subject` field sets `about`, `topic` or `reply`."""

    HEADING = "Steer"
    HINTS = (SUBMIT, NEXT_FIELD)
    BINDINGS: ClassVar[list[BindingType]] = [SUBMIT, NEXT_FIELD, PREVIOUS_FIELD]

    def __init__(self, client: SessionClient, model_key: str) -> None:
        super().__init__(client)
        self._model_key = model_key
        values = format_fields(client.state.options)
        modes = [name for name, mode in SUBJECT_MODES.items() if mode.option_name in values]
        self._mode_field = ChoiceField(list(SUBJECT_MODES), modes[0] if modes else None)
        subject = values.get(self._subject_mode.option_name, "")
        self._subject_help = Static(self._subject_mode.description, id="subject-help")
        self._more_link = Static("[@click=screen.expand]↓ more options[/]", id="more")
        self._more_link.auto_links = False
        self._more_link.display = values.keys().isdisjoint(ADVANCED_FIELDS)

        def create_field(name: str) -> Input | ChoiceField:
            if name == "style":
                return ChoiceField(STYLES, values.get(name))
            return LineField(values.get(name, ""), FIELD_PLACEHOLDERS[name])

        # The command line can set several subjects. Each further one has its own field.
        names = [*(SUBJECT_MODES[mode].option_name for mode in modes[1:]), "ban", "length"]
        self._fields: dict[str, Input | ChoiceField] = {
            "start": create_field("start"),
            "subject": LineField(subject, "a word, topic or message"),
            "use as": self._mode_field,
            **{name: create_field(name) for name in (*names, *ADVANCED_FIELDS)},
        }

    @property
    def _subject_mode(self) -> _SubjectMode:
        return SUBJECT_MODES[self._mode_field.value]

    def compose_body(self) -> ComposeResult:
        with VerticalScroll(can_focus=False):
            for name, field in self._fields.items():
                row = Horizontal(Label(name), field, classes="field")
                row.display = not (name in ADVANCED_FIELDS and self._more_link.display)
                yield row
                if field is self._mode_field:
                    yield self._subject_help
            yield self._more_link

    def on_choice_field_changed(self) -> None:
        self._subject_help.update(self._subject_mode.description)

    def action_expand(self) -> None:
        self._more_link.display = False
        self.query(".field").set(display=True)

    def action_move_focus(self, offset: int) -> None:
        # Textual orders the focus chain by position, which a field lacks until it is laid out.
        names, fields = list(self._fields), list(self._fields.values())
        current_index = next((i for i, field in enumerate(fields) if field is self.focused), 0)
        index = (current_index + offset) % len(fields)
        if names[index] in ADVANCED_FIELDS:
            self.action_expand()
        self.set_focus(fields[index])

    def on_input_submitted(self) -> None:
        self.action_submit()

    def send_request(self) -> None:
        values = {name: field.value for name, field in self._fields.items()}
        if values["subject"].strip():
            values[self._subject_mode.option_name] = values["subject"]
        # The engine's remedy is the quality option, which the form does not have.
        if values.get("topic", "").strip() and not engine.get_model_status().is_installed:
            self.status_line.show_warning(
                f"topic needs the language model. Close this form and press {self._model_key}."
            )
            return
        self.client.send_request(
            lambda session: set_steering(session, values), self.status_line, self.dismiss_once
        )
