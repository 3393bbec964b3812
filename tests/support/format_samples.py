"""Builds a file of each supported format from a list of paragraphs."""

import json
import tarfile
import textwrap
import zipfile
import zlib
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from io import BytesIO
from itertools import batched

PUBLIC = "https://www.w3.org/ns/activitystreams#Public"
WORD_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"

type Builder = Callable[[list[str]], str | bytes]


def encode_content(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def build_zip(members: Mapping[str, str | bytes]) -> bytes:
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def build_tar(members: Mapping[str, str | bytes], compression: str = "gz") -> bytes:
    buffer = BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in members.items():
            member, data = tarfile.TarInfo(f"./{name}"), encode_content(content)
            member.size = len(data)
            archive.addfile(member, BytesIO(data))
    return buffer.getvalue()


def format_each(template: str, paragraphs: Iterable[str]) -> str:
    return "".join(map(template.format, paragraphs))


def wrap_paragraphs(paragraphs: list[str]) -> list[str]:
    return [textwrap.fill(paragraph, 72) for paragraph in paragraphs]


def build_gutenberg_book(paragraphs: list[str]) -> str:
    marker = "*** {} OF THE PROJECT GUTENBERG EBOOK ***\n\n"
    return (
        marker.format("START")
        + format_each("{}\n\n", wrap_paragraphs(paragraphs))
        + marker.format("END")
    )


def build_play(paragraphs: list[str]) -> str:
    return format_each("Ann.  {}\n\nBo.  [Nods.]  Quite so.\n\n", wrap_paragraphs(paragraphs))


def build_epub(paragraphs: list[str]) -> bytes:
    chapters = {
        f"{start}.xhtml": format_each("<p>{}</p>\n", paragraphs[start : start + 200])
        for start in range(0, len(paragraphs), 200)
    }
    manifest = format_each('<item id="{0}" href="{0}"/>', chapters)
    spine = format_each('<itemref idref="{}"/>', chapters)
    return build_zip(
        chapters
        | {
            "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
            "book.opf": f"<package><manifest>{manifest}</manifest><spine>{spine}</spine></package>",
        }
    )


def build_docx(paragraphs: list[str]) -> bytes:
    body = format_each("<p><r><t>{}</t></r></p>", paragraphs)
    return build_zip({"word/document.xml": f'<document xmlns="{WORD_NAMESPACE}">{body}</document>'})


def build_mbox(paragraphs: list[str]) -> str:
    return format_each(
        "From ann Mon Jan  1 10:00:00 2024\nFrom: Ann <ann@example.com>\n"
        "Content-Type: text/plain; charset=utf-8\n\n{0}\n\n{0}\n\n"
        "On 1 May, Bo wrote:\n> Is that so?\n\n-- \nAnn\n\n",
        wrap_paragraphs(paragraphs[::2]),
    )


def build_json_lines(paragraphs: list[str]) -> str:
    return format_each("{}\n", (json.dumps({"user": "Ann", "text": text}) for text in paragraphs))


def build_x_archive(paragraphs: list[str]) -> str:
    tweets = [{"tweet": {"full_text": f"@bo {text} https://t.co/a"}} for text in paragraphs]
    return f"window.YTD.tweets.part0 = {json.dumps(tweets)}"


def build_mastodon_outbox(paragraphs: list[str]) -> str:
    posts = ({"content": f"<p>{text}</p>"} for text in paragraphs)
    items = [{"type": "Create", "to": [PUBLIC], "object": post} for post in posts]
    return json.dumps({"orderedItems": items})


def build_count_table(paragraphs: list[str]) -> str:
    words = " ".join(paragraphs).split()
    return format_each(
        "12\t{}\n", ("\t".join(words[start : start + 3]) for start in range(0, len(words), 3))
    )


def build_odt(body: str, styles: str = "") -> bytes:
    namespaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "text", "style"))
    content = (
        f"<office:document-content {namespaces}>{styles}"
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
    )
    return build_zip(
        {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content}
    )


def build_pdf(pages: list[list[tuple[int, int, int, str]]]) -> bytes:
    """Each line of a page is (x, y, font size, text). The reader rebuilds the missing xref."""
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>".encode(),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>",
    ]
    for lines in pages:
        operators = (f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n" for x, y, size, text in lines)
        stream = zlib.compress("".join(operators).encode("cp1252"))
        objects += [
            b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents %d 0 R "
            b"/Resources << /Font << /F 3 0 R >> >> >>" % (len(objects) + 2),
            b"<< /Filter /FlateDecode /Length %d >>\nstream\n%b\nendstream" % (len(stream), stream),
        ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % item for item in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer\n<< /Root 1 0 R >>\n%%EOF\n"


def build_pdf_book(paragraphs: list[str]) -> bytes:
    lines = "\n\n".join(wrap_paragraphs(paragraphs)).split("\n")
    return build_pdf(
        [
            [(72, 720 - 12 * index, 10, line) for index, line in enumerate(page) if line]
            for page in batched(lines, 50, strict=False)
        ]
    )


def build_cues(template: str, paragraphs: list[str]) -> str:
    lines = [*textwrap.wrap(paragraph, 80) for paragraph in paragraphs]
    return "".join(template.format(number, line) for number, line in enumerate(lines, 1))


def build_records(build_record: Callable[[str], object], list_key: str = "") -> Builder:
    """Return a builder of a JSON list with a record for each paragraph."""

    def build_json(paragraphs: list[str]) -> str:
        records = list(map(build_record, paragraphs))
        return json.dumps({list_key: records} if list_key else records)

    return build_json


FORMATS: list[tuple[str, str, Builder]] = [
    ("plain text, a paragraph a line", "a.txt", lambda paragraphs: format_each("{}\n", paragraphs)),
    ("Project Gutenberg, hard-wrapped", "a.txt", build_gutenberg_book),
    ("play", "a.txt", build_play),
    ("Markdown", "a.md", lambda paragraphs: format_each("*Well.* {}\n\n", paragraphs)),
    ("HTML", "a.html", lambda paragraphs: format_each("<p><i>Well.</i> {}</p>\n", paragraphs)),
    ("EPUB", "a.epub", build_epub),
    ("DOCX", "a.docx", build_docx),
    ("mbox", "a.mbox", build_mbox),
    ("CSV", "a.csv", lambda paragraphs: "user,text\n" + format_each('Ann,"{}"\n', paragraphs)),
    ("JSON Lines", "a.jsonl", build_json_lines),
    ("X archive", "tweets.js", build_x_archive),
    ("Mastodon archive", "outbox.json", build_mastodon_outbox),
    (
        "WhatsApp",
        "a.txt",
        lambda paragraphs: format_each("8/8/19, 1:25 PM - Ann: {}\n", paragraphs),
    ),
    ("PDF", "a.pdf", build_pdf_book),
    ("ODT", "a.odt", lambda paragraphs: build_odt(format_each("<text:p>{}</text:p>", paragraphs))),
    (
        "RTF",
        "a.rtf",
        lambda paragraphs: (
            "{\\rtf1 " + format_each("{}\\par\n", paragraphs).replace("é", "\\'e9") + "}"
        ),
    ),
    ("SubRip", "a.srt", partial(build_cues, "{}\n00:00:01,000 --> 00:00:02,000\n{}\n\n")),
    (
        "WebVTT",
        "a.vtt",
        lambda paragraphs: (
            "WEBVTT\n\n" + build_cues("00:01.000 --> 00:02.000\n{1}\n\n", paragraphs)
        ),
    ),
    ("IRC", "a.log", lambda paragraphs: format_each("[04:50] <ann> {}\n", paragraphs)),
    (
        "Mastodon API",
        "a.json",
        build_records(lambda text: {"visibility": "public", "content": f"<p>{text}</p>"}),
    ),
    (
        "Bluesky",
        "a.json",
        build_records(
            lambda text: {"post": {"record": {"$type": "app.bsky.feed.post", "text": text}}}, "feed"
        ),
    ),
    (
        "Telegram",
        "result.json",
        build_records(
            lambda text: {"type": "message", "from": "Ann", "from_id": "user1", "text": [text]},
            "messages",
        ),
    ),
    (
        "Discord",
        "a.json",
        build_records(
            lambda text: {
                "type": "Default",
                "author": {"name": "ann", "isBot": False},
                "content": text,
            },
            "messages",
        ),
    ),
    (
        "Slack",
        "2024-03-04.json",
        build_records(lambda text: {"type": "message", "ts": "1", "user": "U1", "text": text}),
    ),
    (
        "Messenger",
        "message_1.json",
        build_records(
            lambda text: {"sender_name": "Ann", "timestamp_ms": 1, "content": text}, "messages"
        ),
    ),
    (
        "Facebook posts",
        "your_posts_1.json",
        build_records(lambda text: {"timestamp": 1, "data": [{"post": text}]}),
    ),
    (
        "plain text in a tar.gz",
        "a.tar.gz",
        lambda paragraphs: build_tar({"a.txt": format_each("{}\n", paragraphs)}),
    ),
    ("count table", "a.tsv", build_count_table),
]
