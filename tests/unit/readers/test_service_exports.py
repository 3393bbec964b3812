"""Whole exports of online services, of which only the user's own text is read."""

import json

import pytest

from engine.common.errors import SourceError, SpeakerRequiredError
from engine.readers import ContentFilter, list_source, read_source

SECRET = "It is a secret that nobody knows."
TIME = "Tue Mar 12 10:22:38 +0000 2024"


def build_script(kind, items):
    return f"window.YTD.{kind}.part0 = {json.dumps(items)}"


def build_tweet(tweet_id, text, version_ids=()):
    edit_info = {"initial": {"editTweetIds": version_ids or [tweet_id]}}
    return {
        "tweet": {"id_str": tweet_id, "full_text": text, "edit_info": edit_info, "created_at": TIME}
    }


def build_note(text):
    return {"noteTweet": {"createdAt": "2024-03-12T10:22:38.000Z", "core": {"text": text}}}


CIRCLE_TWEET = build_tweet("1", "It is a secret…")
TWEETS = [
    CIRCLE_TWEET,
    build_tweet("2", "I live at Mill Lane.", ["2", "3"]),
    build_tweet("3", "I live in town.", ["2", "3"]),
    build_tweet("4", "@bo Bees &amp; wasps are… https://t.co/a"),
]
X_ARCHIVE = {
    "data/tweets.js": build_script("tweets", TWEETS),
    "data/twitter-circle-tweet.js": build_script("twitter_circle_tweet", [CIRCLE_TWEET]),
    "data/note-tweet.js": build_script(
        "note_tweet", [build_note(SECRET), build_note("Bees & wasps are kin.")]
    ),
    "data/unknown/new.txt": SECRET,
}
X_POSTS = ["I live in town.", "Bees & wasps are kin."]


def test_x_archive_has_final_public_posts_in_full(read_export):
    assert read_export(X_ARCHIVE) == X_POSTS


@pytest.mark.parametrize(
    ("name", "expected"), [("tweets.js", X_POSTS), ("note-tweet.js", X_POSTS[1:])]
)
def test_named_x_script_consults_its_companions(write_file, tmp_path, name, expected):
    for member in X_ARCHIVE.items():
        write_file(*member)
    path = tmp_path / "data" / name
    assert read_source(path, ContentFilter()).documents[0].paragraphs == expected
    assert path.with_name("twitter-circle-tweet.js") in list_source(path).companions


def test_x_archive_with_damaged_circle_list_is_rejected(read_export):
    damaged = {name: text[:-9] for name, text in X_ARCHIVE.items() if "circle" in name}
    with pytest.raises(SourceError, match=r"depends on twitter-circle-tweet\.js"):
        read_export(X_ARCHIVE | damaged)


def test_possible_circle_posts_are_skipped_if_their_list_is_missing(write_file, tmp_path):
    tweets = [
        {"id": 1, "text": SECRET, "created_at": "Tue Oct 31 10:22:38 +0000 2023"},
        {"id": 2, "text": "Later.", "created_at": "Wed Nov 01 10:22:38 +0000 2023"},
        {"id": 3, "text": "Earlier.", "created_at": "Sat Apr 30 10:22:38 +0000 2022"},
        {"id": 4, "text": "Reposted.", "created_at": "Sun May 01 2022", "retweet_count": "1"},
    ]
    write_file("data/tweets.js", build_script("tweets", tweets))
    circle = {"globalName": "YTD.twitter_circle_tweet.part0"}
    for entry, expected_count in (
        (circle | {"count": "0"}, 4),
        (circle | {"count": "1"}, 3),
        ({"generationDate": "2024-11-12T10:00:00.000Z"}, 3),
    ):
        write_file("data/manifest.js", f"window.__THAR_CONFIG = {json.dumps(entry)}")
        result = read_source(tmp_path / "data/tweets.js", ContentFilter())
        assert result.documents[0].paragraphs == [t["text"] for t in tweets[-expected_count:]]
        assert len(result.notices) == 4 - expected_count


def build_discord_channel(name, channel_type, text):
    return {
        f"Messages/{name}/channel.json": json.dumps({"type": channel_type, "topic": SECRET}),
        f"Messages/{name}/messages.json": json.dumps(
            [{"ID": 1, "Timestamp": "1", "Contents": text}]
        ),
    }


def build_messenger_chat(*messages):
    records = [{"sender_name": name, "timestamp_ms": 1, "content": text} for name, text in messages]
    return json.dumps({"title": "Bo", "messages": records})


META_CHAT = {
    "messages/inbox/bo_1/message_1.json": build_messenger_chat(("Bo", SECRET), ("Ann", "Mine."))
}
EXPORTS = {
    "Discord": {"README.txt": SECRET, "Account/user.json": json.dumps({"notes": {"1": SECRET}})}
    | build_discord_channel("c1", "GUILD_TEXT", "Mine.")
    | build_discord_channel("c2", "DM", SECRET),
    "Reddit": {
        "a/comments.csv": "id,subreddit,body\n1,tea,Mine.\n2,tea,[deleted]\n",
        "a/chat_history.csv": f"username,message\nbo,{SECRET}\n",
        "a/drafts.csv": f"id,body\n1,{SECRET}\n",
    },
    "Facebook": {
        "your_facebook_activity/posts/your_posts_1.json": json.dumps(
            [{"timestamp": 1, "title": "Ann updated her status.", "data": [{"post": "Mine."}]}]
        ),
        "your_facebook_activity/messages/inbox/bo_1/message_1.json": build_messenger_chat(
            ("Ann", SECRET)
        ),
        "logged_information/search/history.json": json.dumps([{"text": SECRET}]),
    },
    "Instagram": {
        "your_instagram_activity/content/posts_1.json": json.dumps(
            [{"media": [{"creation_timestamp": 1, "title": "Mine."}]}]
        ),
        "personal_information/a.json": json.dumps([{"text": SECRET}]),
    },
    "Messenger": META_CHAT | {"messages/inbox/bo_1/files/letter.txt": SECRET},
    "Telegram": {
        "result.json": json.dumps(
            {"messages": [{"type": "message", "from": "A", "text": "Mine."}]}
        ),
        "files/letter.txt": SECRET,
    },
}


@pytest.mark.parametrize("service", EXPORTS)
def test_export_is_read_by_allow_list(read_export, service):
    assert read_export(EXPORTS[service]) == ["Mine."]


def test_excluded_files_of_a_directory_share_one_notice(write_file, tmp_path):
    for member in EXPORTS["Reddit"].items():
        write_file(*member)
    write_file("essay.txt", "It rained.")
    result = read_source(tmp_path, ContentFilter())
    assert [document.name for document in result.documents] == ["a/comments.csv", "essay.txt"]
    [notice] = result.notices
    assert "a/chat_history.csv and 1 more" in notice


def build_slack_message(user, text, **fields):
    return {"type": "message", "ts": "1", "user": user, "text": text, **fields}


SLACK_MESSAGES = [
    build_slack_message("U1", "<@U1> has joined the channel", subtype="channel_join"),
    build_slack_message("U1", "The build passed.", bot_id="B1"),
    build_slack_message("U2", "Not mine."),
    build_slack_message(
        "U1",
        "&gt; Not mine.\n<!here> I think <@U2> read <https://example.com|the *memo*> &amp; left.",
        attachments=[{"text": SECRET}],
    ),
]
SLACK_EXPORT = {
    "users.json": json.dumps(
        [{"id": "U1", "name": "ann", "real_name": "Ann Lee"}, {"id": "U2", "name": "bo"}]
    ),
    "channels.json": json.dumps([{"purpose": {"value": SECRET}}]),
    "general/2024-03-04.json": json.dumps(SLACK_MESSAGES),
}


@pytest.mark.parametrize("speaker", ["Ann Lee", "ann", "U1"])
def test_slack_speaker_is_selected_by_any_name(read_export, speaker):
    assert read_export(SLACK_EXPORT, speaker=speaker) == ["I think bo read the memo & left."]


def test_slack_export_lists_senders_by_name(read_export):
    with pytest.raises(SpeakerRequiredError) as error:
        read_export(SLACK_EXPORT)
    assert error.value.speakers == {"Ann Lee": 1, "bo": 1}
