"""Reads subtitles and captions, and joins the cues that continue a sentence."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from html import unescape
from itertools import dropwhile
from typing import NamedTuple

lazy import pysubs2

from engine.readers.builder import DocumentBuilder
from engine.readers.errors import ReadError
from engine.readers.plain import annotations, heuristics
from engine.readers.plain.heuristics import INNER_SENTENCE_END, ends_sentence
from engine.readers.speakers import Speaker

_SBV_START = re.compile(r"\s*+\d++:\d\d:\d\d\.\d++,")
_TIME = r"(?:\d{1,4}:)?\d\d:\d\d[.,]\d{1,3}"
_WEB_CUE = re.compile(rf"^({_TIME})(?:[ \t]*-->[ \t]*|,)({_TIME}).*((?:\n(?!.*-->).+)*+)", re.M)
_VOICE_TAG = re.compile(r"<v[.\w-]*+ ([^<>]++)>")
_TTML_TIME = re.compile(r"\b(begin|end|dur)=.(?:(\d{1,18})([tf])|(\d++:\d\d:\d\d):[\d.]++)[\"']")
_TRUNCATED_CUE = re.compile(r"\n\d++:\d\d[\d:,. ]*+(?:-{1,2}>? ?[\d:,.]*+)?\s*+\Z")
# pysubs2 appends a cue with a malformed time to the text of the previous one.
_MALFORMED_TIMING = re.compile(r"^(?:\d++\n)?\d++:\d\d.*-->.*", re.M)
_SOUND = re.compile(
    r"\[[^\[\]]*+\]|\([^()a-zß-ÿ]*+\)|(?:^|(?<=^-)|(?<=^- ))\([^()]*+\)|[♪♫][^♪♫]*+[♪♫]?", re.M
)
_CREDIT = re.compile(
    r"(?:subtitle[sd]|sync\w*|captions?|captioned|captioning|translated)\b.{0,30}\bby\b"
    r"|.*(?:www\.|https?:|opensubtitles|addic7ed|yify)|advertise your product|support us and",
    re.I | re.S,
)
_TURN_MARK = re.compile(r"(?:[-–—](?!\d)|>>++) *")
_LABEL = re.compile(r"([^\W\d_][\w.'’-]{0,24}+(?: [\w.'’-]{1,24}+){0,3}+) ?:(?: |$)")
# pysubs2 takes quadratic time on these.
_MAX_UNCLOSED_TAGS = 1000
_FRAME_RATE = 25
_MAX_PAUSE_MILLISECONDS = 2000
_MAX_LINES_PER_SENTENCE = 12


class _Cue(NamedTuple):
    """Times are in milliseconds. `speaker` is "" unless the format names one."""

    start: int
    end: int
    speaker: str
    text: str


class _Line(NamedTuple):
    speaker: str
    text: str
    starts_turn: bool
    follows_pause: bool


def read_subtitles(text: str, builder: DocumentBuilder) -> None:
    if not text.strip():
        return
    if _TRUNCATED_CUE.search(text[-100:]):
        raise ReadError("it is truncated: its last cue has no text. Download or save it again")
    if any(text.count(a) - text.count(b) > _MAX_UNCLOSED_TAGS for a, b in ("<>", "{}")):
        raise ReadError("it is not a valid subtitle file: its tags are not closed. Save it again")
    lines = list(_extract_lines(_parse_cues(text.lstrip()), builder))
    # Automatic captions have no punctuation, so their lines are the only boundaries.
    texts = [line.text for line in lines]
    sentence_count = sum(bool(ends_sentence(t) or INNER_SENTENCE_END.search(t)) for t in texts)
    is_punctuated = sentence_count * _MAX_LINES_PER_SENTENCE >= len(lines)
    turns: list[tuple[Speaker, list[str]]] = []
    for line in lines:
        if turns and is_punctuated and _continues_sentence(turns[-1][1][-1], line):
            parts = turns[-1][1]
            # Subtitlers mark a sentence that spans cues with an ellipsis on both sides.
            if line.text.startswith(("...", "…")):
                parts[-1] = parts[-1].rstrip(".…")
            parts.append(line.text.lstrip(".… "))
        else:
            turns.append((Speaker(line.speaker), [line.text]))
    speeches = [(speaker, ["\n".join(parts)]) for speaker, parts in turns]
    builder.set_turns(speeches, lambda texts, _: builder.add_paragraphs(texts), is_private=False)


def _parse_cues(text: str) -> list[_Cue]:
    # pysubs2 lacks SBV, and reads WebVTT's notes, cue identifiers and word times as text.
    if text.startswith("WEBVTT") or _SBV_START.match(text):
        return [_parse_web_cue(*groups) for groups in _WEB_CUE.findall(text)]
    try:
        with warnings.catch_warnings(action="ignore"):
            # The frame rate only affects the length of pauses.
            events = pysubs2.SSAFile.from_string(_convert_ttml_times(text), fps=_FRAME_RATE)
    # pysubs2 has no base class for the errors of malformed input.
    except Exception as error:
        raise ReadError("it is not a valid subtitle file. Download or save it again") from error
    return [_Cue(e.start, e.end, e.name, e.plaintext) for e in events if e.is_text]


def _parse_web_cue(start: str, end: str, text: str) -> _Cue:
    def parse_time(time: str) -> int:
        fields = reversed(time.replace(",", ".").split(":"))
        return int(1000 * sum(float(field) * 60**index for index, field in enumerate(fields)))

    speaker = voice[1] if (voice := _VOICE_TAG.search(text)) else ""
    return _Cue(parse_time(start), parse_time(end), speaker, re.sub(r"<[^<>]*+>", "", text))


def _convert_ttml_times(text: str) -> str:
    """Convert ticks and frames, which pysubs2 rejects, to seconds."""
    tick_rate = re.search(r"tickRate=.([1-9]\d*)", text)
    rates = {"t": int(tick_rate[1]) if tick_rate else 1, "f": _FRAME_RATE}
    return _TTML_TIME.sub(lambda m: f'{m[1]}="{m[4] or f"{int(m[2]) / rates[m[3]]:f}s"}"', text)


def _extract_lines(cues: list[_Cue], builder: DocumentBuilder) -> Iterator[_Line]:
    labels = Counter(
        label[1] for cue in cues for line in cue.text.split("\n") if (label := _LABEL.match(line))
    )
    speaker, previous_end = "", 0
    previous_lines: list[str] = []
    for cue in builder.track_progress(cues):
        if _CREDIT.match(cue.text.strip()) or heuristics.DOWNLOAD_CREDIT.match(cue.text.strip()):
            builder.count_skipped("credits")
            continue
        text = unescape(_MALFORMED_TIMING.sub("", cue.text)).replace("\xa0", " ")
        text = annotations.remove_spans(_SOUND, text, "stage directions", builder)
        follows_pause = cue.start - previous_end > _MAX_PAUSE_MILLISECONDS
        lines = list(filter(None, map(str.strip, text.split("\n"))))
        # Rolling captions repeat the lines that are still on screen.
        new_lines = lines if follows_pause else dropwhile(set(previous_lines).__contains__, lines)
        for line in new_lines:
            mark, name = _TURN_MARK.match(line), cue.speaker
            line = line[mark.end() :] if mark else line
            label = _LABEL.match(line)
            if label and _is_speaker_name(label[1], labels[label[1]]):
                name, line = label[1], line[label.end() :]
            starts_turn = bool(mark or (name and name != speaker))
            speaker = name or ("" if mark else speaker)
            if any(map(str.isalnum, line)):
                yield _Line(speaker, line, starts_turn, follows_pause)
                follows_pause = False
        previous_lines, previous_end = lines or previous_lines, cue.end


def _is_speaker_name(name: str, count: int) -> bool:
    return name.isupper() or (heuristics.is_title_case(name) and (count > 1 or " " in name))


def _continues_sentence(previous_text: str, line: _Line) -> bool:
    if line.starts_turn:
        return False
    if line.text.startswith(("...", "…")) or line.text[0].islower():
        return True
    is_abbreviation = previous_text.endswith(heuristics.HONORIFICS)
    return is_abbreviation or not (ends_sentence(previous_text) or line.follows_pause)
