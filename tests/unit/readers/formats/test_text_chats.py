"""Chats as text: the general rule, and what each program adds to its messages."""

import pytest

from engine.common.errors import SpeakerRequiredError

TURNS = [
    ("Ann Lee", "The ferry was late."),
    ("Bo", "It is a secret."),
    ("Ann Lee", "we waited: nobody minded"),
    ("Bo", "It is another secret."),
]
OWN_TEXTS = [TURNS[0][1], TURNS[2][1]]
LAYOUTS = {
    "Signal": "[2025-03-04 18:10:00] {}: {}  \n",
    "old WhatsApp": "3/24/14, 1:50:59 PM: {}: {}\n",
    "WhatsApp without a year": "Mar 4, 6:10 PM - {}: {}\n",
    "Element": "Tue, Mar 4, 2025, 18:10:00 - {}: {}\n",
    "LINE": "Tue, 03/04/2025\n18:10\t{}\t{}\n\n",
    "LINE in Japanese": "2025/03/04(火)\n午後6:10\t{}\t{}\n",
    "iMessage": "Mar 04, 2025  6:10:42 PM (Read by you after 2 minutes)\n{}\n{}\n\n",
    "DiscordChatExporter": "[04-Mar-25 06:10 PM] {}\n{}\n\n\n",
    "Pidgin": "(6:10:42 PM) {}: {}\n",
    "ISO time": "2025-03-04T18:10:00+01:00 {}: {}\n",
    "bare time": "18:10 {}: {}\n",
    "bold sender": "[18:10] **{}**: {}\n",
    "QQ": "2025-03-04 18:10:00 {}\n{}\n\n",
    "KakaoTalk": "[{}] [6:10 PM] {}\n",
    "copied from Discord": "{} — Today at 6:10 PM\n{}\n",
    "copied from Slack": "{}\n  6:10 PM\n{}\n",
    "copied from Telegram": "{}, [04.03.2025 18:10]\n{}\n\n",
    "time in parentheses": "{} (18:10:42): {}\n",
    "bars": "2025-03-04 18:10 | {} | {}\n",
    "tabs": "2025-03-04 18:10:00\t{}\t{}\n",
    "sender before a tab": "{}\t2025-03-04 18:10\t{}\n",
    "angle brackets": "[18:10:00] <{}> {}\n",
    "square brackets": "[04/03/2025 18:10] [{}] {}\n",
    "ctime": "Tue Mar 04 18:10:00 2025 {}: {}\n",
    "Unix time": "1741111800 {}: {}\n",
    "Zoom": "18:10:00 From {} to Everyone: {}\n",
    "headers": "From: {}\nDate: 2025-03-04 18:10\n{}\n\n",
    "Markdown heading": "### {} - 2025-03-04 18:10\n\n{}\n\n",
    "time below the message": "{}\n{}\nMar 4, 2025 6:10 pm\n\n",
    "time after the message": "{}: {} (18:10)\n",
    "no delimiter": "[2025-03-04 18:10] {} {}\n",
    "no delimiter or brackets": "3/4/25, 6:10 PM - {} {}\n",
    "LINE on a desktop": "2025.03.04 Tuesday\n18:10 {} {}\n",
    "only spaces around the time": "{} 18:10 {}\n",
    "no space after the colon": "18:10 {}:{}\n",
    "sender in parentheses": "18:10 ({}) {}\n",
    "no delimiter, time last": "{} {} [18:10]\n",
    "after midnight": "[00:10] {}: {}\n",
    "time above the sender": "4 March 2025 at 18:10\n{}\n{}\n\n",
}


def build_chat(layout):
    return "".join(LAYOUTS[layout].format(*turn) for turn in TURNS)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.log"])
def test_recurring_time_stamps_and_senders_make_a_private_chat(read_paragraphs, name, layout):
    assert read_paragraphs(name, build_chat(layout), speaker="ann lee") == OWN_TEXTS
    with pytest.raises(SpeakerRequiredError) as error:
        read_paragraphs(name, build_chat(layout))
    assert error.value.speakers == {"Ann Lee": 2, "Bo": 2}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_trailing_spaces_do_not_hide_a_chat(read_paragraphs, layout):
    chat = build_chat(layout).replace("\n", " \t\r\n")
    assert read_paragraphs("a.txt", chat, speaker="ann lee") == OWN_TEXTS


def test_chat_in_a_document_is_private(read_paragraphs):
    page = "<p>" + build_chat("old WhatsApp").replace("\n", "<p>")
    assert read_paragraphs("a.html", page, speaker="Ann Lee") == OWN_TEXTS


@pytest.mark.parametrize(
    "text",
    [
        "4 March 2025 10:00\nIt rained\nWe stayed in.\n\n5 March 2025 10:00\nIt snowed\nWe left.\n",
        "Monday 10:00\nIt rained.\n\nTuesday 9:15\nWe left.\n\nMonday 11:00\nWe came back.\n",
        "9:00 We left.\n9:30 I slept.\n10:00 We ate.\n11:00 I read.\n12:00 We came back.\n",
        "9:00 Walked far.\n9:30 Fed the cat.\n10:00 Walked on.\n11:00 Read, and then left.\n",
        "1:10 And the tide went out of the bay: and the boats lay dry.\n\n1:11 So we left.\n",
        "We left at 10:00\nand came back. We left at 11:00\nand stayed. We left at 12:00\nagain.\n",
    ],
)
def test_text_with_times_but_no_senders_is_prose(read_paragraphs, text):
    assert "left" in " ".join(read_paragraphs("a.txt", text))
    assert text.split()[0] in " ".join(read_paragraphs("a.txt", text))


def test_supybot_log_is_a_private_chat(read_paragraphs):
    lines = ["*** bo has joined #tea", "<ann> it rained", "<bo> a secret", "* ann waves"]
    log = "".join(f"2025-03-04T18:10:00  {line}\n" for line in [*lines, "<ann> !weather Leeds"])
    assert read_paragraphs("a.log", log, speaker="ann") == ["it rained"]


def test_signal_export_reads_what_its_owner_typed(read_export):
    messages = [
        "Bo: It is a secret.",
        "Me: \n\n> It is a secret.\n> Truly.\n\nI know.\n(- Bo: 👍 -)",
        "Me: Look at this.  ![a.jpg](./media/a.jpg)",
        "Me: Outgoing voice call (accepted, 3m 2s)",
        "Me: (This message was deleted)",
    ]
    files = {
        "Bo/chat.md": "".join(f"[2025-03-04 18:10:00] {message}\n\n" for message in messages),
        "Bo/data.json": '{"sender": "Me", "body": "I know.", "quote": "", "sticker": null}',
        "Bo/media/letter.txt": "It is a secret.",
    }
    assert read_export(files) == ["I know.", "Look at this."]


def test_imessage_export_reads_what_its_owner_typed(read_paragraphs, read_error):
    stamp = "Mar 04, 2025  6:10:42 PM"
    entries = [
        "+15555550142\nIt is a secret.",
        f"Me\nOne.\nTapbacks:\n    Loved by Bo\n\n    {stamp}\n    Bo\n    It is a secret.",
        "Me\nTwo.\nSent with Confetti\nThis message responded to an earlier message.",
        f"Me\n{stamp} Tree.\nEdited 5 seconds later: Thre.\nEdited 2 seconds later: Three.",
        "Me\n/Users/ann/Library/Messages/Attachments/a b.heic\nFour.",
        "Me\nhttps://example.com/a\nThe title of a page\nIts summary.",
    ]
    chat = "".join(f"{stamp}\n{entry}\n\n" for entry in entries) + f"{stamp} Bo left.\n\n"
    assert read_paragraphs("a.txt", chat) == ["One.", "Two.", "Three.", "Four."]
    assert "--speaker" in read_error("a.txt", f"{stamp}\n{entries[0]}\n")


def test_element_export_loses_replied_text_and_notices(read_paragraphs):
    entries = [
        "Bo joined the room.",
        "@bo:example.org: It is a secret.",
        'Ann: <@bo:example.org "It is a secret."> I know.',
        "Ann: a.pdf (Media omitted)",
    ]
    chat = "".join(f"3/4/2025, 6:10:00 PM - {entry}\n" for entry in entries)
    assert read_paragraphs("a.txt", chat, speaker="Ann") == ["I know."]
    assert read_paragraphs("a.txt", chat, speaker="@bo:example.org") == ["It is a secret."]


def test_line_export_is_titled_after_the_other_party(read_paragraphs):
    entries = [
        "Bo\tIt is a secret.",
        'Ann\t"One.\nTwo."',
        "Ann\t[Sticker]",
        "Ann\t☎ Call time 0:09",
    ]
    chat = "[LINE] Chat history with Bo\nSaved on: 2025/03/04 18:10\n\n2025/03/04(Tue)\n"
    assert read_paragraphs("a.txt", chat + "".join(f"18:10\t{e}\n" for e in entries)) == [
        "One.",
        "Two.",
    ]


def test_senders_without_a_delimiter_may_share_a_first_name(read_paragraphs):
    turns = ["Ann Lee It is a secret.", "Ann I left.", "Ann Park It is a secret.", "Will So did I."]
    chat = "".join(f"18:1{index} {turn}\n" for index, turn in enumerate(turns * 2))
    assert read_paragraphs("a.txt", chat, speaker="Ann") == ["I left."] * 2


def test_discord_text_loses_embeds_reactions_and_footer(read_paragraphs):
    rule = "=" * 62
    chat = (
        f"{rule}\nGuild: Tea\nChannel: general\n{rule}\n\n"
        "[3/4/2025 6:10 PM] ann (pinned)\nOne.\n\n{Embed}\nTheir title.\n\n"
        f"[3/4/2025 6:11 PM] ann\nTwo.\n\n\n{rule}\nExported 2 message(s)\n{rule}\n"
    )
    assert read_paragraphs("a.txt", chat) == ["One.", "Two."]


@pytest.mark.parametrize("command", ["!play a song", "/roll 2d6", ".rank", "m!skip it", "$give 5"])
def test_bot_commands_are_skipped(read_paragraphs, command):
    retained = ["...and so on", "$5 is a lot", "/r/tea is calm", "no!stop"]
    chat = "".join(f"8/8/19, 1:25 PM - Ann: {text}\n" for text in [command, *retained])
    assert read_paragraphs("a.txt", chat) == retained
