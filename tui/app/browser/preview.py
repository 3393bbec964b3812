"""Loads and formats what a source would contribute to a voice."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from itertools import islice

from textual.content import Content
from textual.message_pump import MessagePump

from engine import (
    Options,
    RequestCancelledError,
    SourcePreview,
    VoiceError,
    VoiceSummary,
    preview_source,
    sanitize_text,
)
from tui.app.background import run_in_background
from tui.app.options_form import format_option_label
from tui.app.themes import MUTED

# A cursor that only passes over a file does not read it.
PREVIEW_DELAY_SECONDS = 0.06
MAX_LISTED_SPEAKERS = 4

type PreviewKey = tuple[str, Options]
type PreviewResult = SourcePreview | VoiceError


class PreviewLoader:
    """Caches previews. A request cancels the reads of the previous one that it does not need."""

    def __init__(self, target: MessagePump, on_load: Callable[[], object]) -> None:
        self.results: dict[PreviewKey, PreviewResult] = {}
        self._target, self._on_load = target, on_load
        self._requested_keys: Sequence[PreviewKey] = ()
        self._running_keys: set[PreviewKey] = set()

    def request_previews(self, keys: Sequence[PreviewKey]) -> None:
        self._requested_keys = keys
        if keys:
            self._target.set_timer(PREVIEW_DELAY_SECONDS, lambda: self._start_reads(keys))

    def _start_reads(self, keys: Sequence[PreviewKey]) -> None:
        if keys is self._requested_keys:
            for key in set(keys) - self.results.keys() - self._running_keys:
                self._start_read(key)

    def _start_read(self, key: PreviewKey) -> None:
        def check_cancellation(activity: str, fraction: float) -> None:
            if key not in self._requested_keys:
                raise RequestCancelledError

        def store_result(future: Future[SourcePreview]) -> None:
            self._running_keys.remove(key)
            try:
                self.results[key] = future.result()
            except RequestCancelledError:
                # `key` may have been requested again since.
                self._start_reads(self._requested_keys)
                return
            except VoiceError as error:
                self.results[key] = error
            self._on_load()

        self._running_keys.add(key)
        run_in_background(
            self._target, lambda: preview_source(*key, check_cancellation), store_result
        )


def format_sentences(result: PreviewResult | None) -> Content:
    match result:
        case None:
            return Content.styled("Reading…", MUTED)
        case VoiceError():
            return Content.styled(f"! {result.format_message(format_option_label)}", "$error")
        case SourcePreview(needs_speaker=True):
            return Content("It has several senders. Choose one after opening it.")
    return Content(sanitize_text(" ".join(result.sentences)))


def format_preview(result: PreviewResult | None) -> Content:
    if not isinstance(result, SourcePreview):
        return format_sentences(result)
    lines = [_format_field("byline", result.byline)]
    if speakers := result.speakers:
        names = ", ".join(islice(speakers, MAX_LISTED_SPEAKERS))
        hidden_count = len(speakers) - MAX_LISTED_SPEAKERS
        suffix = f" and {hidden_count:,} more" if hidden_count > 0 else ""
        lines.append(_format_field("speakers", names + suffix))
    return Content("\n").join([*lines, _format_field("text", "") + format_sentences(result)])


def format_summary(voice: VoiceSummary) -> Content:
    lines = [
        _format_field("last used", f"{voice.last_used.astimezone():%d %b %Y %H:%M}"),
        *(_format_field("source", source) for source in voice.sources),
    ]
    if voice.error:
        lines.insert(0, Content.styled(f"! {sanitize_text(voice.error)}", "$error"))
    return Content("\n").join(lines)


def _format_field(name: str, value: str) -> Content:
    return Content.assemble((f"{name}: ", MUTED), sanitize_text(value))
