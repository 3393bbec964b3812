from email.message import EmailMessage

import pytest

from engine.readers import ContentFilter, read_bytes

BODY = "The café opens on Friday, and we are all delighted."


def build_message(body, sender="Zoë Park <zoe@example.com>", **encoding):
    mail = EmailMessage()
    mail["From"] = sender
    mail["Subject"] = "A subject."
    mail.set_content(body, **encoding)
    return mail


def build_mbox(*mails):
    return b"".join(b"From x Mon Jan  1 10:00:00 2024\n" + bytes(mail) + b"\n" for mail in mails)


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
@pytest.mark.parametrize("cte", ["8bit", "quoted-printable", "base64"])
def test_transfer_encodings_are_decoded(read_paragraphs, cte, charset, newline):
    data = bytes(build_message(BODY, charset=charset, cte=cte)).replace(b"\n", newline)
    assert read_paragraphs("a.EML", data) == [BODY]


@pytest.mark.parametrize(
    "suffix",
    [
        "On Mon, 1 Jan 2024 at 10:00, Bob <bob@example.com> wrote:\n> Is it open?\n>> No.",
        "On Mon, 1 Jan 2024 at 10:00, Bob <\nbob@example.com> wrote:\n\n> Is it open?",
        "On Monday, Bob wrote:\n> Is it open?",
        "Am 01.01.2024 um 10:00 schrieb Bob:\nIst es offen?",
        "-----Original Message-----\nIs it open?",
        "________________________________\nFrom: Bob\nSent: Monday\n\nIs it open?",
        "---------- Forwarded message ---------\nIs it open?",
        "-- \nZoë Park. We serve the best tea.",
        "Best regards,\nZoë Park\nHead of Tea, Example Inc.",
        "Sent from my iPhone",
        "Zoë Park\nHead of Tea",
    ],
)
def test_quoted_replies_and_signatures_are_removed(read_paragraphs, suffix):
    assert read_paragraphs("a.eml", bytes(build_message(f"Hi Bob,\n\n{BODY}\n\n{suffix}\n"))) == [
        BODY
    ]


@pytest.mark.parametrize("prefix", ["P.S.", "PS:", "ps"])
def test_postscript_is_kept_and_preceding_signature_removed(read_paragraphs, prefix):
    body = f"{BODY}\n\nBest,\nZoë Park\n12 Mill Lane\n\n{prefix} Bring a hat.\n\nP.P.S. And a coat."
    assert read_paragraphs("a.eml", bytes(build_message(body))) == [
        BODY,
        "Bring a hat.",
        "And a coat.",
    ]


def test_inline_answers_are_kept(read_paragraphs):
    body = "On 1 May, Bob wrote:\n> When?\nOn Friday.\n> Where?\nAs my aunt wrote:\nat home.\n"
    assert read_paragraphs("a.eml", bytes(build_message(body))) == [
        "On Friday.",
        "As my aunt wrote: at home.",
    ]


def test_alternatives_are_read_once_and_attachments_skipped(read_paragraphs):
    mail = build_message(BODY)
    mail.add_alternative(f"<p>{BODY}</p>", subtype="html")
    mail.add_attachment("Attached words.", filename="a.txt")
    mail.add_attachment(build_message("Forwarded words."))
    assert read_paragraphs("a.eml", bytes(mail)) == [BODY]


def test_html_body_is_read_without_quotation(read_paragraphs):
    page = f'<div>{BODY}</div><div class="gmail_quote"><blockquote>Is it open?</blockquote></div>'
    assert read_paragraphs("a.eml", bytes(build_message(page, subtype="html"))) == [BODY]


def test_flowed_lines_are_joined(read_paragraphs):
    mail = build_message("We met \nZoë \nToday\n", cte="8bit", params={"format": "flowed"})
    assert read_paragraphs("a.eml", bytes(mail)) == ["We met Zoë Today"]


MBOX = build_mbox(
    build_message(f"{BODY}\n\n>From now on we rest.\n\nFrom here it is easy."),
    build_message("I doubt it.", "bob@example.com"),
)


@pytest.mark.parametrize(
    ("name", "newline"), [("Sent", b"\n"), ("Sent", b"\r\n"), ("Sent.mbox", b"\r")]
)
def test_mbox_is_split_at_message_boundaries(read_paragraphs, name, newline):
    result = read_paragraphs(name, MBOX.replace(b"\n", newline), all_speakers=True)
    assert result == [BODY, "From now on we rest.", "From here it is easy.", "I doubt it."]


def build_multipart(body):
    mail = build_message(body, cte="8bit")
    mail.add_attachment("Attached words.", filename="a.txt")
    return bytes(mail)


@pytest.mark.parametrize(
    "build_file",
    [
        lambda body: build_mbox(build_message(body, cte="8bit")),
        lambda body: b"%d\n%s" % (len(data := bytes(build_message(body, cte="8bit"))), data),
        build_multipart,
    ],
    ids=["mbox", "emlx", "multipart"],
)
def test_truncated_mail_is_reported_and_loses_its_incomplete_sentence(build_file):
    data = build_file(f"{BODY} We never expected it.")
    assert not read_bytes(data, "a.eml", ContentFilter()).notices
    result = read_bytes(data.partition(b"pected")[0], "a.eml", ContentFilter())
    assert result.documents[0].paragraphs == [BODY]
    assert "a.eml: it is truncated" in result.notices[0]


def test_emlx_is_read_without_length_and_plist(read_paragraphs):
    data = bytes(build_message(BODY))
    assert read_paragraphs("1.emlx", b"%d  \n%s<plist>Metadata.</plist>" % (len(data), data)) == [
        BODY
    ]


@pytest.mark.parametrize(
    "history",
    [
        "-------- Weitergeleitete Nachricht --------\nBetreff: a\nDatum: 1.1.2024\nVon: Bo",
        "De: Bo <bo@example.org>\nEnviado el: 1 de enero de 2024\nPara: Me\nAsunto: a",
        "Od: Bo <bo@example.org>\nDo: Me\nWysłano: 4 marca 2024\nTemat: a",
        "Van: Bo\nVerzonden: 4 maart 2024 09:12\nAan: Me\nOnderwerp: a",
        "ma 4.3.2024 klo 9.12 Bo (bo@example.org) kirjoitti:",
        "---- On Mon, 04 Jan 2021 09:00:00 +0000 Bo <bo@example.org> wrote ----",
        ">>> Bo Park <bo@example.org> 1/4/2021 9:00 AM >>>",
        "--- On Mon, 1/4/21, Bo Park wrote:",
        "2021/1/4 Bo Park <bo@example.org>",
        "Quoting Bo Park <bo@example.org>:",
        "Bo Park wrote:",
        "Dne 4. 1. 2021 v 9:00 Bo Park napsal(a):",
        "2024年3月4日(月) 9:12 Bo <\nbo@example.org>:",
    ],
)
def test_thread_history_is_removed_in_any_language(read_paragraphs, history):
    mail = f"From: me@example.org\n\nWe walked home.\n\n{history}\n\nMy results are in.\n"
    assert read_paragraphs("a.eml", mail) == ["We walked home."]


@pytest.mark.parametrize(
    "line", ["On 4 March 2024 at 10:00 I wrote to them.", "We meet at 10:00 for these reasons:"]
)
def test_own_line_with_a_date_is_no_reply_header(read_paragraphs, line):
    assert read_paragraphs("a.eml", f"From: a@b.org\n\n{line}\n\n{BODY}\n") == [line, BODY]
