"""Serializes paragraphs as a voice's `input` file."""

from collections.abc import Iterable

from engine.common.errors import VoiceError
from engine.common.sanitize import sanitize_text
from engine.readers import read_bytes
from engine.readers.detection import INPUT_FILE_NAME
from engine.readers.document import ContentFilter
from engine.readers.plain import VERBATIM_MARKER


def format_input_file(paragraphs: Iterable[str]) -> str:
    """Return the text of an `input` file that is read back as `paragraphs`.

    It starts with `VERBATIM_MARKER` if cleaning would otherwise change a paragraph.
    """
    lines = list(filter(None, map(sanitize_text, paragraphs)))
    if not lines:
        return ""
    text = "\n\n".join(lines) + "\n"
    return text if _parse_input_file(text) == lines else f"{VERBATIM_MARKER}\n\n{text}"


def _parse_input_file(text: str) -> list[str]:
    try:
        result = read_bytes(text.encode(), INPUT_FILE_NAME, ContentFilter(keep_contacts=True))
    except VoiceError:
        return []
    return result.documents[0].paragraphs
