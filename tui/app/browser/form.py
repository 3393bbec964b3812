"""The form that sets each source's speaker and weight, and the byline, then opens the voice."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Label, Static

from engine import (
    MixPart,
    OptionError,
    Options,
    SourcePreview,
    VoiceError,
    mix_voices,
    sanitize_text,
)
from tui.app.browser.items import Item
from tui.app.browser.opening import OpeningScreen
from tui.app.browser.preview import PreviewKey, PreviewLoader, format_sentences
from tui.app.opener import Sources, VoiceOpener
from tui.app.screens.dialog import FOCUS_NEXT, FOCUS_PREVIOUS, Dialog
from tui.app.widgets.choice_field import ChoiceField
from tui.app.widgets.text_fields import LineField
from tui.app.worker import VoiceWorker

SUBMIT = Binding("enter", "submit", "open", key_display="enter")
SPEAKER_HINT = Binding("right", "", "speaker", key_display="←→")


class _PartFields:
    """The fields of one voice of the mix. `preview` is None for a mashup of its own."""

    def __init__(self, item: Item, preview: SourcePreview | None) -> None:
        self.item = item
        self.weight_field = LineField("1", "its share of the mix")
        self.sentences_label = Static(classes="sentences")
        self._options_by_label = _list_speaker_options(item.options, preview)
        self.speaker_field = ChoiceField(list(self._options_by_label), None)
        self.has_speakers = len(self._options_by_label) > 1

    @property
    def options(self) -> Options:
        return self._options_by_label[self.speaker_field.value]

    @property
    def preview_key(self) -> PreviewKey | None:
        return replace(self.item, options=self.options).preview_key

    def build_part(self) -> MixPart:
        text = self.weight_field.value.strip() or "1"
        try:
            return MixPart(self.item.sources, self.options, float(text))
        except ValueError:
            raise OptionError(f"weight must be a number, not “{text}”.", "weight", text) from None


def _list_speaker_options(options: Options, preview: SourcePreview | None) -> dict[str, Options]:
    """Return the options for each choice of speaker, by label. The first is the default."""
    default = {sanitize_text(options.speaker or "default"): options}
    if preview is None:
        return default
    base = replace(options, speaker=None, all_speakers=None, source_speaker=(), byline=None)
    named = {
        f"{sanitize_text(name)} ({count:,})": replace(base, speaker=name)
        for name, count in sorted(preview.speakers.items(), key=lambda item: -item[1])
    }
    if preview.needs_speaker:
        return named | {"everyone": replace(base, all_speakers=True)}
    speaker = (options.speaker or "").casefold()
    return default | {
        label: each for label, each in named.items() if str(each.speaker).casefold() != speaker
    }


class OpenForm(Dialog[VoiceWorker]):
    BINDINGS: ClassVar[list[BindingType]] = [SUBMIT, FOCUS_NEXT, FOCUS_PREVIOUS]

    def __init__(
        self, opener: VoiceOpener, parts: Sequence[tuple[Item, SourcePreview | None]]
    ) -> None:
        super().__init__()
        self._opener = opener
        self._parts = [_PartFields(item, preview) for item, preview in parts]
        self._byline_field = LineField("", "")
        self._previews = PreviewLoader(self, self._render_previews)
        for item, preview in parts:
            if preview and item.preview_key:
                self._previews.results[item.preview_key] = preview
        self.HEADING = "Mix" if len(parts) > 1 else "Open"
        has_speakers = any(part.has_speakers for part in self._parts)
        self.HINTS = (SUBMIT, *[SPEAKER_HINT] * has_speakers, FOCUS_NEXT)

    def compose_body(self) -> ComposeResult:
        with VerticalScroll(can_focus=False):
            for part in self._parts:
                yield Static(Content(sanitize_text(part.item.name)), classes="name")
                yield part.sentences_label
                if part.has_speakers:
                    yield Horizontal(Label("speaker"), part.speaker_field, classes="field")
                if len(self._parts) > 1:
                    yield Horizontal(Label("weight"), part.weight_field, classes="field")
            yield Horizontal(Label("byline"), self._byline_field, classes="field", id="byline")

    def on_mount(self) -> None:
        self.on_choice_field_changed()

    def on_unmount(self) -> None:
        self._previews.request_previews(())

    def on_choice_field_changed(self) -> None:
        self._previews.request_previews([key for part in self._parts if (key := part.preview_key)])
        self._render_previews()

    def _render_previews(self) -> None:
        bylines = []
        for part in self._parts:
            result = self._previews.results.get(key) if (key := part.preview_key) else None
            part.sentences_label.display = bool(key)
            part.sentences_label.update(format_sentences(result))
            byline = result.byline if isinstance(result, SourcePreview) else part.options.byline
            bylines.append(byline or "…")
        self._byline_field.placeholder = sanitize_text(" & ".join(dict.fromkeys(bylines)))

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        if not self.is_active:
            return
        try:
            worker = self._opener.start_worker(*self._build_arguments())
        except VoiceError as error:
            self.status_line.show_error(error)
        else:
            self.app.push_screen(
                OpeningScreen(worker, self.status_line),
                lambda opened: self.dismiss_once(opened) if opened else None,
            )

    def _build_arguments(self) -> tuple[Sources, Options]:
        parts = [part.build_part() for part in self._parts]
        sources, options = mix_voices(parts) if len(parts) > 1 else parts[0][:2]
        return sources, replace(options, byline=self._byline_field.value.strip() or options.byline)
