"""Reads the posts and messages of a service, whose records a `RecordFormat` describes.

A path is keys joined by ".". A condition is "PATH=REGEX", which matches the whole
value, "PATH!=REGEX", "PATH?" for a present key, or "PATH" for a value that is not false or empty.
Conditions are joined by " or ", and listed with "; ".
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import NamedTuple

from engine.readers.builder import DocumentBuilder
from engine.readers.formats.json_values import Record, get_text, get_value
from engine.readers.formats.messages import read_post
from engine.readers.speakers import Speaker, normalize_name


class RecordFormat(NamedTuple):
    """Of paths that are separated by spaces, the first with a value applies.

    Attributes:
        signature: The conditions that one record must all satisfy.
        text, name, address: The paths of a record's text, and of its sender's name and unique id.
        skip_rules: For each label of `Document.skipped`, the conditions, of which any one applies.
        owner: The service's name for its user.
        prepare: Given the root value and its records, returns the records to read.
    """

    signature: str
    text: str
    name: str = ""
    address: str = ""
    skip_rules: Mapping[str, str] = frozendict()
    read_text: Callable[[str, DocumentBuilder], None] = read_post
    is_private: bool = False
    owner: str = ""
    prepare: Callable[[object, list[Record], DocumentBuilder], Iterable[Record]] | None = None

    def match_record(self, record: Record) -> bool:
        return all(test(record) for test in _compile_conditions(self.signature))


def read_records(
    record_format: RecordFormat, root: object, records: list[Record], builder: DocumentBuilder
) -> None:
    paths = [[path.split(".") for path in field.split()] for field in record_format[1:4]]
    builder.accept_columns(*(path[-1] for path in paths[0]))
    rules = [
        (label, test)
        for label, conditions in record_format.skip_rules.items()
        for test in _compile_conditions(conditions)
    ]
    turns, get_speaker, prepare = [], cache(Speaker), record_format.prepare
    for record in prepare(root, records, builder) if prepare else records:
        if label := next((label for label, test in rules if test(record)), None):
            builder.count_skipped(label)
            continue
        text, name, address = (_find_text(record, alternatives) for alternatives in paths)
        builder.count_skipped("posts without text", not text)
        turns.append((get_speaker(name, address), text))
    if record_format.owner:
        builder.speaker_index.add_owner(normalize_name(record_format.owner))
    builder.set_turns(turns, record_format.read_text, is_private=record_format.is_private)


def _find_text(record: Record, paths: list[list[str]]) -> str:
    return next(filter(None, (get_text(record, *path) for path in paths)), "")


@cache
def _compile_conditions(conditions: str) -> list[Callable[[Record], object]]:
    return list(map(_compile_condition, conditions.split("; ")))


def _compile_condition(condition: str) -> Callable[[Record], object]:
    if len(tests := condition.split(" or ")) > 1:
        alternatives = list(map(_compile_condition, tests))
        return lambda record: any(test(record) for test in alternatives)
    path, operator, pattern = re.split(r"(!?=|\?$|$)", condition, maxsplit=1)
    keys, regex = path.split("."), re.compile(pattern, re.S)
    if operator == "?":
        return lambda record: isinstance(p := get_value(record, *keys[:-1]), dict) and keys[-1] in p
    if not operator:
        return lambda record: get_value(record, *keys)
    return lambda record: bool(regex.fullmatch(get_text(record, *keys))) == (operator == "=")
