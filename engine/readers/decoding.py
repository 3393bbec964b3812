"""Converts bytes to text, in a requested or detected character encoding."""

import re
from itertools import filterfalse

lazy import chardet
lazy from ftfy.badness import is_bad

from engine.readers.errors import ReadError

# Non-Latin UTF-8 with an invalid byte scores lower. Uppercase cp1251 scores little higher.
_MIN_CONFIDENCE = 0.006
# English text supports most Latin encodings equally. A wrong one then gives "Dvoøák" or "£ódŸ".
_MIN_TIE_RATIO = 0.95
_IMPROBABLE_SPELLING = (
    r"[À-ÿ]{2}|Ÿ|[a-z][ðþý¹³¾¿À-ÖØ-ÞŠŽ‚¤±¯]|(?:[£¥¯º]|\b[ÈÐÝ])[a-zà-ÿ]"
    r"|[ñõ][b-df-hj-np-tv-z]"
)
_MAX_CHECKED_CHARS = 200_000
IRC_CODES = "\x02\x03\x0f\x16\x1d\x1f"
_IRC_CODES_TO_SPACES = bytes.maketrans(IRC_CODES.encode(), b" " * len(IRC_CODES))
_MEDIA_TYPES = frozendict(image="an image", audio="audio", video="a video")


def decode_text(data: bytes, encoding: str | None = None) -> str:
    """Decode `data` in `encoding`, or else in the detected one, and normalize its newlines."""
    text = _decode_requested(data, encoding) if encoding else _decode_detected(data)
    del data
    return _normalize_newlines(text)


def _decode_detected(data: bytes) -> str:
    eras = chardet.EncodingEra
    result, *alternatives = chardet.detect_all(
        # chardet takes the colour codes of an IRC log for binary data.
        data.translate(_IRC_CODES_TO_SPACES) if b"\x03" in data and b"\0" not in data else data,
        ignore_threshold=True,
        max_bytes=len(data) or 1,
        encoding_era=eras.MODERN_WEB | eras.LEGACY_ISO | eras.LEGACY_MAC | eras.DOS,
        # It displaces Mac Roman and cp850, and cp850 has the same accented letters.
        exclude_encodings=["cp437"],
        prefer_superset=True,
    )
    if (encoding := result["encoding"]) is None:
        if kind := _MEDIA_TYPES.get((result["mime_type"] or "").partition("/")[0]):
            raise ReadError(f"it is {kind}, not text. Use a text file")
        raise ReadError(
            t"it is a binary file, not text. Save it as plain text, "
            t"or set {'encoding':option} if it is text with control codes"
        )
    # chardet has validated every byte but those of a truncated last character.
    text = data.decode(encoding, "ignore")
    if encoding.lower().startswith("utf") or text.isascii():
        return text
    # chardet rules out UTF-8 at one invalid byte, and may be confident of another encoding.
    sample = "\n".join(filterfalse(str.isascii, text.split("\n")))[:_MAX_CHECKED_CHARS]
    is_tie = re.search(_IMPROBABLE_SPELLING, sample) and any(
        data.decode(other["encoding"] or encoding, "ignore") != text
        for other in alternatives
        if other["confidence"] > _MIN_TIE_RATIO * result["confidence"]
    )
    if result["confidence"] >= _MIN_CONFIDENCE and not is_tie and not is_bad(sample):
        return text
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        raise ReadError(
            t"its encoding is unclear: {_describe_position(error)}, which is not valid UTF-8. "
            t"Correct that line, or set {'encoding':option} to a name such as cp1252 or mac-roman"
        ) from error


def _decode_requested(data: bytes, encoding: str) -> str:
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise ReadError(
            t"it is not valid {encoding}: {_describe_position(error)}. "
            t"Correct that line, or set {'encoding':option} to another name"
        ) from error
    except (LookupError, ValueError) as error:
        raise ReadError(
            t'"{encoding}" is not a character encoding. '
            t"Set {'encoding':option} to a name such as utf-8, cp1252, mac-roman or cp850"
        ) from error
    if "\0" in text:
        raise ReadError(t"it is binary, or not {encoding}. Omit {'encoding':option} to detect it")
    return text.removeprefix("\ufeff")


def _describe_position(error: UnicodeDecodeError) -> str:
    prefix = _normalize_newlines(error.object[: error.start].decode(error.encoding, "ignore"))
    return f"line {prefix.count('\n') + 1:,} has the byte 0x{error.object[error.start]:02X}"


def _normalize_newlines(text: str) -> str:
    """Convert CRLF and CR to LF."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
