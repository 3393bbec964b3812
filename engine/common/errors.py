"""The base error and the subclasses that `engine` exports."""

from collections.abc import Callable, Mapping
from pathlib import Path
from string.templatelib import Interpolation, Template

from engine.common.sanitize import sanitize_text

type Message = str | Template
"""In a template, `{'max_chars':option}` marks an option name for the interface to spell."""

type OptionFormatter = Callable[[str], str]


class VoiceError(Exception):
    """An error that the user can correct. The message gives the cause and a remedy."""

    def __init__(self, message: Message) -> None:
        self.message = message
        super().__init__(self.format_message())

    def format_message(self, format_option: OptionFormatter = str) -> str:
        """Return the message as one line without control characters.

        Args:
            format_option: Maps an option name such as `max_chars` to the interface's spelling.
        """
        return format_message(self.message, format_option)


class OptionError(VoiceError):
    """The option or setting `name` has an invalid or inapplicable `value`."""

    def __init__(self, message: Message, name: str, value: object) -> None:
        super().__init__(message)
        self.name, self.value = name, value


class ConstraintError(VoiceError):
    """No quote satisfies `constraints`, which maps option names to their values."""

    def __init__(self, message: Message, **constraints: object) -> None:
        super().__init__(message)
        self.constraints: Mapping[str, object] = constraints


class SourceError(VoiceError):
    """`source` cannot be read, or contains no usable text."""

    def __init__(self, message: Message, source: str | Path) -> None:
        super().__init__(message)
        self.source = source


class SpeakerRequiredError(SourceError):
    """`source` is private and has several senders. `speakers` maps each to a message count."""

    def __init__(self, message: Message, source: str | Path, speakers: Mapping[str, int]) -> None:
        super().__init__(message, source)
        self.speakers = speakers


class StorageError(VoiceError):
    """The ratings database at `path` cannot be read or written."""

    def __init__(self, message: Message, path: Path | None) -> None:
        super().__init__(message)
        self.path = path


class WriteError(VoiceError):
    """The file or directory at `path` cannot or must not be written."""

    def __init__(self, message: Message, path: Path) -> None:
        super().__init__(message)
        self.path = path


class CardError(VoiceError):
    """`text` cannot be drawn on a card: it is too long, lacks a font or cannot be shaped."""

    def __init__(self, message: Message, text: str) -> None:
        super().__init__(message)
        self.text = text


class ModelError(VoiceError):
    """The language model in `directory` cannot be installed, loaded or removed."""

    def __init__(self, message: Message, directory: Path) -> None:
        super().__init__(message)
        self.directory = directory


class RequestCancelledError(VoiceError):
    """`Voice.cancellation` was set while a request was running."""

    def __init__(self) -> None:
        super().__init__("The request was cancelled.")


def format_message(message: Message, format_option: OptionFormatter = str) -> str:
    return sanitize_text(_render_message(message, format_option))


def _render_message(message: Message, format_option: OptionFormatter) -> str:
    if isinstance(message, str):
        return message
    return "".join(
        part if isinstance(part, str) else _render_field(part, format_option) for part in message
    )


def _render_field(field: Interpolation[object], format_option: OptionFormatter) -> str:
    value = field.value.message if isinstance(field.value, VoiceError) else field.value
    if isinstance(value, Template):
        return _render_message(value, format_option)
    if field.format_spec == "option":
        return format_option(str(value))
    return format(repr(value) if field.conversion == "r" else value, field.format_spec)
