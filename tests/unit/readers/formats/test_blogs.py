"""Feeds and blog exports, of which only published posts are read."""

import json

import pytest

SECRET = "It is a secret."
NAMESPACES = (
    'xmlns:wp="http://wordpress.org/export/1.2/" xmlns:excerpt="http://example.com/excerpt/" '
    'xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://example.com/dc"'
)


def build_rss(*items):
    body = "".join(f"<item><title>Title</title>{item}</item>" for item in items)
    return f'<?xml version="1.0"?>\n<!-- a -->\n<rss {NAMESPACES}><channel>{body}</channel></rss>'


def build_post(text, status="publish", post_type="post", extra=""):
    return (
        f"<excerpt:encoded>An excerpt.</excerpt:encoded>{extra}<wp:status>{status}</wp:status>"
        f"<content:encoded><![CDATA[{text}]]></content:encoded>"
        f"<wp:post_type>{post_type}</wp:post_type>"
    )


def test_wordpress_export_has_published_posts_only(read_export):
    comment = f"<wp:comment><wp:comment_content>{SECRET}</wp:comment_content></wp:comment>"
    feed = build_rss(
        build_post('One\n\n[caption id="1"]A cup.[/caption]Two. [gallery ids="1"]', extra=comment),
        *(build_post(SECRET, status) for status in ("draft", "private", "future", "trash")),
        build_post(SECRET, post_type="feedback"),
        build_post(SECRET, extra="<wp:post_password>a</wp:post_password>"),
    )
    assert read_export({"blog.xml": feed}) == ["One", "Two."]


def test_rss_summary_loses_its_truncated_sentence(read_paragraphs):
    feed = build_rss(
        "<dc:creator>Ann</dc:creator><description>&lt;b>One.&lt;/b> We [&#8230;]</description>",
        "<dc:creator>Bo</dc:creator><description>Two.</description>",
    )
    assert read_paragraphs("feed", feed) == ["One.", "Two."]
    assert read_paragraphs("feed", feed, speaker="bo") == ["Two."]


def test_atom_feed_loses_drafts_and_comments(read_paragraphs, read_error):
    entries = [
        '<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>One</p>Two.</div>'
        "</content>",
        f'<category term="http://example.com/kind#comment"/><content>{SECRET}</content>',
        f"<control><draft>yes</draft></control><content>{SECRET}</content>",
    ]
    body = "".join(f"<entry>{entry}</entry>" for entry in entries)
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom">{body}</feed>'
    assert read_paragraphs("a.atom", feed) == ["One", "Two."]
    assert "damaged" in read_error("a.atom", feed[:-20])


def build_ghost_post(text, status="published", visibility="public"):
    return {"slug": "a", "html": f"<p>{text}</p>", "status": status, "visibility": visibility}


GHOST_POSTS = [
    build_ghost_post("Mine."),
    build_ghost_post(SECRET, status="draft"),
    build_ghost_post(SECRET, visibility="paid"),
]
EXPORTS = {
    "Ghost": {"a.json": json.dumps({"db": [{"data": {"posts": GHOST_POSTS, "users": [SECRET]}}]})},
    "Medium": {
        "profile/profile.html": f"<p>{SECRET}",
        "highlights/highlights-0001.html": f"<p>{SECRET}",
        "posts/draft_A-1.html": f"<p>{SECRET}",
        "posts/renamed.html": f'<p>{SECRET}<footer><a href="https://medium.com/p/1">View</a>',
        "posts/2025-03-04_A-2.html": "<section data-field=subtitle>Mine…</section><p>Mine.",
    },
    "Substack": {
        "posts.csv": "post_id,is_published,audience\n1.a,true,everyone\n2.b,false,everyone\n"
        "3.c,true,only_paid\n",
        "email_list.csv": f"email,comment\na,{SECRET}\n",
        "posts/1.a.html": '<p>Mine.</p><p class="button-wrapper"><a>Subscribe now</a></p>',
        "posts/2.b.html": f"<p>{SECRET}",
        "posts/3.c.html": f"<p>{SECRET}",
    },
    "table": {"a.csv": f"status,content_html\nconfirmed,<p>Mine.</p>\ndraft,{SECRET}\n"},
    "Jekyll": {
        "_posts/a.md": "Mine.",
        "_posts/b.md": f"---\npublished: false\n---\n{SECRET}",
        "_drafts/c.md": SECRET,
    },
    "old Twitter": {
        "data/js/tweets/2014_05.js": "Grailbird.data.tweets_2014_05 =\n"
        + json.dumps([{"text": "Mine."}, {"text": SECRET, "retweeted_status": {}}]),
        "data/js/user_details.js": f'var user_details = {{"bio": "{SECRET}"}}',
        "tweets.csv": "tweet_id,text\n1,Mine.\n",
    },
    "mail": {"Drafts/1.eml": f"From: a@b.org\n\n{SECRET}", "Sent/1.eml": "From: a@b.org\n\nMine."},
}


@pytest.mark.parametrize("service", EXPORTS)
def test_drafts_and_account_pages_stay_out(read_export, service):
    assert read_export(EXPORTS[service]) == ["Mine."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("profile.html", '<body><section class="h-card"><h3 class="p-name">Ann</h3><p>It is me.'),
        ("actor.json", json.dumps({"preferredUsername": "ann", "summary": "It is all about me."})),
    ],
)
def test_account_page_is_rejected(read_error, name, content):
    assert "account" in read_error(name, content)
