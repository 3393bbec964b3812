"""Telegram, Discord, Messenger, IRC, API responses, and the markup of messages."""

import json

import pytest

from engine.readers import ContentFilter, read_bytes


def build_telegram_message(name, user_id, text, **fields):
    return {"type": "message", "from": name, "from_id": f"user{user_id}", "text": text, **fields}


def test_telegram_account_export_reads_the_owner_but_not_a_namesake(read_paragraphs):
    spans = [{"type": "blockquote", "text": "Theirs."}, "I am ", {"type": "bold", "text": "late."}]
    messages = [
        build_telegram_message("Ann", 2, "Theirs."),
        build_telegram_message("Ann", 1, spans, text_entities=spans),
        build_telegram_message("Ann", 1, "Theirs.", forwarded_from=None),
        {"type": "service", "actor": "Ann", "text": "Joined."},
    ]
    export = {"personal_information": {"user_id": 1}, "chats": {"list": [{"messages": messages}]}}
    assert read_paragraphs("result.json", json.dumps(export)) == ["I am late."]


def test_discord_direct_chat_reads_what_the_owner_typed(read_paragraphs):
    messages = [
        {
            "type": kind,
            "content": text,
            "author": {"name": name, "nickname": name.upper(), "isBot": False},
        }
        for kind, name, text in [
            ("Default", "bo", "Theirs."),
            ("Call", "ann", "Started a call."),
            (
                "Reply",
                "ann",
                "It was ||the butler|| <:wow:123>\n```\ncode\n```\n>>> Theirs.\nTheirs.",
            ),
        ]
    ]
    chat = {"channel": {"type": "DirectTextChat", "name": "BO"}, "messages": messages}
    assert read_paragraphs("a.json", json.dumps(chat)) == ["It was the butler"]


def test_messenger_escapes_are_repaired_and_notices_skipped(read_paragraphs):
    messages = [
        {"sender_name": "Zoë Park", "timestamp_ms": 1, "content": text, **fields}
        for text, fields in [
            ("I sent a photo.", {}),
            ("Reacted ❤ to your message ", {}),
            ("Zoë named the group Tea.", {}),
            ("Zoë hat einen Anhang gesendet.", {"share": {}}),
            ("The call ended.", {"call_duration": 0}),
            ("It’s a café.", {}),
        ]
    ]
    text = json.dumps({"messages": messages}, ensure_ascii=False).encode().decode("latin-1")
    assert read_paragraphs("a.json", text, speaker="Zoë Park") == [
        "It’s a café.",
        "I sent a photo.",
    ]


@pytest.mark.parametrize(
    ("template", "event"),
    [
        ("[04:50] <{}> {}", "=== bo [~bo@example.net] has joined #tea"),
        ("04:50 <@{}> {}", "04:50 -!- bo [~bo@example.net] has joined #tea"),
        ("Mar 04 04:50:01 <{}>\t{}", "Mar 04 04:50:01 *\tbo has joined"),
        ("2024-03-04 04:50:01\t{}\t{}", "2024-03-04 04:50:01\t-->\tbo has joined #tea"),
        ("<{}> {}", "* ann waves"),
    ],
)
def test_irc_log_is_a_private_chat(read_paragraphs, read_error, template, event):
    turns = [("ann", "bo: it rained"), ("bo", "theirs"), ("ann", "note: it stopped")]
    log = "\n".join([event, *(template.format(*turn) for turn in turns)])
    assert read_paragraphs("a.log", log, speaker="ann") == ["it rained", "note: it stopped"]
    assert "--speaker" in read_error("a.log", log)


def test_irc_formatting_codes_are_removed(read_paragraphs):
    log = "<ann> it \x02rained\x02 all \x0304,01day\x03\n<bo> theirs\n"
    assert read_paragraphs("a.log", log, speaker="ann") == ["it rained all day"]


def build_matrix_event(event_id, sender, body, **content):
    content = {"msgtype": "m.text", "body": body, **content}
    return {"type": "m.room.message", "event_id": event_id, "sender": sender, "content": content}


@pytest.mark.parametrize("speaker", ["ann", "@ann:example.org"])
def test_matrix_export_has_last_edits_without_replied_text(read_paragraphs, read_error, speaker):
    edit = {
        "m.relates_to": {"rel_type": "m.replace", "event_id": "2"},
        "m.new_content": {"msgtype": "m.text", "body": "Two."},
    }
    events = [
        build_matrix_event("0", "@bo:example.org", "Theirs."),
        build_matrix_event("1", "@ann:example.org", "> <@bo:example.org> Theirs.\n\nOne."),
        build_matrix_event("2", "@ann:example.org", "Too."),
        build_matrix_event("3", "@ann:example.org", "* Two.", **edit),
        build_matrix_event("4", "@ann:example.org", "cup.png", msgtype="m.image"),
    ]
    export = json.dumps({"room_name": "Tea", "messages": events})
    assert read_paragraphs("a.json", export, speaker=speaker) == ["One.", "Two."]
    assert "--speaker" in read_error("a.json", export)


def build_bluesky_post(text):
    return {"uri": text, "record": {"$type": "app.bsky.feed.post", "text": text}}


THEIR_POST = build_bluesky_post("Theirs.")
API_RESPONSES = {
    "Bluesky": {
        "feed": [
            {
                "post": build_bluesky_post("Mine."),
                "reason": {"$type": "app.bsky.feed.defs#reasonPin"},
            },
            {"post": build_bluesky_post("Mine."), "reply": {"parent": THEIR_POST}},
            {"post": THEIR_POST, "reason": {"$type": "app.bsky.feed.defs#reasonRepost"}},
        ]
    },
    "Mastodon": [
        {
            "visibility": "unlisted",
            "content": "<p>&gt; Theirs.</p><p>Mine.</p><blockquote>Theirs.</blockquote>",
        },
        {"visibility": "public", "content": "<p>Secret.</p>", "spoiler_text": "The ending"},
        {"visibility": "private", "content": "<p>Secret.</p>"},
        {"visibility": "public", "content": "<p>Theirs.</p>", "reblog": {"id": "1"}},
    ],
    "X": [
        {"text": "Mine.", "quoted_status": {"text": "Theirs."}},
        {"text": "Theirs.", "retweeted_status": {"text": "Theirs."}},
    ],
    "Misskey": [
        {"visibility": "home", "text": "Mine."},
        {"visibility": "specified", "text": "No."},
        {"visibility": "public", "text": "No.", "cw": "The ending"},
    ],
    "Mastodon outbox": [
        {"type": "Create", "to": "as:Public", "object": {"content": "Mine.", "summary": None}},
        {"type": "Create", "to": "as:Public", "object": {"content": "No.", "summary": "Ending"}},
    ],
    "Signal": [
        {"sender": "Me", "body": "Mine.  ", "quote": "> Theirs.", "sticker": None},
        {"sender": "Me", "body": "Outgoing call", "quote": "", "sticker": None, "call": True},
        {"sender": "Bo", "body": "Theirs.", "quote": "", "sticker": None},
    ],
}


@pytest.mark.parametrize("service", API_RESPONSES)
def test_api_response_has_own_public_posts_only(read_paragraphs, service):
    assert read_paragraphs("a.json", json.dumps(API_RESPONSES[service])) == ["Mine."]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("<p>Tea &amp; <b>cake</b>.</p><blockquote>Theirs.</blockquote>", "Tea & cake."),
        ("&gt; 5 people came.\n\nIt was **not** ~~cold~~ `wet`.", "It was not wet."),
        ("[quote=Bo]Theirs.[/quote] It was [b]wet[/b].", "It was wet."),
        (
            "1. It was *so* <wet> at [the inn](https://example.com).",
            "1. It was so <wet> at the inn.",
        ),
        ("It was $[x2 $[fg.color=f00 very]] <small>wet</small>.", "It was very wet."),
        ("so true rt @bo: theirs", "so true"),
        ("so true “@bo: theirs”", "so true"),
        (">:( my file_name is 2*3*4 < 30", ">:( my file_name is 2*3*4 < 30"),
    ],
)
def test_markup_and_quotations_are_removed_from_cells(read_paragraphs, cell, expected):
    assert read_paragraphs("a.json", json.dumps([{"text": cell}])) == [expected]


def test_reposts_and_entities_are_removed_from_lines_of_text(read_paragraphs):
    assert read_paragraphs("a.txt", "tea &amp; cake RT @bo: no\nRT @bo: no\n") == ["tea & cake"]


@pytest.mark.parametrize(
    "placeholder",
    [
        "Mensagem apagada",
        "\u200fסטיקר הושמט",
        "ABSTIMMUNG:\nWann?\nOPTION: Freitag (\u200e1 Stimme)",
        "You turned off disappearing messages. Change timer",
        "Du hast diese Nachricht gelöscht.",
        "localisation : https://maps.google.com/?q=1.2,3.4",
        "Brief.pdf (bestand bijgevoegd)",
        "Rota.pdf • \u200e3 pages \u200e<attached: 00000012-Rota.pdf>",
        "Rota.pdf • \u200e3 páginas \u200edocumento omitido",
    ],
)
def test_whatsapp_placeholders_are_skipped_in_other_languages(read_paragraphs, placeholder):
    messages = ["i <3 it <Se editó este mensaje.>", placeholder]
    chat = "".join(f"03.02.24, 18:01 - Bo: {message}\n" for message in messages)
    assert read_paragraphs("a.txt", chat) == ["i <3 it"]


@pytest.mark.parametrize(
    "header", ["8/8/19, 1:25 PM - Ann: ", "[08.08.19 13:25] Ann: ", "[04:50] <ann> "]
)
def test_truncated_chat_is_reported_and_loses_its_incomplete_header(header):
    chat = f"{header}it rained\n" * 5
    assert not read_bytes(chat.encode(), "a.txt", ContentFilter()).notices
    for length in range(1, len(header)):
        result = read_bytes((chat + header[:length]).encode(), "a.txt", ContentFilter())
        assert result.documents[0].paragraphs == ["it rained"] * 5
        assert "may be truncated" in result.notices[0]
