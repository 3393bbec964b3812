import json

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from engine.readers import redact_contacts, redact_name
from engine.readers.redaction import Redactor
from engine.readers.surnames import build_name_index, replace_names

ADDRESSES = [
    "zoe.park+tea@mail.example.co.uk",
    "<zoe@example.com>",
    "иван@почта.рф",
    "mailto:zoe@example.com",
    "zoe [at] example [dot] com",
    "zoe(at)example.com",
    "zoe\u200b@example.com",
    "zoe.park@\nexample.com",
    "zoe.park @example.com",
    "@14155550134",
]
MENTIONS = ["@zoe", "@_zoe_", "@Zoë", "＠zoe", "@zoe@social.example", "@zoe.bsky.social", "@2pac"]
MENTIONS += [
    "@\u2068Zoë Park\u2069",
    "@\u2067Zoë Park\u2069",
    "@\u200bzoe",
    "(@zoe)",
    "@a, @b and @c",
]
PHONE_NUMBERS = [
    *("(555) 123-4567", "555.123.4567", "1-800-555-0199", "415-555-0134x12", "+14155550134"),
    *("+44 (0)20 7946 0958", "+1 (555) 123\n4567", "(+49) 30 1234567", "8 (912) 345-67-89"),
    *("020 7946 0958", "030/1234567", "06 12 34 56 78", "06.12.34.56.78", "98765 43210"),
    *("(11) 91234-5678", "090-1234-5678", "415‐555‐0134", "415−555−0134"),
    *("４１５－５５５－０１３４", "\u202a+1\xa0415\u2011555\u20110134\u202c"),
]
DOUBTFUL_PHONE_NUMBERS = [
    *("555-0123", "5551234567", "22 34 56 78", "612345678", "612 345 678"),
    *("91 234 567", "555.0134", "550-1200", "٠٥٠١٢٣٤٥٦٧"),
]
LINKS = [
    *("https://example.com/a?b=1&c=(2)", "WWW.example.com", "example.com/menu", "почта.рф/abc"),
    *("example.com?token=abc", "example.photography/me", "192.168.1.4:8080/admin"),
]
OTHER_NUMBERS = [
    *("2024-01-02", "31.12.2022", "12/31/2022", "1.2.2024 - 5.2.2024", "20240102", "May 5 1990"),
    *("2024-01-02 10:30", "2024-01-02T10:30:00+01:00", "10:30-11:45", "10.30 - 11.45"),
    *("1990-1995", "1990 - 1995", "1066–1485", "(980–1037)", "1914 1915 1916", "2023/2024"),
    *(
        "$1,250,000",
        "€1 250 300",
        "1 000 000",
        "12 345 678",
        "1.234.567,89",
        "2500000",
        "3.1415926",
    ),
    *("3,1415926", "8336817 people", "123 456 789 euros", "250-1500", "pp. 345-6789", "4.5/5"),
    *("978-0-306-40615-7", "9780306406157", "ISBN 0306406152", "0-306-40615-2", "0-8044-2957-X"),
    *(
        "John 3:16-18, 4:1-12",
        "Psalm 119:105-112",
        "10 20 30 40",
        "4 8 15 16 23 42",
        "192.168.1.14",
    ),
    *(
        "version 10.0.19041.1234",
        "51.5074, -0.1278",
        "1984. 200 men",
        "3 @ 4.50",
        "10@2.50",
        "（18\n59—1930）",
        *("72 68 71 70", "101-99 112-108", "0900-1700", "950-1250", "2500750", "bug 1234567"),
        "CVE-2021-42574",
        "doi:10.1000/1234567",
    ),
]
POSTAL_ADDRESSES = [
    *("42 Elm Street, Springfield, IL 62704", "350 5th Ave., Suite 300, New York, NY 10118-0110"),
    *(
        "Flat 2, 14 Mill Lane, Leeds LS1 4AP",
        "12 N. Main St. Apt 4B",
        "P.O. Box 12, Reno, NV 89501",
    ),
    *("24 Sussex Drive, Ottawa, ON K1M 1M4", "7 Bay Road,\nManly NSW 2095", "PO Box 12", "M1 1AE"),
    *("Hauptstraße 12a, 10115 Berlin", "Berliner Str. 7, 1010 Wien", "Kerkstraat 5, 1017 GC Delft"),
    *("12 rue de la Paix, 75002 Paris", "Calle de Alcalá, 42, 28014 Madrid", "Reno, NV 89501"),
    *("Via Roma 3, 00184 Roma", "Storgatan 1, 11455 Stockholm", "742 EVERGREEN TERRACE #4"),
    *("1200 Broadway, Apt 4B", "2500 El Camino Real, Palo Alto, CA 94306"),
]
SENTENCE = "We met with @zoe today. Try 415-555-0134 or zoe@example.com tonight."


def build_mail(body, recipients="bo@example.com"):
    return f"From: Ann Lee <ann@example.com>\nTo: {recipients}\n\n{body}\n"


@pytest.mark.parametrize("contact", ADDRESSES + PHONE_NUMBERS + POSTAL_ADDRESSES)
def test_sentence_with_a_contact_is_dropped_whole(contact):
    assert redact_contacts(f"It rained. Try {contact} today. We left.") == "It rained. We left."


@pytest.mark.parametrize("mention", MENTIONS)
def test_mention_is_removed_with_its_preposition(mention):
    text = f"Find me at {mention} today. Or write to {mention}."
    assert redact_contacts(text) == "Find me today. Or write."


@pytest.mark.parametrize("number", DOUBTFUL_PHONE_NUMBERS)
def test_doubtful_number_is_a_contact_in_messages_or_after_a_phone_word(read_paragraphs, number):
    text = f"It rained. Ask about {number} tonight."
    assert redact_contacts(text) == text
    assert read_paragraphs("a.eml", build_mail(text)) == ["It rained."]
    assert redact_contacts(f"Please ring {number} tonight.") == ""


def test_dropped_sentences_are_counted_and_leave_quotations_balanced(read_document):
    text = 'She said, "Mr. Lee is in North##Dakota. Write to a@example.com now." Bye.\n\na@b.org'
    document = read_document("a.txt", text)
    assert document.paragraphs == ['She said, "Mr. Lee is in North##Dakota." Bye.']
    assert document.skipped == {"sentences with contacts": 2}


@pytest.mark.parametrize("contact", ["+1 415-555-0134", "555-0123", "bo@example.com", "@bo"])
def test_contact_in_a_file_name_is_removed_in_place(contact):
    assert redact_name(f"Chat with {contact} (2).txt") == "Chat (2).txt"


@pytest.mark.parametrize("number", OTHER_NUMBERS)
def test_other_numbers_are_kept(number):
    sentence = f"It was {number} and/or so."
    assert redact_contacts(sentence) == sentence


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@ann @bo: it rained", "it rained"),
        (".@ann it rained", "it rained"),
        ("Thanks, @ann!", "Thanks!"),
        ("Hi, @ann, how are you?", "Hi, how are you?"),
        ("We rowed with @ann and it rained", "We rowed and it rained"),
        ("Thanks for @ann's help.", "Thanks for ann's help."),
        ("I think @ann won.", "I think ann won."),
        ("@ann said so. @bo_k agreed.", "ann said so. bo_k agreed."),
        ("@ann is it raining?", "is it raining?"),
        ("I met @ann@social.example and @bo.bsky.social.", "I met ann and bo."),
        ("I think @\u2068Zoë Park\u2069 won.", "I think Zoë Park won."),
        ("What a day @ann @bo", "What a day"),
        ("It rained (via @ann).", "It rained."),
        ("It is in @acme/tools now.", "It is in acme/tools now."),
        ("Meet @5pm.", "Meet @ 5pm."),
        ("The text was read by 12 345 678 people.", "The text was read by 12 345 678 people."),
        ("Hola niñ@s", "Hola niñ@s"),
    ],
)
def test_remaining_text_has_no_dangling_words_or_punctuation(text, expected):
    assert redact_contacts(text) == expected


@given(st.lists(st.sampled_from([*ADDRESSES, *MENTIONS, "and", "we", "with", ",", "(", "."])))
def test_no_address_or_mention_remains(words):
    assert "@" not in redact_contacts(" ".join(words))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", SENTENCE),
        ("input", SENTENCE),
        ("play.txt", f"OLD TOM: {SENTENCE}"),
        ("a.md", SENTENCE),
        ("a.html", f"<p>{SENTENCE}"),
        ("a.csv", f"id,text\n1,{SENTENCE}"),
        ("a.json", json.dumps([SENTENCE])),
        ("a.eml", f"From: a@example.com\n\n{SENTENCE}"),
        ("chat.txt", f"8/8/19, 1:25 PM - Ann: {SENTENCE}"),
        ("tweets.js", f"window.YTD.tweets.part0 = {json.dumps([{'text': SENTENCE}])}"),
    ],
)
def test_every_format_is_redacted_unless_keep_contacts(read_paragraphs, name, content):
    assert read_paragraphs(name, content) == ["We met today."]
    assert read_paragraphs(name, content, keep_contacts=True) == [SENTENCE]


def test_count_table_rows_with_contacts_are_removed(read_document):
    text = "4\tthanks\t@zoe\n2\tthanks\tall\n"
    assert read_document("a.tsv", text).counts == [(2, ("thanks", "all"))]
    assert len(read_document("a.tsv", text, keep_contacts=True).counts) == 2


@pytest.mark.parametrize("link", [*LINKS, "https://example.com/status/4155550134"])
def test_links_are_removed_from_messages_but_not_documents(read_paragraphs, link):
    sentence = f"Find it at {link} today."
    assert read_paragraphs("a.txt", sentence) == [sentence]
    for keep_contacts in (False, True):
        mail = f"From: a@example.com\n\n{sentence}"
        assert read_paragraphs("a.eml", mail, keep_contacts=keep_contacts) == ["Find it today."]


@pytest.mark.parametrize(
    "sentence",
    [
        *("The party is at 221B Baker Street tonight.", "She waits at 9 Oak Court, Leeds."),
        *("the party is at 42 elm street tonight", "She moved to 1920 Elm Street last week."),
        *("We are at 10 Downing Street tonight.", "Leave it behind 7 Rosemary Walk."),
        *("She is at 2500 El Camino Real now.", "i live at 7 rosemary walk"),
        *("Drive to Via Garibaldi 12 tonight.", "She is at Alexanderplatz 4 now."),
        *("Wir feiern in der Goethestraße 5 weiter.", "Приходи: ул. Ленина, д. 5 завтра."),
        "The postcode is LS5 1TB.",
    ],
)
def test_street_and_number_are_a_contact_in_messages_but_not_stories(read_paragraphs, sentence):
    mail = build_mail(f"It rained.\n\n{sentence}")
    assert read_paragraphs("a.eml", mail) == ["It rained."]
    assert read_paragraphs("a.eml", mail, keep_contacts=True) == ["It rained.", sentence]
    assert redact_contacts(sentence) == sentence


@pytest.mark.parametrize(
    "phrase",
    [
        "I live at",
        "Send it to",
        "Visit our new office at",
        "We've just moved to",
        "My address is",
    ],
)
def test_street_and_number_are_removed_everywhere_after_an_address_phrase(phrase):
    assert redact_contacts(f"{phrase} 42 Elm Street.") == ""


@pytest.mark.parametrize(
    "sentence",
    [
        *("We met 5 Supreme Court judges.", "It is 2 miles down the road, on a 2 way street."),
        *("She took 1st Place in Spring 2020.", "We sold 25000 Christmas cards."),
        *("I bought a PS5 1TB today.", "M2 8GB", "See the ticket for Acme, ID 12345."),
        *("We must reach out to 50 Main Street businesses.", "Top 10 Wall Street banks"),
        *("On May 5, Wall Street crashed.", "Brigade 5", "Der Weg 2 ist besser."),
        *("Read chapter 5 Abbey Road first.", "See you at 5 PM, or at 6 Tuesday."),
        *("It ran from 2024-01-02 to 31.12.2025.", "It cost $1,250,000 in 1990-1995."),
    ],
)
def test_other_numbers_and_names_are_not_addresses(read_paragraphs, sentence):
    assert read_paragraphs("a.eml", build_mail(sentence)) == [sentence]
    assert redact_contacts(sentence) == sentence


@pytest.mark.parametrize(
    ("sender", "text", "has_name"),
    [
        ("Jo Smith", "I met jo smith.", True),
        ("Jo Smith", "I told Mr. Smith about it.", True),
        ("Jo Smith", "I met Jo at the smith.", False),
        ("Bo Park", "I miss park life.", False),
        ("İpek Yılmaz", "IPEK YILMAZ came.", True),
        ("Jose Garcia Lopez", "It is José García.", True),
        ("Ann Lee-Scott", "It is Ann Mary Lee.", True),
        ("Sean O'Neil", "It is Sean O’Neil’s.", True),
        ("John A", "Give John a call.", False),
    ],
)
def test_surname_is_found_only_after_its_first_name_or_a_title(sender, text, has_name):
    index = build_name_index([(sender.casefold(), "")])
    assert ("#" in replace_names(text, "#", index)) == has_name


@pytest.mark.parametrize("invisible", ["\xad", "\u200b"])
def test_surname_with_an_invisible_character_is_removed(invisible):
    redactor = Redactor(is_message=True, name_index=build_name_index([("ann miller", "")]))
    assert redactor.redact_paragraphs([f"I met Ann Mil{invisible}ler today. Fine."]) == ["Fine."]


NAME_WORDS = st.text(max_size=8) | st.text("sSßİıdwb\\.(-'", min_size=1, max_size=5)


@seed(1)
@given(st.lists(NAME_WORDS, max_size=4).map(" ".join))
def test_arbitrary_sender_never_raises_or_changes_unrelated_text(sender):
    unrelated = "Nothing unusual happened yesterday."
    index = build_name_index([(sender.casefold(), "")])
    assert replace_names(f"So {sender} came.", "#", index).startswith("So ")
    assert replace_names(unrelated, "#", index) == unrelated


def test_long_paragraph_is_redacted_throughout():
    text = "It rained on 1 May, all morning. Call 555-0123 tonight. " * 100
    assert redact_contacts(text) == text.replace(" Call 555-0123 tonight.", "").strip()


def test_surnames_of_recipients_are_removed(read_paragraphs):
    recipients = (
        '"Weiß, Bo" <bo@example.com>, Dr Cy van Dyke <c@example.com>,\n Ann Lee <ann@example.com>, '
        "Green Tea Club <tea@example.com>, Blue Apron <news@example.com>"
    )
    retained = "Ann Lee told Bo of Green Tea Club, Blue Apron and a dyke."
    sentence = f"I met Bo J. Weiß's aunt. {retained} We crossed the Cy van Dyke Bridge."
    mail = build_mail(sentence, recipients)
    assert read_paragraphs("a.eml", mail) == [retained]
    assert read_paragraphs("a.eml", mail, keep_contacts=True) == [sentence]


def test_surnames_of_other_senders_are_removed_from_private_sources_only(read_paragraphs):
    turns = ["Ann Lee: I saw Bo Park. It was in the park.", "Bo Park: You did."]
    chat = "".join(f"8/8/19, 1:25 PM - {turn}\n" for turn in turns)
    assert read_paragraphs("a.txt", chat, speaker="Ann Lee") == ["It was in the park."]
    assert "Bo Park" in read_paragraphs("a.txt", "\n".join(turns * 3), speaker="Ann Lee")[0]
