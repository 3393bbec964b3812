"""Splits plays and transcripts into turns, without speaker labels and stage directions."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from engine.readers.builder import DocumentBuilder
from engine.readers.plain import headings, layout, verse
from engine.readers.plain.annotations import remove_spans
from engine.readers.plain.heuristics import ends_sentence, ends_with_punctuation, is_title_case
from engine.readers.speakers import Speaker, normalize_name

_HONORIFIC = r"(?:(?i:mrs?|ms|dr|st|rev|prof|sen|gov|rep|gen|lt|col|capt|hon|mme)\. )"
_NAME_PART = r"[^\W\d_][\w'’-]{0,24}+"
_TIME = r"[\[(]?\d\d?:\d\d(?::\d\d)?(?:\.\d+)?[\])]?"
_LABEL = re.compile(
    rf"^[ \t]*+(?:>> ?|{_TIME} +)?"
    rf"(?P<name>{_HONORIFIC}{{0,2}}+{_NAME_PART}(?: (?:{_HONORIFIC}?+{_NAME_PART}|\d\d?)){{0,3}}+)"
    r"(?P<direction>,? ?(?:\[[^\[\]]{1,200}\]|\([^()]{1,200}\)))?"
    r"(?P<mark>[:.](?=\s)|：|(?=[ \t]*$)|(?<=\])(?= ))[ \t]*",
    re.M,
)
_NOT_A_NAME = re.compile(
    r"yes|no|oh|ah|well|ok(?:ay)?|thanks|thank you|good|right|sure|fine|sorry|please|ja|nein|да|нет"
    r"|from|to|cc|subject|date|sent|re|ps|title|author|source|note|nb|todo|update|edit|warning"
    r"|tip|example|reminder|remember|time|place|(?:step|day|week|rule|item|lesson|tip) \w+"
    r"|.*[说說道问問]",
    re.I,
)
_BRACKETED = re.compile(r"\[(?!sic\])[^\[\]]*+(?:\]|\Z)")
_PARENTHESISED = re.compile(r"\((?:(?<=^\()|(?<=[.!?]\s\()|(?<=[.!?]\s\s\())[^()]*+\)")
_NEW_SCENE = re.compile(r"\b(?:act|scene|akt|szene|действие)\b", re.I)
_ENTRANCE = re.compile(r"(?:Enter|Re-enter|Exit|Exeunt)(?: [A-Z]|\.?$)")


type Turn = tuple[Speaker, str]
"""A speaker, and the text up to the next label. The first turn has an empty speaker."""


class _LabelStyle(NamedTuple):
    """The punctuation after the name in a label, and the case of the name."""

    mark: str
    is_uppercase: bool


_UPPERCASE_WITH_PERIOD = _LabelStyle(".", is_uppercase=True)


def split_turns(text: str, has_speaker_filter: bool) -> list[Turn]:
    """Return the turns, or [] if `text` is no transcript. A speaker filter lowers the threshold."""
    sample = text if has_speaker_filter else layout.sample_text(text)
    is_transcript = _is_transcript(_find_labels(sample), sample, has_speaker_filter)
    if not (is_transcript and (labels := _find_labels(text))):
        return []
    starts = [0, *(label.end() for label in labels)]
    ends = [*(label.start() for label in labels), len(text)]
    texts = (text[start:end] for start, end in zip(starts, ends, strict=True))
    speakers = map(cache(Speaker), ["", *(label["name"] for label in labels)])
    return list(zip(speakers, texts, strict=True))


def read_transcript(turns: list[Turn], builder: DocumentBuilder) -> None:
    (_, preamble), *speeches = turns
    has_blank_lines = speeches[0][1].endswith("\n\n")
    front_matter = layout.split_paragraphs(preamble)
    if builder.content_filter.speaker or any(map(headings.is_heading, front_matter)):
        builder.count_skipped("paragraphs of front matter", len(front_matter))
    else:
        # A speech can begin without a label, before anyone interrupts.
        paragraphs = _extract_speech(preamble, has_blank_lines, builder)
        builder.add_paragraphs(filter(ends_sentence, paragraphs))
    builder.count_skipped("speaker labels", len(speeches))
    if key := normalize_name(builder.content_filter.speaker or ""):
        # A turn labeled "Ada and Tom" belongs to each of them.
        for index, (speaker, text) in enumerate(speeches):
            if " and " in speaker.name and key in speaker.key.split(" and "):
                speeches[index] = Speaker(key), text
    remover = verse.LineCapitalRemover([text for _, text in speeches])

    def read_turn(text: str, builder: DocumentBuilder) -> None:
        paragraphs = _extract_speech(text, has_blank_lines, builder)
        builder.add_paragraphs(map(remover.remove_capitals, paragraphs))

    builder.set_turns(speeches, read_turn, is_private=False)


def _extract_speech(turn: str, has_blank_lines: bool, builder: DocumentBuilder) -> list[str]:
    paragraphs = []
    for block in turn.split("\n\n"):
        block = remove_spans(_BRACKETED, block, "stage directions", builder).strip()
        # Without its label and directions, a wrapped speech is too ragged to be detected.
        is_one_paragraph = has_blank_lines and ends_with_punctuation(block)
        paragraphs += [block] if is_one_paragraph else layout.split_paragraphs(block)
    speech = []
    for index, paragraph in enumerate(paragraphs):
        if index and headings.is_heading(paragraph):
            # From a new act or scene to its first speech there is only the setting.
            if _NEW_SCENE.search(paragraph):
                builder.count_skipped("stage directions", len(paragraphs) - index)
                break
            builder.count_skipped("headings")
        elif index and (_ENTRANCE.match(paragraph) or _is_cue(paragraph)):
            builder.count_skipped("stage directions")
        else:
            speech.append(remove_spans(_PARENTHESISED, paragraph, "stage directions", builder))
    return speech


def _is_cue(paragraph: str) -> bool:
    """Detect a cue such as "CURTAIN" or "ACT DROP"."""
    return paragraph.isupper() and len(paragraph) < 30 and not paragraph.endswith(("!", "?"))


def _find_labels(text: str) -> list[re.Match[str]]:
    """Return the speaker labels that are in the most common style."""
    candidates = [label for label in _LABEL.finditer(text) if _could_be_label(label)]
    if not candidates:
        return []
    [(style, _)] = Counter(map(_get_label_style, candidates)).most_common(1)
    turn_counts = Counter(label["name"] for label in candidates if _get_label_style(label) == style)
    recurring_names = {name for name, count in turn_counts.items() if count > 1}

    def is_label(label: re.Match[str]) -> bool:
        label_style = _get_label_style(label)
        if label_style.mark != style.mark and (label_style.mark or not label["direction"]):
            return False
        # "Indeed." is a label only if it recurs; "Nurse:" and "NURSE." always are.
        is_unambiguous = label_style.mark == ":" or label_style == style == _UPPERCASE_WITH_PERIOD
        return is_unambiguous or recurring_names.issuperset(label["name"].split(" and "))

    return list(filter(is_label, candidates))


def _get_label_style(label: re.Match[str]) -> _LabelStyle:
    return _LabelStyle(label["mark"].replace("：", ":"), label["name"].isupper())


def _could_be_label(label: re.Match[str]) -> bool:
    name, text, start = label["name"], label.string, label.start()
    has_colon = label["mark"] in (":", "：")
    if not (is_title_case(name) or (has_colon and " " not in name and len(name) <= 20)):
        return False
    if _NOT_A_NAME.fullmatch(name) or (headings.is_heading(name) and not has_colon):
        return False
    is_whole_line = text[label.end() : label.end() + 2] in ("\n\n", "\n", "")
    if not label["mark"] and not label["direction"] and (is_whole_line or not name.isupper()):
        return False
    if is_whole_line and not name.isupper():
        return False
    # A wrapped line can happen to begin with a name and a period.
    previous_line = text[max(0, start - 200) : max(0, start - 1)].rpartition("\n")[2].strip()
    if not previous_line or ends_sentence(previous_line) or previous_line[-1] == "]":
        return True
    is_unwrapped = len(previous_line) < 55 or bool(_LABEL.match(previous_line))
    return name.isupper() or (has_colon and is_unwrapped)


def _is_transcript(labels: list[re.Match[str]], text: str, has_speaker_filter: bool) -> bool:
    if not labels:
        return False
    style = _get_label_style(labels[len(labels) // 2])
    name_count = len({label["name"] for label in labels})
    has_recurring_name = name_count < len(labels)
    label_ratio = len(labels) / len(layout.split_paragraphs(text))
    if has_speaker_filter:
        return style.mark == ":" or style.is_uppercase or has_recurring_name
    if style == _LabelStyle(":", is_uppercase=True):
        starts_text = not text[: labels[0].start()].strip()
        is_name = name_count > 1 or " " in labels[0]["name"]
        return (has_recurring_name and label_ratio >= 0.1) or (starts_text and is_name)
    if style.mark == ":" and label_ratio >= 1:
        return name_count > 1
    min_ratio = 0.25 if style.is_uppercase else 0.5
    return name_count > 1 and len(labels) >= 1.5 * name_count and label_ratio >= min_ratio
