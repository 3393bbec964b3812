"""Identifies speakers across the files of a source, and selects whose turns are read."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from engine.common.errors import SpeakerRequiredError
from engine.common.sanitize import sanitize_text
from engine.readers.document import ContentFilter
from engine.readers.errors import ReadError, format_names
lazy from engine.readers import surnames

_RELAY = re.compile(r"no.?reply|not.?reply|notif| via ", re.I)


class Speaker(NamedTuple):
    """The author of a turn, as the file spells it. Both fields are empty if it is unknown."""

    name: str
    address: str = ""

    @property
    def key(self) -> str:
        return normalize_name(self.address or self.name)


class SpeakerSelection(NamedTuple):
    """One person: a `label` that selects them, their spellings, and their normalized aliases."""

    label: str
    speakers: frozenset[Speaker]
    aliases: tuple[str, ...]


def normalize_name(name: str) -> str:
    name = unicodedata.normalize("NFC", sanitize_text(name))
    return name.casefold().replace("\u2011", "-").strip("~@.: ")


class SpeakerIndex:
    """Collects the speakers of a source, and the evidence of who owns it.

    Attributes:
        owner_keys: The `Speaker.key` of each sender who is certainly the owner.
        owner_votes: For each kind of weaker evidence, votes by `Speaker.key`. A majority decides.
        may_be_received: The owner may have sent nothing, so an only sender is not the owner.
        all_turn_counts: The turns of every speaker, including those of public files.
        recipients: Those whom mail is addressed to.
    """

    def __init__(self) -> None:
        self.owner_keys: set[str] = set()
        self.owner_votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.may_be_received = False
        self.all_turn_counts: Counter[Speaker] = Counter()
        self.recipients: set[Speaker] = set()
        self._turn_counts: Counter[Speaker] = Counter()
        self._name_index: surnames.NameIndex | None = None

    def add_turn_counts(self, counts: Counter[Speaker]) -> None:
        self._turn_counts.update({speaker: counts[speaker] for speaker in counts if speaker.key})

    def count_speaker_turns(self) -> dict[str, int]:
        """Return the turn count by a label that selects the speaker, highest first."""
        speakers = [speaker for speaker, _ in self.all_turn_counts.most_common() if speaker.key]
        return _count_turns(_label_groups(_group_speakers(speakers)), self.all_turn_counts)

    def add_owner(self, key: str) -> None:
        """Record a program's name for its user, who may have sent nothing."""
        self.owner_keys.add(key)
        self.may_be_received = True

    def add_chat_title(self, title: str, sender_names: Iterable[str]) -> None:
        """Vote for the owner of a two-party chat, which is titled after the other party."""
        keys = set(map(normalize_name, sender_names)) - {""}
        self.may_be_received |= keys == {normalize_name(title)}
        if len(keys) == 2 and normalize_name(title) in keys:
            self.owner_votes["chat title"].update(keys - {normalize_name(title)})

    def select_speakers(
        self, content_filter: ContentFilter, source: str | Path
    ) -> SpeakerSelection | None:
        """Return the requested speaker, the owner or the only sender; None to read everyone."""
        if content_filter.all_speakers:
            return None
        speakers = [speaker for speaker, _ in self._turn_counts.most_common()]
        owner = self._detect_owner(speakers)
        # Grouped separately, so that a stranger with the owner's display name is not the owner.
        owner_groups = _group_speakers([speaker for speaker in speakers if speaker in owner])
        other_groups = _group_speakers([speaker for speaker in speakers if speaker not in owner])
        people = _label_groups(owner_groups + other_groups)
        if content_filter.speaker:
            return _find_person(content_filter.speaker, people)
        if owner or (len(people) == 1 and not self.may_be_received):
            selected = people[: len(owner_groups) or 1]
            aliases = tuple(sorted(alias for person in selected for alias in person.aliases))
            return SpeakerSelection(selected[0].label, frozenset(owner or speakers), aliases)
        if not people:
            return None
        counts = _count_turns(people, self._turn_counts)
        senders = format_names([f'"{name}" ({count:,})' for name, count in counts.items()], "{}")
        count = f"{len(counts):,} senders" if len(counts) > 1 else "someone who may not own it"
        raise SpeakerRequiredError(
            t"{source} has private messages from {count}: {senders}. "
            t"Set {'speaker':option} to one of them, or {'all_speakers':option} to read everyone.",
            source,
            counts,
        )

    def get_name_index(self, selection: SpeakerSelection | None) -> surnames.NameIndex:
        """Return the names of all but `selection`, which is the same for every file."""
        if self._name_index is None:
            own_aliases = selection.aliases if selection else ()
            self._name_index = surnames.build_name_index(
                (normalize_name(speaker.name), speaker.address.casefold())
                for speaker in {*self._turn_counts, *self.recipients}
                if speaker.key not in own_aliases
                and normalize_name(speaker.name) not in own_aliases
            )
        return self._name_index

    def _detect_owner(self, speakers: list[Speaker]) -> set[Speaker]:
        keys = set(self.owner_keys)
        for group in _group_speakers(speakers) if self.owner_votes else ():
            # A mailing list is the recipient of its messages, and may also be their From address.
            group_keys = {speaker.key for speaker in group if " via " not in speaker.name}
            for votes in self.owner_votes.values():
                if voted_keys := {key for key in group_keys if key in votes}:
                    has_majority = 2 * sum(votes[key] for key in voted_keys) > votes.total()
                    if has_majority or not keys.isdisjoint(group_keys):
                        keys |= voted_keys
        # A chat has no addresses, so there the owner is matched by display name.
        keys |= {normalize_name(speaker.name) for speaker in speakers if speaker.key in keys}
        return {speaker for speaker in speakers if speaker.key in keys}


def _count_turns(people: list[SpeakerSelection], counts: Counter[Speaker]) -> dict[str, int]:
    totals = Counter({p.label: sum(map(counts.__getitem__, p.speakers)) for p in people})
    return dict(totals.most_common())


def _group_speakers(speakers: Collection[Speaker]) -> list[dict[Speaker, set[str]]]:
    """Group speakers connected by a name or address. A group maps each to its aliases."""
    address_counts = Counter(speaker.key for speaker in speakers)
    aliases: dict[Speaker, set[str]] = {}
    speakers_by_alias = defaultdict(list)
    for speaker in speakers:
        # A notification or list address carries the mail of many people.
        is_relay = address_counts[speaker.key] > 1 and _RELAY.search(" ".join(speaker))
        names = [speaker.name] if is_relay and speaker.name else speaker
        aliases[speaker] = set(map(normalize_name, names)) - {""}
        for alias in aliases[speaker]:
            speakers_by_alias[alias].append(speaker)
    groups = []
    for speaker in speakers:
        group, stack = {}, [speaker]
        while stack:
            if (member := stack.pop()) in aliases:
                group[member] = aliases.pop(member)
                stack += [*speakers_by_alias.pop(alias, ()) for alias in sorted(group[member])]
        if group:
            groups.append(group)
    return groups


def _label_groups(groups: list[dict[Speaker, set[str]]]) -> list[SpeakerSelection]:
    """Give each alias to the first group that has it, and label each group by one of its own."""
    people = []
    used_aliases: set[str] = set()
    for group in groups:
        aliases = {*names for names in group.values()} - used_aliases
        used_aliases |= aliases
        names = [speaker.name for speaker in group] + [speaker.address for speaker in group]
        labels = (name for name in names if normalize_name(name) in aliases)
        label = sanitize_text(next(labels, "{} <{}>".format(*next(iter(group)))))
        people.append(SpeakerSelection(label, frozenset(group), tuple(sorted(aliases))))
    return people


def _find_person(name: str, people: list[SpeakerSelection]) -> SpeakerSelection:
    key = normalize_name(name)
    for person in people:
        full_names = (normalize_name("{} <{}>".format(*speaker)) for speaker in person.speakers)
        if key in person.aliases or key in full_names:
            return person
    if people:
        labels = format_names([person.label for person in people])
        raise ReadError(t'it has no speaker "{name}". Set {"speaker":option} to one of {labels}')
    raise ReadError(
        t'it names no speakers, so "{name}" is not one. Omit {"speaker":option}. '
        t"For a mashup, set {'source_speaker':option} once for each source"
    )
