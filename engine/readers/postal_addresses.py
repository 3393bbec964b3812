"""Finds street addresses, post office boxes and postcodes, by format and by adjacent words.

The address libraries need a country, and each covers two or three.
"""

import re

from engine.readers.redaction import STREET_TYPES

_NAME = r"(?:[A-ZÀ-ÞĀ-ŽА-Я][\w'’-]{0,40}+)"
_NAME_WORD = rf"(?:(?:St|Mt|Dr|Jr|[NSEW])\.|{_NAME}|\d{{1,3}}(?:st|nd|rd|th))"
_PARTICLE = r"(?:(?:d[aeiou]s?|del(?:l[aeo])?|l[aeo]s?|am|upon|on)\s|[dl]['’])"
_NAMES = rf"{_PARTICLE}{{0,2}}{_NAME}(?:\s{_PARTICLE}{{0,2}}{_NAME}){{0,2}}"
_NUMBER = r"\d{1,5}+(?:[-/]\d{1,4}+)?+[A-Za-z]?+(?![\w%]|[.,:]\d)"
_UNIT = (
    r"(?:(?i:apt|apartment|suite|ste|unit|flat|floor|room|кв)\.?\s?#?|#)"
    r"(?:[A-Z]?\d{1,4}[A-Za-z]?|[A-Z])\b"
)
# The period of an abbreviation may also end the sentence.
_INNER_PERIOD = r"(?:(?<=\b(?:St|Rd|Dr|Ln|Ct|Pl))|(?<=Ave|lvd|Hwy|kwy))\.(?=,|\s[a-z\d#]|\sApt)"
_ENGLISH_STREET = (
    rf"(?:{_UNIT},?\s)?(?:No\.\s?)?{_NUMBER},?\s(?:{_NAME_WORD}\s){{1,4}}"
    rf"(?:{STREET_TYPES}|{STREET_TYPES.upper()})\b(?!['’-]\w)(?:{_INNER_PERIOD})?"
    r"(?:,?\s(?:[NS][EW]|North|South|East|West)\b)?"
)
_LOWERCASE_STREET = (
    rf"{_NUMBER}\s(?!main\sroad)"
    r"(?:(?!(?:min|hour|mile|k?m|[ap]m|the|an?|[io]n|up|down|by|way|lane)s?\b)[a-z]++\s)"
    r"{1,2}(?:street|st|road|rd|avenue|ave|lane|blvd|crescent|terrace)\b"
)
_FRENCH_STREET = (
    rf"{_NUMBER}(?:\s(?:bis|ter))?,?\s(?i:rue|avenue|boulevard|bd|impasse|allée|chemin|quai)\s"
    rf"{_NAMES}"
)
_NON_STREET = (
    r"(?:Brigade|Renegade|(?:Der\s)?(?:Platz|Weg)|Via\s(?:Twitter|Facebook|Zoom|Skype|Slack|Route|Email)"
    r"|(?:Arbeits|Park|Sitz|Stell|Spiel|Start|Listen|Tabellen)platz)\b"
)
_NAME_FIRST_STREET = (
    rf"(?!{_NON_STREET})(?:(?:{_NAME}(?<=er)\s(?=[SAGDPW]))?"
    r"(?=[A-ZÀ-Þ])[\w-]{0,40}?"
    r"(?i:stra(?:ß|ss)e|str\.|weg|allee|gasse|platz|damm"
    r"|straat|laan|gracht|plein|gatan|vägen|veien|gade|vej|katu)"
    r"|(?:(?i:calle|avenida|paseo|viale|piazza|rua|travessa|ulic[aey]|улиц[аеуы]|проспекте?)"
    rf"|Via|Corso|Plaza|Av\.|ul\.|ул\.)\s{_NAMES},?)\s(?:(?:n[º°]|д\.|дом)\s?)?(?!\d{{4}}){_NUMBER}"
)
_BOX = rf"(?i:p\.?\s?o\.?\s?box|post\soffice\sbox|postfach)\s{_NUMBER}"
_ZIP_CODE = r"\d{5}(?:-\d{4})?"
_LETTER_POSTCODE = (
    r"(?:[A-Z]{2}|[BEGLMNSW])\d[A-Z\d]?\s\d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z]\s\d[A-Z]\d"
)
_STATE = (
    r"(?:A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|P[AR]|RI"
    r"|S[CD]|T[NX]|UT|V[AT]|W[AIVY])"
)
_YEAR = r"(?:1[89]|20)\d\d\b"
_LOCALITY = (
    rf"(?:,?\s{_NAMES}){{0,3}}?,?\s(?:{_LETTER_POSTCODE}|[A-Z]{{2,3}}\s\d{{4}}|{_ZIP_CODE}(?!\s[A-Z]))\b"
    rf"|(?:,|\sin)?\s(?(english)(?!{_YEAR}))"
    rf"(?:\d{{5}}|\d\d-\d{{3}}|\d{{4}}(?:-\d{{3}}|\s?[A-Z]{{2}})?)\s{_NAMES}"
)
_STREET = (
    rf"(?P<english>{_ENGLISH_STREET})|{_FRENCH_STREET}|{_NAME_FIRST_STREET}"
    rf"|(?P<lower>{_LOWERCASE_STREET})"
)
_ADDRESS = re.compile(
    rf"(?<![\w$€£#/-])(?<!\d[.,:])(?:(?:(?P<street>{_STREET})|{_BOX})(?P<unit>,?\s{_UNIT})?"
    rf"(?:(?P<locality>{_LOCALITY})|(?:,\s{_NAMES}(?<!\b\w)(?<!\bSt)){{1,2}}(?=[.,;!?)]|\s*+$))?"
    rf"|(?P<postcode>{_NAMES},\s{_STATE}\s{_ZIP_CODE}|{_LETTER_POSTCODE})\b)"
)
_CONTEXT_CHARS = 60
# "PS5 1TB", "Q3 2ND" and "Order, ID 12345" have the format of a postcode.
_AMBIGUOUS_POSTCODE = re.compile(r"\d(?:[GTPL]B|HP|AH|HR|FT|XL|WD|ST|[NR]D|TH)$|\sID\s")
_POSTCODE_PREFIX = re.compile(r"\b(?:post(?:al)?\s?code|zip|address)\b[^.!?]*$", re.I)
_FIRST_PERSON_PREFIX = re.compile(
    r"(?:\b(?:I|we)(?:['’]\w+)?\s(?:(?:am|are|have|will|be|now|still|just|all|both|used\sto)\s){0,3}"
    r"(?:(?:(?:liv|stay|resid|locat|bas)\w++\s)?at|live\s[io]n|mov\w++\s(?:in)?to)"
    r"|\b(?:my|our)\s(?:\w++\s){0,2}(?:address\sis|at)"
    r"|\b(?:my|our)\s(?:\w++\s)?(?:house|home|flat|apartment|office)\sis"
    r"|\b(?:meet|visit|find|reach|join|write\sto)\s(?:me|us)\sat"
    r"|(?:^|[.!?,:]\s|\b(?:please|you|or)\s)(?:send|mail|post|ship|deliver|write)\s(?:\w++\s){0,3}?to"
    r"|\bad+resse?:|\b(?:meine|unsere)\sadresse\sist|\b(?:ich\swohne|wir\swohnen)\s(?:in\sder|am|im))"
    r"\s$",
    re.I,
)
_PREPOSITION = re.compile(r"(?:\b(?:at|to|is|it['’]?s|lives?\s[io]n|am|im|zum|ist)|[:@])\s$", re.I)
# The number is part of a date or of a label such as "Top 10".
_NUMBER_PREFIX = re.compile(
    r"\b(?:Jan(?:uary)?|Feb(?:ruary)?|March|April|May|June|July|Aug(?:ust)?|Sept(?:ember)?"
    r"|Oct(?:ober)?|(?:Nov|Dec)(?:ember)?|(?i:top|chapter|page|part|season|episode|track|aged?))\s$"
)
_YEAR_PHRASE = re.compile(
    rf"\b(?:in|of|by|the|since|until|after|before|during|early|late)\s{_YEAR}", re.I
)
# In "When I was 12, Baker Street was quiet", the street starts a clause.
_CLAUSE_START = re.compile(
    rf"(?:\d++,|{_YEAR}|(?<=\b[Bb]y\s)\d++)\s(?:[A-Z]\w*+\s)++(?:is|was|ha[sd]|\w+ed)\b"
)
# In "50 Main Street businesses", the number counts the noun.
_PLURAL_NOUN = re.compile(
    r"\s(?!(?:this|thanks|perhaps|always|unless|across|towards|upstairs|downstairs|does|works"
    r"|looks|sounds|seems|needs|plus|guys|folks|cheers|\w+days)\b)(?:[a-z]{3,}s|people|men|women)\b"
)
_AMBIGUOUS_STREET = re.compile(
    r"\b(?:Court|Drive|Way|Place|Park|Hill|Row|Circle|Square|Trail|(?:Wall|Sesame)\sStreet)$"
    r"|^Plaza\s|platz\s"
)


def replace_postal_addresses(text: str, replacement: str, *, is_message: bool) -> str:
    """Outside a message, a street and number alone are likely part of a story, and remain."""
    return _ADDRESS.sub(
        lambda match: replacement if _is_address(match, is_message) else match[0], text
    )


def _is_address(match: re.Match[str], is_message: bool) -> bool:
    text, street = match.string, match["street"]
    prefix = text[max(0, match.start() - _CONTEXT_CHARS) : match.start()]
    if match["postcode"] and _AMBIGUOUS_POSTCODE.search(match[0]):
        return bool(_POSTCODE_PREFIX.search(prefix) or _FIRST_PERSON_PREFIX.search(prefix))
    if not street or match["unit"] or match["locality"]:
        return True
    if street[0].isdigit() and _is_unrelated_number(match, prefix):
        return False
    if _FIRST_PERSON_PREFIX.search(prefix) or len(match[0]) >= len(text.rstrip(".,")):
        return True
    is_ambiguous = (
        match["lower"]
        or _AMBIGUOUS_STREET.search(street)
        or (street.startswith("Via ") and not prefix[-2:-1].isalpha())
    )
    return is_message and (not is_ambiguous or bool(_PREPOSITION.search(prefix)))


def _is_unrelated_number(match: re.Match[str], prefix: str) -> bool:
    """Return whether the number that starts `match` is a date, a label or a count."""
    previous_word = prefix[prefix.rfind(" ", 0, -1) + 1 :]
    return bool(
        _NUMBER_PREFIX.search(prefix)
        or _YEAR_PHRASE.match(previous_word + match[0])
        or _CLAUSE_START.match(match.string, match.start())
        or (
            previous_word.lower() not in ("at ", "is ")
            and _PLURAL_NOUN.match(match.string, match.end())
        )
    )
