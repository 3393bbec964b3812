"""Whose turns are read from private sources."""

import json

import pytest

from engine.common.errors import SourceError, SpeakerRequiredError
from engine.readers import ContentFilter, read_source
from tests.support.format_samples import build_zip

ZOE, BOB = "Zoë Park <zoe@example.com>", "Bob <bob@example.com>"
SENT, DELIVERED = "X-Gmail-Labels: Archived,\n Sent", "Delivered-To: zoe@example.com"


def build_mail(sender, body, header="Subject: Hello"):
    return f"From x Mon Jan  1 10:00:00 2024\n{header}\nFrom: {sender}\n\n{body}\n\n"


def build_chat(*sender_names):
    return "".join(f"8/8/19, 1:25 PM - {name}: I am {name}\n" for name in sender_names)


def test_several_senders_require_a_speaker(read_export):
    files = {
        "1.eml": build_mail(ZOE, "One."),
        "2.eml": build_mail(BOB, "Two."),
        "3.eml": build_mail("bob@example.com", "Three."),
        "notes.txt": "Four.",
    }
    with pytest.raises(SpeakerRequiredError) as error:
        read_export(files)
    assert list(error.value.speakers.items()) == [("Bob", 2), ("Zoë Park", 1)]
    message = error.value.format_message("<{}>".format)
    assert all(part in message for part in ('"Bob" (2)', "<speaker>", "<all_speakers>"))
    assert read_export(files, speaker="Bob") == ["Two.", "Three."]
    assert read_export(files, all_speakers=True) == ["One.", "Two.", "Three.", "Four."]


@pytest.mark.parametrize(
    "files",
    [
        {"a.mbox": build_mail(BOB, "No.") * 2 + build_mail(ZOE, "Mine.", SENT)},
        {"a.mbox": build_mail(BOB, "No.") + build_mail(ZOE, "Mine.", "X-Gmail-Labels: Gesendet")},
        {"1.eml": build_mail(BOB, "No.", DELIVERED), "2.eml": build_mail(ZOE, "Mine.")},
        {"Inbox": build_mail(BOB, "No."), "Sent Items.mbox/mbox": build_mail(ZOE, "Mine.")},
        {"cur/1:2,S": build_mail(BOB, "No."), ".Sent/cur/2:2,S": build_mail(ZOE, "Mine.")},
        {"a.mbox": build_mail(ZOE, "Mine.", SENT) + build_mail("Zoë Park <x@example.net>", "No.")},
        {"a.mbox": build_mail(ZOE, "Mine.", SENT), "chat.txt": build_chat("Bob", "Cy")},
        {"a.mbox": build_mail(ZOE, "Mine.") + build_mail("", "No.")},
    ],
)
def test_only_the_owner_is_read(read_export, files):
    assert read_export(files) == ["Mine."]
    assert read_export(files, speaker="Zoë Park") == ["Mine."]


def test_documents_without_senders_are_read_beside_the_owner(read_export):
    mbox = build_mail(ZOE, "Mine.", SENT) + build_mail(BOB, "No.")
    assert read_export({"a.mbox": mbox, "b.txt": "A note."}) == ["Mine.", "A note."]


def test_inbox_whose_owner_wrote_nothing_requires_a_speaker(read_document):
    mbox = build_mail(BOB, "No.", DELIVERED) + build_mail("cy@example.com", "No.", DELIVERED)
    with pytest.raises(SpeakerRequiredError):
        read_document("Inbox", mbox)


def test_mailing_list_is_not_the_owner(read_document):
    senders = ["Ann via Club <club@example.com>", "Bo via Club <club@example.com>"]
    mbox = "".join(build_mail(name, "No.", "Delivered-To: club@example.com") for name in senders)
    with pytest.raises(SpeakerRequiredError):
        read_document("a.mbox", mbox)


@pytest.mark.parametrize("fields", [{}, {"all_speakers": True}, {"speaker": "zoe@example.com"}])
def test_spam_and_trash_are_never_read(read_export, fields):
    headers = ["X-Gmail-Labels: Trash,Sent", "X-Gmail-Labels: Unread,Spam", "X-Spam-Flag: YES"]
    headers += ["X-Gmail-Labels: =?UTF-8?B?0KHQv9Cw0Lw=?=", "X-Mozilla-Status: 0009"]
    names = ["Junk", "Spam.mbox", "Deleted Items/1.eml", "Trash.sbd/Old", "cur/1:2,ST", "Junk.msf"]
    headers += ["X-Keywords: $Junk", "X-Microsoft-Antispam-Mailbox-Delivery: auth:0;dest:J;"]
    headers += ["X-Gmail-Labels: Roskakori", "X-Gmail-Labels: İstenmeyen"]
    names += [
        "Skra\u0308ppost.mbox",
        "&BBoEPgRABDcEOAQ9BDA-/1.eml",
        "휴지통",
        "Κάδος",
        "Junk_E-mail",
    ]
    files = dict.fromkeys(names, build_mail(ZOE, "No."))
    files["a.mbox"] = "".join(build_mail(ZOE, "No.", header) for header in headers)
    files["b.mbox"] = build_mail(ZOE, "Mine.", "X-Gmail-Labels: Trash day\nX-Keywords: NonJunk")
    assert read_export(files, **fields) == ["Mine."]


def test_trash_mailbox_is_rejected_but_essay_about_trash_is_read(read_error, read_paragraphs):
    assert "never read" in read_error("Trash.mbox", build_mail(ZOE, "No."), all_speakers=True)
    assert read_paragraphs("Trash", "It is collected.") == ["It is collected."]


@pytest.mark.parametrize("speaker", ["ZOË PARK", "Zoe@Example.com", "zoe@work.example", ZOE])
def test_name_and_address_select_the_same_messages(read_document, speaker):
    senders = [ZOE, "zoe@example.com", "Park, Z <ZOE@example.com>", "Zoë Park <zoe@work.example>"]
    mbox = "".join(build_mail(sender, "Mine.") for sender in senders) + build_mail(BOB, "No.")
    document = read_document("a.mbox", mbox, speaker=speaker)
    assert document.paragraphs == ["Mine."] * 4
    assert document.speaker_aliases == (
        "park, z",
        "zoe@example.com",
        "zoe@work.example",
        "zoë park",
    )


def test_notification_address_does_not_merge_its_senders(read_paragraphs):
    mbox = build_mail(ZOE, "Mine.") + build_mail("Zoë Park <noreply@example.net>", "Mine.")
    mbox += build_mail("Bob <noreply@example.net>", "No.")
    assert read_paragraphs("a.mbox", mbox, speaker="zoe@example.com") == ["Mine."] * 2


def test_speaker_aliases_name_detected_speaker(read_document):
    mbox = build_mail(ZOE, "Mine.", SENT) + build_mail(BOB, "No.")
    assert read_document("a.mbox", mbox).speaker_aliases == ("zoe@example.com", "zoë park")
    assert read_document("a.mbox", mbox, all_speakers=True).speaker_aliases == ()
    assert read_document("chat.txt", build_chat("Ann")).speaker_aliases == ("ann",)
    assert read_document("play.txt", "ANN: Hello.\nBO: Hi.").speaker_aliases == ()


def test_unknown_speaker_error_lists_senders(read_export):
    with pytest.raises(SourceError, match='"Zoë Park", "Bob"'):
        read_export(
            {"1.eml": build_mail(ZOE, "One."), "2.eml": build_mail(BOB, "Two.")}, speaker="X"
        )


@pytest.mark.parametrize(
    ("name", "other_party"),
    [
        ("WhatsApp Chat with Mary Ann.txt", "Mary Ann"),
        ("WhatsApp Chat with Bo (2).txt", "Bo"),
        ("WhatsApp-Chat mit Bo.txt", "Bo"),
        ("Chat de WhatsApp con Bo.txt", "Bo"),
        ("WhatsApp Chat - Bo/_chat.txt", "Bo"),
        ("WhatsApp Chat with +1 415-555-0134.txt", "\u202a+1 415\u2011555\u20110134\u202c"),
    ],
)
def test_two_party_chat_file_name_identifies_owner(read_paragraphs, name, other_party):
    assert read_paragraphs(name, build_chat(other_party, "Ann", other_party)) == ["I am Ann"]


def test_zip_name_identifies_owner(read_paragraphs):
    data = build_zip({"_chat.txt": build_chat("Bo", "Ann")})
    assert read_paragraphs("WhatsApp Chat - Bo.zip", data) == ["I am Ann"]


def test_owner_of_two_party_chat_is_also_read_in_group_chat(read_export):
    files = {"WhatsApp Chat with Bo.txt": build_chat("Ann", "Bo")}
    files["WhatsApp Chat with Club.txt"] = build_chat("Ann", "Bo", "Cy")
    assert read_export(files) == ["I am Ann"] * 2


@pytest.mark.parametrize(
    "files",
    [
        {"chat.txt": build_chat("Ann", "Bo")},
        {"WhatsApp Chat with Club.txt": build_chat("Ann", "Bo")},
        {"WhatsApp Chat with Bo.txt": build_chat("Ann", "Bo", "Cy")},
        {f"WhatsApp Chat with {name}.txt": build_chat("Ann", "Bo") for name in ("Ann", "Bo")},
        {"1.txt": build_chat("Ann"), "2.txt": build_chat("Bo")},
        {"a.csv": "sender,message\nAnn,I am Ann\nBo,I am Bo\n"},
        {
            "a.json": json.dumps(
                [{"user": u, "ts": "1", "text": f"I am {u}"} for u in ("Ann", "Bo")]
            )
        },
    ],
)
def test_chat_without_evident_owner_requires_a_speaker(read_export, files):
    with pytest.raises(SpeakerRequiredError) as error:
        read_export(files)
    assert {"Ann", "Bo"} <= set(error.value.speakers)
    assert set(read_export(files, speaker="ann")) == {"I am Ann"}


@pytest.mark.parametrize(
    ("chat_type", "expected"),
    [("personal_chat", ["I am Ann"]), ("public_supergroup", ["I am Ann", "I am Bo"])],
)
def test_telegram_chat_is_private_unless_public(read_paragraphs, chat_type, expected):
    messages = [{"from": name, "text": f"I am {name}"} for name in ("Ann", "Bo")]
    chat = {"name": "Bo", "type": chat_type, "messages": messages}
    assert read_paragraphs("result.json", json.dumps(chat)) == expected


RECEIVED_MAIL = (
    "From x Mon Jan 1 00:00:00 2024\nFrom: doc@example.org\nDelivered-To: me@example.org\n\n"
    "Your results are in.\n\n"
)
RECEIVED_FILES = {
    "messages.csv": "id,from,to,body\n1,doc,me,Your results are in.\n",
    "WhatsApp Chat with Doc.txt": "04/05/2024, 09:10 - Doc: Your results are in.\n",
    "inbox.mbox": RECEIVED_MAIL * 2,
}


@pytest.mark.parametrize(("name", "content"), RECEIVED_FILES.items())
def test_only_sender_of_received_messages_is_not_the_owner(
    read_error, read_paragraphs, write_file, tmp_path, name, content
):
    assert "--speaker" in read_error(name, content)
    assert "Your results are in." in read_paragraphs(name, content, all_speakers=True)
    write_file("notes.txt", "I baked a loaf today.")
    result = read_source(tmp_path, ContentFilter())
    assert [document.name for document in result.documents] == ["notes.txt"]
    assert result.notices == [f"Skipped {name}: it has only received messages."]


@pytest.mark.parametrize(
    "reference", ["{} (file attached)", "\u200e{} (fichier joint)", "\u200e<attached: {}>"]
)
def test_chat_attachments_are_skipped_and_add_no_speakers(write_file, tmp_path, reference):
    messages = ["Here it is.", *map(reference.format, ["a letter.txt", "z.eml"])]
    write_file("export/renamed.txt", "".join(f"04/05/2024, 09:10 - Tam: {m}\n" for m in messages))
    write_file("export/a letter.txt", "Your results are in.")
    write_file("export/z.eml", "From: doc@example.org\n\nYour results are in.")
    write_file("export/notes.txt", "I baked a loaf today.")
    names = [document.name for document in read_source(tmp_path, ContentFilter()).documents]
    assert names == ["export/notes.txt", "export/renamed.txt"]
