"""The layouts in which chat programs write time stamps and senders, as regular expressions."""

from typing import NamedTuple

MAX_NAME_WORDS = 4
_MARKS = r"[\u200e\u200f\ufeff]*+"
_WEEKDAY = r"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Mon|Tue|Wed|Thu|Fri|Sat|Sun)"
DATE = (
    rf"(?:(?:{_WEEKDAY},?|[^\W\d]{{2,3}}\.?,) )?"
    rf"(?:\d{{1,4}}{_MARKS}[./年년-] ?\d\d?{_MARKS}[./月월-] ?\d{{1,4}}|Today|Yesterday|{_WEEKDAY}"
    r"|\d\d?\.?[ -][^\W\d]{3,9}\.?,?[ -]\d{2,4}|[^\W\d]{3,9}\.? \d\d?(?:st|[nr]d|th)?(?:,? \d{4})?)"
)
# Locales add punctuation and words, such as "p. m.", "klo" or "in the evening".
_WORDS = r"[^\d\n:\[\]–-]{0,20}?"
_TIME = r"\d\d?[:.]\d\d(?:[:.]\d\d(?:[.,]\d++)?)?"
_ZONE = r"(?:\s?(?i:[ap]\.?\s?m\b\.?))?+(?:Z| ?[+-]\d\d:?\d\d| (?:UTC|GMT|[A-Z]{1,2}[SDE]T)\b)?"
_DAY_PERIOD = "(?:午[前後]|[上中下]午|[早晚]上|凌晨|清晨|傍晚|오[전후])"
_DATED = (
    rf"(?:{DATE}(?!\d)(?: -)?{_WORDS}{_TIME}{_ZONE}(?: (?:19|20)\d\d\b)?"
    rf"|(?:[^\W\d]{{1,4}} ?)?{_TIME}{_WORDS}\s{DATE}\.?)"
)
_BARE_DATE = r"1\d{9}\b|\d{4}-\d\d-\d\d(?![ T]\d)"  # the first is Unix time
_UNDATED = rf"(?:(?:{_DAY_PERIOD} ?)?\d\d?:\d\d(?::\d\d(?:\.\d++)?)?{_ZONE}|{_BARE_DATE})"
STAMPS = tuple(
    rf"{_MARKS}(?:[\[(]{_MARKS}{time}{_WORDS}[\])]|{time}(?:{_WORDS}(?=\s[-–] ))?)"
    for time in (_DATED, _UNDATED)
)
"""A time with a date, and either one alone."""

# A Matrix id has a colon.
_SENDER = r"(?P<sender>[^:\n\t\"“]{1,60}?(?::[a-z][\w-]*+\.[\w.]++\)?)?)"
# Where no punctuation delimits a name, it has few words, and is no date.
_NAME = (
    rf"(?!{DATE}(?![\w/.:-]))"
    r"(?P<sender>(?:[^\W\d]|[+@~])[^\s:,\[\]*>]{0,40}(?: [^\s:,\[\]*>|–—-]{1,30}){0,3}?)(?<![!?])"
)
_FIRST_WORD = (
    r"[(\[*]*+(?P<sender>\+\d[\d ()-]{6,18}\d|[@~]?[^\W\d]\w*+(?:[.'’]\w++)*+)(?=[^\w\n]+\S)"
)
_NICK = r"[ ~&@%+]?(?P<sender>(?![\d-])[\w\[\]\\`^{|}.'-]{1,32}(?: [^\W\d][\w.'-]*+){0,3})"
_LAST_STAMP = r"(?:\n.*| [\[(][^\[(\n]*)\Z"
_IMESSAGE_STAMP = r"\w{3} \d\d, \d{4} [ \d]?\d:\d\d:\d\d [AP]M"


class ChatLayout(NamedTuple):
    """An entry is a `header` at the start of a line, and the text up to the next one.

    Attributes:
        header: "STAMP" stands for one of `STAMPS`. Without a `sender`, the entry is a notice.
        noise: What the program adds to a message, except for the group `text`.
        noise_marks: If given, every match of `noise` has one of these characters.
        signature: If this is found, the layout applies even where no sender recurs.
        owner: The program's name for its user.
        is_irc: Messages have control codes and addressees, but no markup.
        has_bare_senders: No known delimiter ends a name, so `sender` is its first word.
    """

    header: str
    noise: str = "(?!)"
    noise_marks: str = ""
    signature: str = "(?!)"
    owner: str = ""
    is_irc: bool = False
    has_bare_senders: bool = False


SENDER_WITH_COLON = ChatLayout(
    # WhatsApp, Signal and Element. A group's new name can contain a colon.
    r"STAMP(?::|,|\s[-–—|])?[ \t]++(?:(?!.{0,60} (?:changed (?:the|this|their)|created group) .*:)"
    rf"(?:\*\*|\[|From +)?{_SENDER}(?:\*\*|\]| to Everyone| said)? ?[:：](?:\*\*)?(?:\s|$))?",
    # WhatsApp's file names, and "<This message was edited>" in any language.
    r"\A[^\n]{1,200}\.[A-Za-z]\w{1,4}"
    r"(?: ?\([^\d()\n]{4,30}\)$|(?: • [^\n]{1,30}?)? ?(?=[\u200e\u200f]))"
    r"|[\u200e\u200f](?:<[^<>\n]{1,300}>|\w++(?: \w++){1,3})\Z"
    r"|<(?=[^\W\d])(?![ -~]{0,12}>|[!-~]*>)[^<>\n]{4,100}>\Z"
    # Signal's reactions, stickers and attachments, and the message that Element replies to.
    r"|^\(- .* -\)|^\(\( .* \)\)|!?\[[^\[\]\n]*+\]\(\.\.?/\S*\)|\(\w++ not exported\)"
    r"|\A<@[^\s>]++(?: \".{0,40}\")?> ",
    noise_marks="(<\u200e\u200f",
    signature="",
)
LAYOUTS = (
    ChatLayout(
        # imessage-exporter. An indented reply is repeated later. The last edit is the message.
        rf"(?:{_IMESSAGE_STAMP}(?: \(.*\))?\n(?P<sender>.+)\n(?:{_IMESSAGE_STAMP}.*"
        rf"(?:\nEdited [^:\n]*: .*)*\nEdited [^:\n]*: )?| *{_IMESSAGE_STAMP})",
        # A link is followed by the title and summary of its page.
        r"^(?:(?:Tapbacks|Reactions|Translated from):|https?://\S++|SharePlay Message|FaceTime"
        r"|.{1,40} message:|This message was deleted from the conversation!)$(?s:.*)"
        r"|^(?:This message responded to an earlier message\.|Sent with [A-Z][\w ]{3,12}"
        r"|Attachment missing!|St(?:art|opp)ed sharing location!|.* unsent this message part.*"
        r"|(?:\w++ )?Sticker from .*|Transcription: .*|[~\w]*+/.*\.\w{2,24})$",
        signature="",
        owner="Me",
    ),
    # IRC clients and log bots. Each line is an entry.
    ChatLayout(
        rf"(?:(?:STAMP[ \t\xa0]++)?<{_NICK}>[ \t\xa0](?!\[\d\d?:)|(?=.))", signature="", is_irc=True
    ),
    ChatLayout(rf"\d{{4}}-\d\d-\d\d \d\d:\d\d:\d\d\t(?:{_NICK}\t)?", signature="", is_irc=True),
    SENDER_WITH_COLON,
    # LINE, which quotes a message of several lines.
    ChatLayout(
        r"STAMP\t(?:(?P<sender>[^-<=*\s][^\t\n]{0,60})\t)?",
        r'\A"(?P<text>[^\n]*+\n(?s:.*))"\Z|\A(?:\[[^\[\]\n]{1,20}\]\Z|☎.*|\[Location\].*)',
        signature="",
    ),
    # Any other delimiter after the sender.
    ChatLayout(rf"STAMP(?::| [-–—|])?\s\[?{_NAME}(?:[\]>]| [-–—|>])[ \t]"),
    # DiscordChatExporter, and any other layout with the sender after the time.
    ChatLayout(
        rf"STAMP(?: [-–—|])?[ \t]*\s{_NAME}(?: \(pinned\))?:?[ \t]*+\n",
        r"^(?:\{(?:Attachments|Components|Embed|Forwarded Message|Reactions|Stickers)\}"
        r"|={20,})$(?s:.*)",
        signature=r"\A={20,}\nGuild: ",
    ),
    # The sender before the time, as in text copied from Slack, Teams, Telegram or Discord.
    ChatLayout(
        rf"(?:From: |[<\[*]{{0,2}}){_NAME}(?<! at| on)[>\]*]{{0,2}}[,:]?"
        r"(?: [-–—•·|]| at(?= \S+(?: [AP]M)?: ))?[ \t]*\s *+(?:(?:Date|Sent|Time): )?STAMP"
        r"(?::\s|\t|[ \t]*+$|(?<=[\])]) )"
    ),
    # The time after the message, as in text copied from Messenger or Instagram.
    ChatLayout(rf"{_NAME}(?:\n(?=.+\nSTAMP$)|: (?=.+ (?=[\[(])STAMP$))", _LAST_STAMP),
    # Only spaces around the time, which follows the sender.
    ChatLayout(rf"(?=\S++(?: [^\sa-z\d]\S*+){{0,3}}+ ++[\d\[(]){_NAME} ++STAMP ++"),
    # No known delimiter after the sender, as in LINE's desktop program.
    ChatLayout(rf"STAMP(?::| [-–—|])?[ \t]*+(?:{_FIRST_WORD})?", has_bare_senders=True),
    ChatLayout(rf"{_FIRST_WORD}(?=.+ (?=[\[(])STAMP$)", _LAST_STAMP, has_bare_senders=True),
)
