"""Reads the user's public posts from an X (Twitter) archive."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import unescape
from math import inf

from engine.readers.builder import DocumentBuilder
from engine.readers.errors import ReadError
from engine.readers.formats.json_values import Record, get_records, get_text, get_value, parse_json
from engine.readers.formats.messages import read_post
from engine.readers.service_exports import X_CIRCLE_POSTS, X_LONG_POSTS, X_MANIFEST, X_POSTS

type Records = list[Record]

_ASSIGNMENT = re.compile(r"\s*+(?:window\.YTD|Grailbird\.data)\.(\w+?)(?:\.\w++|_[\d_]++)\s*+=")
_EDIT_ID_PATHS = (
    ("edit_info", "initial", "editTweetIds"),
    ("edit_info", "edit", "editControlInitial", "editTweetIds"),
)
# The abbreviated and the full text of a long post differ in these.
_LINKS_AND_MENTIONS = re.compile(r"https?://\S++|@\w++|[\W_]")
_TIME_OF_DAY = re.compile(r"\d\d:\d\d:\d\d")
_CIRCLE_COUNT = re.compile(r'"YTD\.twitter_circle_tweet\.part\d++",\s*+"count"\s*+:\s*+"?(\d{1,9})')
_LATE_ARCHIVE = re.compile(r'"generationDate"\s*+:\s*+"20(?:23-1[12]|2[4-9]|[3-9])')
# Circles existed from May 2022 to October 2023.
_CIRCLE_PERIOD = re.compile(r"(?:May|Ju[nl]|Aug|Sep|Oct|Nov|Dec) .* 2022|\w+ (?<!Nov |Dec ).* 2023")


def is_tweet(record: Record) -> bool:
    return isinstance(record.get("tweet"), dict)


def read_script(script: str, builder: DocumentBuilder) -> None:
    """Read tweets.js or note-tweet.js. Raise `ReadError` for every other script of the archive."""
    assignment = _ASSIGNMENT.match(script)
    if not assignment or assignment[1] not in ("tweet", "tweets", "note_tweet"):
        raise ReadError("it is a private part of an X archive, or not your posts. Use tweets.js")
    read_records = _read_long_posts if assignment[1] == "note_tweet" else read_tweets
    read_records(_parse_script(script), builder)


def read_tweets(records: Records, builder: DocumentBuilder) -> None:
    builder.accept_columns("full_text", "text")
    notes = _load_script(X_LONG_POSTS, builder)
    for text in _select_texts(records, notes, builder):
        read_post(text, builder)


def _read_long_posts(notes: Records, builder: DocumentBuilder) -> None:
    builder.accept_columns("text")
    texts = dict.fromkeys(map(_get_long_text, notes))
    # Only the posts tell which long texts are private, replaced or deleted.
    tweets = _load_script(X_POSTS, builder)
    public_texts = _select_texts(tweets, notes, builder) if tweets else texts
    for text in dict.fromkeys(filter(texts.__contains__, public_texts)):
        read_post(text, builder)


def _select_texts(posts: Records, notes: Records, builder: DocumentBuilder) -> Iterator[str]:
    """Yield the full text of each post that is public and not replaced by an edit."""
    tweets = list(map(_unwrap_tweet, posts))
    private_ids = _find_circle_ids(tweets, builder)
    replaced_ids = {*_list_version_ids(tweet)[:-1] for tweet in tweets}
    long_texts = defaultdict(list)
    for note in notes:
        time = _find_time(get_text(note, "noteTweet", "createdAt"))
        long_texts[time].append(_get_long_text(note))
    for tweet in builder.track_progress(tweets):
        text = unescape(get_text(tweet, "full_text") or get_text(tweet, "text"))
        tweet_id = _get_id(tweet)
        if tweet_id in private_ids or "trusted_friends_info" in tweet:
            builder.count_skipped("private posts")
        elif "retweeted_status" in tweet:
            builder.count_skipped("reposts")
        elif tweet_id in replaced_ids:
            builder.count_skipped("replaced edits")
        elif not text:
            builder.count_skipped("posts without text")
        elif candidates := notes and long_texts.get(_find_time(get_text(tweet, "created_at"))):
            yield _expand_text(text, candidates)
        else:
            yield text


def _find_circle_ids(tweets: Records, builder: DocumentBuilder) -> set[str]:
    """If the archive's list of Circle posts is incomplete, include each post that may be one."""
    circle = _load_script(X_CIRCLE_POSTS, builder)
    private_tweets = list(map(_unwrap_tweet, circle))
    is_script = builder.path.suffix == ".js"
    if is_script and len(circle) < (builder.load_companion(X_MANIFEST, _count_circle_posts) or 0):
        candidates = list(filter(_may_be_circle_post, tweets))
        private_tweets += candidates
        if candidates:
            builder.document.notices.append(
                f"{X_CIRCLE_POSTS} is missing or incomplete, so the posts that may be private "
                f"were skipped ({len(candidates):,}). If you had no Circle, remove {X_MANIFEST}"
            )
    return {*_list_version_ids(tweet) for tweet in private_tweets} - {""}


def _count_circle_posts(manifest: str) -> float:
    """Archives from after the end of Circles have those posts, but neither list nor count them."""
    counts = _CIRCLE_COUNT.findall(manifest)
    return inf if not counts and _LATE_ARCHIVE.search(manifest) else sum(map(int, counts))


def _may_be_circle_post(tweet: Record) -> bool:
    """A Circle post could not be reposted."""
    is_reposted = get_text(tweet, "retweet_count") not in ("", "0")
    return not is_reposted and bool(_CIRCLE_PERIOD.fullmatch(get_text(tweet, "created_at")[4:]))


def _expand_text(text: str, candidates: list[str]) -> str:
    """Return the candidate that `text` abbreviates. The posts of a thread share their time."""
    prefix = _LINKS_AND_MENTIONS.sub("", text)
    matches = (full for full in candidates if _LINKS_AND_MENTIONS.sub("", full).startswith(prefix))
    return next(matches, text) if prefix and "…" in text else text


def _load_script(name: str, builder: DocumentBuilder) -> Records:
    records = builder.load_companion(name, _parse_script) if builder.path.suffix == ".js" else None
    return records or []


def _parse_script(script: str) -> Records:
    return get_records(parse_json(script.partition("=")[2].strip().removesuffix(";") or "["))


def _unwrap_tweet(record: Record) -> Record:
    """Archives from before 2020 have no "tweet" wrapper."""
    return record["tweet"] if is_tweet(record) else record


def _get_id(tweet: Record) -> str:
    return get_text(tweet, "id_str") or get_text(tweet, "id")


def _list_version_ids(tweet: Record) -> list[str]:
    """Return the ids of all versions of `tweet`, oldest first."""
    for path in _EDIT_ID_PATHS:
        if isinstance(ids := get_value(tweet, *path), list) and ids:
            return list(map(str, ids))
    return [_get_id(tweet)]


def _get_long_text(note: Record) -> str:
    return get_text(note, "noteTweet", "core", "text")


def _find_time(timestamp: str) -> str:
    return match[0] if (match := _TIME_OF_DAY.search(timestamp)) else ""
