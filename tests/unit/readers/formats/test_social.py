"""WhatsApp, X and Mastodon."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.readers import ContentFilter, list_source, read_source
from tests.support.format_samples import build_zip

TIMESTAMPS = [
    "8/8/19, 1:25 PM - ",
    "8/8/19, 1:25\u202fpm - ",
    "[31/12/2022 11:45:07] ",
    "\u200e[12/31/22, 1:45:07\u202fPM] ",
    "31.12.22, 11:45 - ",
    "[2022-12-31, 11:45:07] ",
    "31/12/22, 1:45 p.\xa0m. - ",
    "[12.3.2022 klo 14.08.18] ",
    "2022/12/31 下午1:45 - ",
    "[11:45, 31/12/2022] ",
    "[11:45:07 31/12/22] ",
    "[\u200f31/12/22، 1:45:07 م] ",
    "31\u200f/12\u200f/2022، 11:45 - ",
    "31.12.22\u202fг., 11:45 ч. - ",
    "31.12.22, 6:45 in the evening - ",
    "३१/१२/२२, शाम ६:४५ - ",
]
ENTRIES = [
    "Messages and calls are end-to-end encrypted.",
    'Bo changed the subject to "Plan: cake"',
    "Zoë: see you at the café\nbring this: cake",
    "Bo: <Media omitted>",
    "Bo: This message was deleted",
    "Bo: IMG-20221231-WA0001.jpg (file attached)",
    "Bo: ok call <This message was edited>",
    "Zoë: https://example.com/cake",
]
CHAT_PARAGRAPHS = ["see you at the café", "bring this: cake", "ok call"]


def build_chat(timestamp=TIMESTAMPS[0], entries=ENTRIES):
    return "".join(f"{timestamp}{entry}\n" for entry in entries)


@pytest.mark.parametrize("timestamp", TIMESTAMPS)
def test_whatsapp_is_read_in_each_locale(read_paragraphs, timestamp):
    ios = ["Bo: \u200eimage omitted", "Cake club: \u200eZoë added Bo"]
    assert (
        read_paragraphs("chat.txt", build_chat(timestamp, ENTRIES + ios), all_speakers=True)
        == CHAT_PARAGRAPHS
    )


def test_whatsapp_speaker_is_selected_in_each_encoding(read_paragraphs, encode_text):
    assert (
        read_paragraphs("chat.txt", encode_text(build_chat()), speaker="ZOË") == CHAT_PARAGRAPHS[:2]
    )


def test_whatsapp_zip_skips_attachments(read_paragraphs):
    members = {"_chat.txt": build_chat(), "shared.txt": "Not mine.", "a.jpg": b"\xff\xd8\xff"}
    assert read_paragraphs("export.zip", build_zip(members), all_speakers=True) == CHAT_PARAGRAPHS


def test_diary_is_not_detected_as_chat(read_paragraphs):
    assert (
        len(read_paragraphs("diary.txt", build_chat(entries=["Woke up late.", "Went out."]))) == 2
    )


@given(
    st.sampled_from(TIMESTAMPS),
    st.lists(st.from_regex(r"[a-m]{1,5}(:? [a-m]{1,5}){0,4}", fullmatch=True), min_size=1),
)
def test_every_typed_message_is_kept(read_paragraphs, timestamp, messages):
    assert (
        read_paragraphs(
            "chat.txt", build_chat(timestamp, [f"Bo: {message}" for message in messages])
        )
        == messages
    )


def build_script(kind, items):
    return f"window.YTD.{kind}.part0 = {json.dumps(items, indent=2, ensure_ascii=False)}"


POSTS = ["@a @b_c Tea &amp; café with @d https://t.co/x1", "RT @a: Not mine", "Two\nlines"]
TWEETS = build_script("tweets", [{"tweet": {"full_text": post}} for post in POSTS])
TWEET_PARAGRAPHS = ["Tea & café", "Two", "lines"]
CONVERSATIONS = [{"dmConversation": {"messages": [{"messageCreate": {"text": "It is secret."}}]}}]
X_ARCHIVE = {
    "Your archive.html": "<p>Turn on scripts to see this.</p>",
    "assets/help.txt": "Help is here.",
    "data/README.txt": "This archive has your data.",
    "data/direct-messages.js": build_script("direct_messages", CONVERSATIONS),
    "data/direct_messages_media/note.txt": "It is secret.",
    "data/tweets.js": TWEETS,
}


def build_activity(content, to, cc=(), kind="Create"):
    return {"type": kind, "to": to, "cc": list(cc), "object": {"content": content}}


PUBLIC = "https://www.w3.org/ns/activitystreams#Public"
MENTION = '<span class="h-card"><a href="https://a.example/@bo">@<span>bo</span></a></span>'
LINK = '<a href="https://a.example/x"><span class="invisible">https://</span>a.example/x</a>'
ACTIVITIES = [
    build_activity(f"<p>{MENTION} Tea &amp; cake {LINK}</p><p>One<br>two</p>", [PUBLIC]),
    build_activity("<p>Unlisted.</p>", ["https://a.example/followers"], ["as:Public"]),
    build_activity("<p>For followers only.</p>", ["https://a.example/followers"]),
    build_activity("<p>It is secret.</p>", "https://a.example/users/Public"),
    build_activity("<p>Boosted.</p>", [PUBLIC], kind="Announce"),
]
OUTBOX = json.dumps({"orderedItems": ACTIVITIES})
OUTBOX_PARAGRAPHS = ["Tea & cake", "One", "two", "Unlisted."]
MASTODON_ARCHIVE = {"outbox.json": OUTBOX, "actor.json": '{"summary": "This is all about me."}'}


def test_tweets_are_read_in_each_encoding(read_paragraphs, encode_text):
    assert read_paragraphs("tweets.js", encode_text(TWEETS)) == TWEET_PARAGRAPHS


def test_unwrapped_tweets_of_old_archive_are_read(read_paragraphs):
    assert read_paragraphs("tweet.js", build_script("tweet", [{"full_text": "Hello there"}])) == [
        "Hello there"
    ]


@pytest.mark.parametrize("name", ["direct-messages.js", "tweets.js", "notes.txt", "input"])
def test_direct_messages_are_rejected_under_any_name(read_error, name):
    assert "private" in read_error(name, build_script("direct_messages", CONVERSATIONS))


def test_direct_messages_are_rejected_as_json(read_error):
    assert "private" in read_error("a.json", json.dumps(CONVERSATIONS), column="text")


@pytest.mark.parametrize("name", ["outbox.json", "renamed.json", "renamed.txt"])
def test_mastodon_keeps_public_posts_only(read_document, name):
    result = read_document(name, OUTBOX, column="content")
    assert result.paragraphs == OUTBOX_PARAGRAPHS
    assert result.skipped["private posts"] == 2


@pytest.mark.parametrize(
    ("archive", "posts"), [(X_ARCHIVE, TWEET_PARAGRAPHS), (MASTODON_ARCHIVE, OUTBOX_PARAGRAPHS)]
)
def test_archive_is_read_zipped_or_extracted(read_paragraphs, write_file, tmp_path, archive, posts):
    assert read_paragraphs("archive.zip", build_zip(archive)) == posts
    for name, content in archive.items():
        write_file(f"mine/archive/{name}", content)
    for directory in (tmp_path / "mine", tmp_path / "mine/archive"):
        assert [
            result.paragraphs for result in read_source(directory, ContentFilter()).documents
        ] == [posts]
        assert len(list_source(directory).files) == 1


@pytest.mark.parametrize(
    "records",
    [
        [{"tweet": {"full_text": "so true RT @bo: my parrot\nowns the sofa"}}],
        [{"text": "so true MT @bo my parrot owns the sofa"}],
        [{"text": "so true"}, {"text": "my parrot owns the sofa", "forwarded_from": "Bo"}],
    ],
)
def test_reposted_text_is_removed(read_paragraphs, records):
    assert read_paragraphs("a.json", json.dumps(records)) == ["so true"]
