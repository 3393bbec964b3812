"""Extracts the sender's own text from the body of a mail message."""

import re

from engine.readers.builder import DocumentBuilder
from engine.readers.plain.heuristics import ends_sentence, ends_with_punctuation, is_title_case

_WROTE = (
    r"(?:wrote|writes|schrieb|a écrit|escribió|escreveu|scritto|schreef|skrev|kirjoitti|napisał"
    r"|napsal|yazdı|írta|a scris|menulis|έγραψε|писал|пишет|пише|写道|寫道|작성)"
)
_DATE_AND_TIME = r"(?=.{0,60}\d[:.]\d\d)(?=.{0,60}(?<!\d)(?:19|20)\d\d(?!\d))"
# A pattern that starts with "\n" is searched several times faster than one that starts with "^".
_ATTRIBUTION = re.compile(
    # "On <date>, <name> wrote:", which may have been wrapped.
    r"\n(?:[ \t]*+(?:On|Am|Le|El|Il|Op|在) ?(?=.{0,40}\d)(?:.{0,200}\n){0,2}?"
    rf".{{0,200}}{_WROTE}[^\n:]{{0,100}}+(?:\n[^\n:]{{1,100}}+)?\s?[:：][ \t]*$"
    # In any language: a date and a time, then that verb or an address.
    rf"|(?!>){_DATE_AND_TIME}(?:.{{1,200}}+\n)??(?=.{{0,200}}(?:{_WROTE}|@)).{{1,200}}[:：][ \t]*$"
    # Any other wording is detected by the quotation below it.
    rf"|(?!>)(?=.{{0,200}}(?:{_WROTE}|@)).{{1,200}}[:：][ \t]*$(?=\s*+>))",
    re.M,
)
_FINAL_COLON = re.compile(r"[:：][ \t]*+$", re.M)
_MAX_ATTRIBUTION_LINES = 5
_QUOTED_LINES = re.compile(r"\n[ \t]*+>.*+(?:\n[ \t]*+>.*+)*+")
_HEADER_LINE = r"[ \t*]*+\w[\w ]{0,15}+[:：].*+\n"
_THREAD_HISTORY = re.compile(
    r"\n[ \t]*+(?:-{2,20} ?(?:Original Message|Forwarded message|Ursprüngliche Nachricht)"
    r"|Begin forwarded message:"
    # In any language: a titled rule above headers, or headers with an address and then a year.
    rf"|-{{2,20}}+[^\n-]{{3,40}}+-{{2,20}}+\s++(?:{_HEADER_LINE}){{3}}"
    rf"|(?=(?:{_HEADER_LINE}){{3}})(?>.*@).*+\n(?:.*+\n){{0,2}}.*(?<!\d)(?:19|20)\d\d"
    # Outlook omits the addresses of colleagues. Its second header is the date.
    rf"|(?=(?:{_HEADER_LINE}){{4}})[^\d\n]{{1,80}}+\n{_DATE_AND_TIME}"
    # Apple Mail introduces a forwarded message with a line above its headers.
    rf"|[^\n:]{{10,50}}+:\n\n(?=(?:(?:> )?{_HEADER_LINE}){{4}})(?>.*@)"
    r"|\*?(?:From|Von|De|От):.*\n\s*+\*?(?:Sent|Date|To|Gesendet|Envoyé|Отправлено) ?:)",
    re.M | re.I,
)
_SIGNATURE = re.compile(
    r"\n ?(?:--[ \xa0]?$|_{20,}$|Sent from (?:my|Mail|Outlook|Yahoo) .{0,40}$|Get Outlook for "
    r"|Von meinem .{1,30} gesendet|(?:Enviado (?:desde mi|do meu)|Envoyé de(?:puis)? mon|Inviato da"
    r"|Verzonden vanaf mijn|Verstuurd vanaf mijn|Sendt fra min|Skickat från min|Wysłane z"
    r"|Отправлено с) .{1,30}$|(?i:confidentiality notice|disclaimer:)"
    r"|This (?:e-?mail|message) .{0,60}(?:confidential|privileged))",
    re.M,
)
_SIGN_OFF = re.compile(
    r"(?:(?:(?:all the|very|with) )?(?:best|kind|kindest|warm|warmest|many)?"
    r" ?(?:regards|wishes|thanks|best)|thank you|thanks again|cheers|sincerely(?: yours)?|warmly"
    r"|yours(?: truly| sincerely| faithfully)?|love|take care|talk soon|respectfully"
    r"|(?:mit freundlichen|viele|liebe|beste) grü(?:ß|ss)en?|с уважением"
    r"|(?:bien )?cordialement|(?:un )?saludos?|atentamente|atenciosamente|cordiali saluti"
    r"|met vriendelijke groet(?:en)?|med venlig hilsen|med vänliga hälsningar|pozdrawiam)[,.!]?",
    re.I,
)
_GREETING = re.compile(
    r"\A\s*+(?:hi|hello|hey|dear|good \w+|hallo|liebe[r]?|sehr geehrte[r]?|hej|hola"
    r"|olá|bonjour|salut|ciao|beste|cześć|привет|здравствуйте)\b[^\n,]{0,40}[,:] *(?=\n)",
    re.I,
)
_POSTSCRIPT = re.compile(r"\n[ \t]*+(?:P\.? ?){1,3}S(?:\.?:|\.|(?= \D)) *", re.I)
_MAX_SIGNATURE_LINES = 8


def extract_sender_text(body: str, builder: DocumentBuilder) -> str:
    """Return `body` without greeting, quoted replies, forwarded mail and signature."""
    body = f"\n{body}"
    body = _truncate_body(_THREAD_HISTORY.search(body), body, "quoted replies", builder)
    # Only the lines above a final colon are searched, because the pattern is slow.
    colon = _FINAL_COLON.search(body)
    start = (
        len(body[: colon.start()].rsplit("\n", _MAX_ATTRIBUTION_LINES)[0]) if colon else len(body)
    )
    attribution = _ATTRIBUTION.search(body, start)
    # An attribution with no ">" after it precedes a reply that is quoted without a prefix.
    if attribution and not body[attribution.end() :].lstrip().startswith(">"):
        body = _truncate_body(attribution, body, "quoted replies", builder)
    elif attribution:
        body = body[:start] + _ATTRIBUTION.sub("\n", body[start:])
    body, quotation_count = _QUOTED_LINES.subn("\n", body)
    builder.count_skipped("quoted replies", quotation_count)
    body = _truncate_body(_SIGNATURE.search(body), body, "signatures", builder)
    body, greeting_count = _GREETING.subn("", body)
    builder.count_skipped("greetings", greeting_count)
    return "\n\n".join(_remove_sign_off(part, builder) for part in _POSTSCRIPT.split(body))


def _truncate_body(
    match: re.Match[str] | None, body: str, label: str, builder: DocumentBuilder
) -> str:
    if match is None:
        return body
    builder.count_skipped(label)
    return body[: match.start()]


def _remove_sign_off(body: str, builder: DocumentBuilder) -> str:
    lines = [line.strip() for line in body.rstrip().split("\n")]
    start = _find_sign_off(lines)
    if start is None:
        return body
    builder.count_skipped("signatures")
    return "\n".join(lines[:start])


def _find_sign_off(lines: list[str]) -> int | None:
    """Return the index of a closing such as "Best,", or of a name that ends the message."""
    text_indices = [index for index, line in enumerate(lines) if line]
    name_index = None
    for index in reversed(text_indices[1:][-_MAX_SIGNATURE_LINES:]):
        line = lines[index]
        has_lines_below, follows_blank = index != text_indices[-1], not lines[index - 1]
        if _SIGN_OFF.fullmatch(line) and (has_lines_below or line.endswith(",")):
            return index
        if has_lines_below and follows_blank and line.endswith(",") and len(line) < 25:
            return index
        if len(line) > 70 or (ends_sentence(line) and not is_title_case(line)):
            break
        if (
            follows_blank
            and name_index is None
            and is_title_case(line)
            and not ends_with_punctuation(line)
        ):
            name_index = index
    return name_index
