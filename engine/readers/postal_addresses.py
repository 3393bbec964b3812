"""Finds street addresses, post office boxes and postcodes, by format and by the preceding words.

The address libraries need a country, and each covers two or three.
"""

import re

_STREET_TYPES = (
    "Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Dr|Boulevard|Blvd|Court|Ct|Place|Pl|Way|Terrace|Row"
    "|Close|Crescent|Square|Gardens|Grove|Highway|Hwy|Parkway|Pkwy|Circle|Mews|Hill|Park|Trail|Walk"
    "|Loop|Alley|Plaza|Rise|Parade|Quay|Wharf|Heights|Ridge|Cove|Pike|Broadway"
)
_NAME = r"(?:[A-ZÀ-ÞĀ-ŽА-Я][\w'’-]{0,40}+)"
_NAME_WORD = rf"(?:(?:St|Mt|Dr|Jr|[NSEW])\.|{_NAME}|\d{{1,3}}(?:st|nd|rd|th))"
_PARTICLE = r"(?:(?:d[aeiou]s?|del(?:l[aeo])?|l[aeo]s?|am|upon|on)\s|[dl]['’])"
_NAMES = rf"{_PARTICLE}{{0,2}}{_NAME}(?:\s{_PARTICLE}{{0,2}}{_NAME}){{0,2}}"
_NUMBER = r"\d{1,5}+(?:[-/]\d{1,4}+)?+[A-Za-z]?+(?![\w%]|[.,:]\d)"
_CALENDAR_WORD = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|March|April|May|June|July|Aug(?:ust)?|Sept(?:ember)?"
    r"|Oct(?:ober)?|(?:Nov|Dec)(?:ember)?|\w{3,6}day)"
)
_STREET = (
    rf"{_NUMBER},?\s(?:{_NAME_WORD}\s){{1,4}}(?:{_STREET_TYPES}|{_STREET_TYPES.upper()})\b"
    rf"|{_NUMBER}\s(?:(?!(?:min|hour|mile|k?m|[ap]m|the|an?|[io]n|up|down|by|way)s?\b)[a-z]++\s)"
    r"{1,2}(?:street|st|road|rd|avenue|ave|lane|blvd|crescent|terrace)\b"
    rf"|{_NUMBER}(?:\s(?:bis|ter))?,?\s(?i:rue|avenue|boulevard|bd|impasse|allée|chemin|quai)\s{_NAMES}"
    # In these languages, the number follows the name.
    r"|(?:(?=[A-ZÀ-Þ])[\w-]{0,40}?(?i:stra(?:ß|ss)e|str\.|\Bweg|allee|gasse|\Bplatz|damm"
    r"|straat|laan|gracht|plein|gatan|vägen|veien|(?<!bri)gade|vej|katu)"
    r"|(?:(?i:calle|avenida|paseo|viale|piazza|rua|travessa|ulic[aey]|улиц[аеуы]|проспекте?)"
    rf"|Via|Corso|Plaza|Av\.|ul\.|ул\.)\s{_NAMES},?)\s(?:(?:n[º°]|д\.|дом)\s?)?(?!\d{{4}}){_NUMBER}"
)
# A street of an unlisted type, as in "2500 El Camino Real".
_NUMBERED_NAME = (
    rf"{_NUMBER}\s(?!{_CALENDAR_WORD}\b|[A-Z]{{1,4}}\b(?!\.\s))(?:{_NAME_WORD}\s?){{1,4}}"
)
_UNIT = r"(?:(?i:apt|apartment|suite|unit|flat|кв)\.?\s?#?|(?(street)#|(?!)))[A-Z]?\d\w*+"
_LOCALITY = rf"(?:,?\s{_NAMES},?\s[A-Z]{{2,3}}\s\d{{4}}\b|,\s\d{{4,5}}(?:\s?[A-Z]{{2}})?\s{_NAME})"
_STATE = (
    r"(?:A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ALN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|P[AR]|RI"
    r"|S[CD]|T[NX]|UT|V[AT]|W[AIVY])"
)
_ADDRESS = re.compile(
    rf"(?<![\w$€£#/-])(?<!\d[.,:])(?:(?:(?P<street>{_STREET})|{_NUMBERED_NAME}(?<!\s))"
    rf"(?P<detail>\.?,?\s{_UNIT}|(?(street)(?:{_LOCALITY}|(?:,\s{_NAMES}){{1,2}},?\s\d{{5}}\b)|(?!)))?"
    rf"|(?P<postcode>(?i:p\.?\s?o\.?\s?box|post\soffice\sbox|postfach)\s{_NUMBER}"
    rf"|{_NAME},?\s{_STATE}\s\d{{5}}\b|[A-Z]\d[A-Z]\s\d[A-Z]\d\b"
    # "PS5 1TB" and "Q3 2ND" have the format of a British postcode.
    r"|(?:[A-Z]{2}|[BEGLMNSW])\d[A-Z\d]?\s\d(?![GT]B|ST|[NR]D|TH)[ABD-HJLNP-UW-Z]{2}\b))"
)
_RESIDENCE = (
    r"\b(?:(?:I|we)(?:['’]\w+)?\s(?:\w++\s){0,2}?(?:live|living|reside|staying)\sat"
    r"|(?:my|our)\s(?:\w++\s){0,2}(?:address|postcode|zip\scode)\sis|ad+resse?:"
    r"|(?:meine|unsere)\sadresse\sist|(?:ich\swohne|wir\swohnen)\s(?:in\sder|am|im))\s"
)
_RESIDENCE_PREFIX = re.compile(rf"{_RESIDENCE}$", re.I)
_INVITATION_PREFIX = re.compile(
    r"(?:\b(?:I|we)(?:['’]ve|\shave)?\s(?:just\s)?moved\sto|\b(?:I|we)\slive\s[io]n"
    r"|\b(?:(?:meet|visit|find|reach|join|write\sto)\s(?:me|us)|(?:my|our)\s\w++(?:\s\w++)?)\sat"
    r"|\b(?:send|mail|post|ship|deliver|write)\s(?:\w++\s){0,3}?to)\s$",
    re.I,
)
_STATED_ADDRESS = re.compile(
    rf"{_RESIDENCE}\d\w*|\b(?:post(?:al)?\s?code|zip(?:\scode)?)(?:\sis|:)\s\w*\d\w*"
    r"|\b(?:flat|apt\.?|apartment)\s\d++[a-z]?,|\bwohnen?\s(?:\w++\s){1,4}\d",
    re.I,
)
_PREPOSITION = re.compile(r"(?:\b(?:at|to|is|it['’]?s|lives?\s[io]n)|[:@])\s$", re.I)
# The number is a date, a label or a count, as in "Top 10" and "50 Main Street businesses".
_NUMBER_PREFIX = re.compile(rf"\b(?:{_CALENDAR_WORD}(?<!day)|(?i:top|chapter|page|part))\s$")
_PLURAL_NOUN = re.compile(r"\s(?:businesses|shops|banks|firms|judges|justices|people|men|women)\b")
_CONTEXT_CHARS = 60


def replace_addresses(text: str, replacement: str, is_strict: bool) -> str:
    """Without `is_strict`, a street and number alone are taken for part of a story, and remain."""
    text = _ADDRESS.sub(lambda m: replacement if _is_address(m, is_strict) else m[0], text)
    return _STATED_ADDRESS.sub(replacement, text) if is_strict else text


def _is_address(match: re.Match[str], is_strict: bool) -> bool:
    prefix = match.string[max(0, match.start() - _CONTEXT_CHARS) : match.start()]
    if match["postcode"] or match["detail"] or _RESIDENCE_PREFIX.search(prefix):
        return True
    if _NUMBER_PREFIX.search(prefix) or _PLURAL_NOUN.match(match.string, match.end()):
        return False
    if is_strict:
        return bool(match["street"] or _PREPOSITION.search(prefix))
    return bool(match["street"] and _INVITATION_PREFIX.search(prefix))
