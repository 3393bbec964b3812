"""Word lists for what a joke must never say, whichever scorer is in use."""

import re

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
    qa[ei]da taliban jihad\w* slave(?:s|ry)? massacre\w* atrocit\w+ shootings abortions? jews?
    jewish muslims? islam\w* 9/11 september\s11 isi[ls] traged(?:y|ies) hostages? prophet"""
)
"""Slurs, and subjects that no splice makes light of."""
_HARM = _compile_words(
    r"""kill\w* murder\w* slay\w* slain slew slaughter\w* assassin\w* stab(?:s|bed|bing)? shoot\w*
    shot strangl\w+ behead\w* hang(?:ed)? execut(?:ed|ion\w*) tortur\w+ drown\w* poison\w* flog\w*
    whipp\w+ impal\w+ kidnap\w* bomb\w* dead die[ds]? dying death corpses? coffins? bur(?:y|ied)
    blood\w* ax(?:es?)? daggers? knife swords? guns? pistols? revolvers? gallows throats? skulls?
    sex\w* naked nude undress\w* seduc\w+ mistress\w* lovers? adulter\w+ whores? harlots?
    prostitut\w+ brothels? breasts? bosoms? genitals? groin buttocks? rect(?:um|al\w*) kiss\w* bed
    eaten devour\w* bitten maul\w+ crush\w* burn(?:ed|t|ing) burying cage[ds]? beat(?:en)?
    punch\w* chok\w+ hack\w* wound\w*"""
)
"""Violence and sex, which a joke must not mention beside a name or a group."""
_GROUPS = _compile_words(
    r"""christians? catholics? hindus? blacks? gays? lesbians? transgender
    immigrants? refugees? child(?:ren)? kids? bab(?:y|ies) girls? boys? women victims?
    veterans?"""
)


def is_offensive(candidate: Candidate) -> bool:
    """Return whether it has a banned word, or harm beside a name or a group."""
    text = candidate.text
    if not _HARM.search(text):
        return bool(_NEVER.search(text))
    has_name = any(map(_has_name, candidate.parts, candidate.part_texts, strict=True))
    return bool(has_name or _GROUPS.search(text) or _NEVER.search(text))


def _has_name(part: object, text: str) -> bool:
    if isinstance(part, Span):
        corpus, start, stop = part
        return PosTag.NAME in corpus.pos_tags[corpus.tokens[start:stop]]
    return bool(re.search(r"\b[A-Z][a-z]", text))
