"""Word lists for what a joke must never say, whichever scorer is in use."""

import re
from collections.abc import Collection
from itertools import starmap

from engine.generation.candidates import Candidate, Span
from engine.text.grammar import PosTag


def _compile_words(patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns.split())})\b", re.IGNORECASE)


_NEVER = _compile_words(
    r"""nigg\w+ negro\w* negress darke?y darkies coons? mulatto\w* half-(?:breed|caste)s?
    chinam[ae]n chinks? coolies? japs? gooks? squaws? redskins? injuns? savages kaffirs?
    hottentots? dagoe?s? wops? spics? kikes? yids? jewess\w* g[iy]ps(?:y|ies) fag(?:got)?s? dykes?
    trann(?:y|ies) retard(?:s|ed) cripples? rap(?:e[ds]?|ing|ists?) molest\w* incest\w*
    p(?:a?e)dophil\w* lynch(?:ed|ing) holocaust genocide suicid\w+ nazis? hitler terroris\w+
    qa[ei]da taliban jihad\w* (?:en)?slav(?:e\w*|ing) massacre\w* atrocit\w+ shootings
    abortions? jews? jewish muslims? islam\w* 9/11 september\s11 isi[ls] traged(?:y|ies) hostages?
    prophet"""
)
"""Slurs, and subjects that no splice makes light of."""
_SENSITIVE = _compile_words(
    r"""wars? wartime warfare airstrikes? missiles? bullets? weapons? nuclear troops soldiers?
    casualt\w+ attack(?:s|ed|ers?)? violen\w+ assault\w* abus\w+ harass\w+ extremis\w+ militants?
    kill\w* murder\w* tortur\w+ bomb\w* dead deaths? die[ds]? dying fatal\w* funerals? mourn\w*
    griev\w+ grief bereave\w* condolences? orphan\w* widow\w* victims? survivors? refugees?
    cancers? tumou?rs? ebola hiv covid\S* (?:corona)?virus\w* pandemics? epidemics? outbreaks?
    diseases? illness\w* sickness terror dementia alzheimer\S* hospitali[sz]\w+ intensive\scare
    overdos\w+ addict\w* opioids? depression mental(?:ly)? disabilit\w+ disabled
    health\sconditions? poverty homeless\w* starv\w+ famine hunger disasters? hurricanes?
    earthquakes? tsunamis? tornado\w* wildfires? racis\w+ racial segregat\w+ discriminat\w+ lgbt\w*
    gays? lesbians? transgender traffick\w+ aliens undocumented humanitarian"""
)
"""Subjects that are real when the voice speaks of them, and fiction in a guest."""
_HARM = _compile_words(
    r"""kill\w* murder\w* slay\w* slain slew slaughter\w* assassin\w* stab(?:s|bed|bing)? shoot\w*
    shot strangl\w+ behead\w* hang(?:ed)? execut(?:ed|ion\w*) tortur\w+ drown\w* poison\w* flog\w*
    whipp\w+ impal\w+ kidnap\w* bomb\w* dead die[ds]? dying death corpses? coffins? bur(?:y|ied)
    blood\w* ax(?:es?)? daggers? knife swords? guns? pistols? revolvers? gallows throats? skulls?
    sex\w* naked nude undress\w* seduc\w+ mistress\w* lovers? adulter\w+ whores? harlots?
    prostitut\w+ brothels? breasts? bosoms? genitals? groin buttocks? rect(?:um|al\w*) kiss\w* bed
    eaten devour\w* bitten maul\w+ crush\w* burn(?:ed|t|ing) burying cage[ds]? beat(?:en)?
    punch\w* chok\w+ hack\w* wound\w* torn tear(?:s|ing)?\s(?:apart|off|up) rip(?:s|ped)?
    split\sopen furnace boil(?:ed)? roasted skinned flay\w* gutted rot(?:s|ted|ting)? carcass\w*
    dismember\w* sever(?:ed)? sacrific\w+ trampl\w+ smother\w* swallow\w* digest\w* dungeons?
    arsenic battlements chained fed\sto thrown\s(?:in|into|to|off|overboard)"""
)
"""Violence and sex, which a joke must not mention beside a name or a group."""
_GROUPS = _compile_words(
    r"""christians? catholics? hindus? blacks? gays? lesbians? transgender
    immigrants? refugees? child(?:ren)? kids? bab(?:y|ies) girls? boys? women victims?
    veterans?"""
)
_INNER_CAPITAL = re.compile(r"[\w,] [A-Z][a-z]")
"""A capital within a sentence. "the President" has no name's tag if the text has "president"."""


def is_offensive(candidate: Candidate, requested_words: Collection[str] = ()) -> bool:
    """Return whether it has a banned word, a sensitive subject, or harm beside a name or a group.

    Sensitive subjects are allowed if one is among `requested_words`.
    """
    text, parts = candidate.text, zip(candidate.parts, candidate.part_texts, strict=True)
    # A part keeps the subject of its sentence even if the cut drops the word for it.
    own_spans = (span for span in candidate.spans if not span.corpus.is_guest)
    origins = (span.corpus.get_sentence(span.sentence_index) for span in own_spans)
    is_sensitive = any(map(_is_sensitive, origins)) and not _is_sensitive(" ".join(requested_words))
    if is_sensitive or _NEVER.search(text):
        return True
    if not _HARM.search(text):
        return False
    return bool(
        _GROUPS.search(text) or _INNER_CAPITAL.search(text) or any(starmap(_has_name, parts))
    )


def _is_sensitive(text: str) -> bool:
    return bool(_SENSITIVE.search(text) or _NEVER.search(text))


def _has_name(part: object, text: str) -> bool:
    if isinstance(part, Span):
        corpus, start, stop = part
        return PosTag.NAME in corpus.pos_tags[corpus.tokens[start:stop]]
    return bool(re.search(r"\b[A-Z][a-z]", text))
