"""Extracts the sender's own text from the body of a mail message."""

import re

from engine.readers.builder import DocumentBuilder
from engine.readers.plain.heuristics import ends_sentence, ends_with_punctuation, is_title_case

_WROTE = (
    r"(?:wrote|writes|schrieb|a écrit|escribió|escreveu|scritto|schreef|skrev|kirjoitti|napisał"
    r"|napsal|yazdı|írta|a scris|menulis|έγραψε|писал|пишет|пише|写道|寫道|작성)"
)
_DATE_AND_TIME = r"(?=.{0,60}\d[:.]\d\d)(?=.{0,60}(?<!\d)(?:19|20)\d\d(?!\d))"
# A reply header, in any language or style, has several of these. Prose seldom has three.
_ATTRIBUTION_FEATURES = (
    r"\d[:h]\d\d|\d\.\d\d\b(?!\.\d)",  # a time
    r"(?<!\d)(?:19|20)\d\d(?!\d)|\d[./-]\d\d?[./-]\d|^(?:On|Am|Le|El|Il|Op)\b.{0,30}\d",  # a date
    *(r"\w@\w", r"@[\w.-]++ ?[>)\]]"),  # an address, which counts twice in brackets
    *(_WROTE, rf"^\W*+(?:[A-ZÀ-Þ][\w.'’-]*+,? ){{1,4}}{_WROTE}\W*+$"),  # twice after only a name
    r"[:：]$|^[-=_>*]{2}",  # it introduces or separates
)
_MIN_ATTRIBUTION_FEATURES, _MIN_FEATURES_ABOVE_QUOTATION = 3, 2
# Up to three lines that end in a colon, or else one line. GroupWise prefixes it with ">>>".
# A pattern that starts with "\n" is searched several times faster than one that starts with "^".
_ATTRIBUTION = re.compile(
    rf"\n(?=((?:>>> |(?![ \t]*>))(?=.{{0,200}}(?:\d[:./h-]\d|\d{{4}}|@|{_WROTE}))"
    r"(?:(?:.{1,200}+(?<![.!?:])\n(?!>\s)){0,2}?.{1,200}[:：][ \t]*|.{1,250}+)$))",
    re.M,
)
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
    body = _truncate_body(_THREAD_HISTORY, f"\n{body}", "quoted replies", builder)
    body, quotation_count = _QUOTED_LINES.subn("\n", _remove_attributions(body, builder))
    builder.count_skipped("quoted replies", quotation_count)
    body = _truncate_body(_SIGNATURE, body, "signatures", builder)
    body = builder.remove_matches(_GREETING, body, "greetings")
    return "\n\n".join(_remove_sign_off(part, builder) for part in _POSTSCRIPT.split(body))


def _remove_attributions(body: str, builder: DocumentBuilder) -> str:
    """Remove each reply header. If no ">" follows one, the rest of `body` is the quotation."""
    parts, offset = [], 0
    for match in _ATTRIBUTION.finditer(body):
        header = " ".join(match[1].split())
        if match.start() < offset or ends_sentence(header):
            continue
        feature_count = sum(bool(re.search(feature, header)) for feature in _ATTRIBUTION_FEATURES)
        has_prefix = body[match.end(1) : match.end(1) + 100].lstrip().startswith(">")
        min_count = _MIN_FEATURES_ABOVE_QUOTATION if has_prefix else _MIN_ATTRIBUTION_FEATURES
        if feature_count >= min_count:
            parts.append(body[offset : match.start()])
            offset = match.end(1)
            if not has_prefix:
                builder.count_skipped("quoted replies")
                return "\n".join(parts)
    return "\n".join([*parts, body[offset:]])


def _truncate_body(start: re.Pattern[str], body: str, label: str, builder: DocumentBuilder) -> str:
    body, *remainder = start.split(body, 1)
    builder.count_skipped(label, bool(remainder))
    return body


def _remove_sign_off(body: str, builder: DocumentBuilder) -> str:
    lines = [line.strip() for line in body.rstrip().split("\n")]
    builder.count_skipped("signatures", (start := _find_sign_off(lines)) is not None)
    return body if start is None else "\n".join(lines[:start])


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
        is_name = follows_blank and is_title_case(line) and not ends_with_punctuation(line)
        name_index = name_index or (index if is_name else None)
    return name_index
