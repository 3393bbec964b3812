import pytest

from engine.text import sentencex_adapter, tokenizer
from engine.text.sentence_filter import remove_sentences
from tests.support.invariants import is_balanced, normalize_text


@pytest.mark.parametrize(
    "sentences",
    [
        ["We met Lt. Gov. Smith at noon.", "He was late."],
        ["It cost $3.50 at example.com today.", "We paid."],
        ["Ask Mr. and Mrs. Jones or Dr. Watson.", "They know."],
        ["We read J. R. R. Tolkien aloud.", "It took a year."],
        ["We asked J. A. Smith.", "He knew."],
        ["А. С. Пушкин жил здесь, и мы это знаем.", "Он был поэтом."],
        ["The U.S. Army came at 5 p.m. on Monday.", "We left."],
        ["We live in the U.S.", "It is large."],
        ["Bring hats, coats, etc.", "We leave at noon."],
        ["Bring fruit, e.g. Bramley apples.", "We leave at noon."],
        ["He wore No. 5 all year.", "I said no.", "Then he left."],
        ["So did I.", "Nobody else came."],
        ["We won in 1999.", "2000 was worse."],
        ["Did we win?", "We did!", "Really?!", "Yes."],
        ["We waited... and waited.", "Nobody came…", "We left."],
        ["We won (by a lot!) on Friday.", "It rained."],
        ["We won.", "(It was close.)", "They lost."],
        ["“Is it far?” asked Tom.", "“Not very!” she said."],
        ["“Is it far?” Tom asked.", "Nobody knew."],
        ["He said, “We are done.”", "Then he left."],
        ["He wrote “Stop. Now.” on the wall.", "We stopped."],
        ["we won the game.", "it was close.", "did you see it?", "i did."],
    ],
    ids=lambda sentences: sentences[0],
)
def test_sentence_boundaries(segment_text, sentences):
    assert segment_text(" ".join(sentences)) == sentences


@pytest.mark.parametrize("marks", ["“”", '""', "‘’", "«»"])
def test_long_quotation_becomes_balanced_sentences(segment_text, marks):
    spoken = ["We must leave before the tide turns.", "The boat will not wait.", "Are you ready?"]
    sentences = segment_text(marks[0] + " ".join(spoken) + marks[1])
    assert sentences == [marks[0] + sentence + marks[1] for sentence in spoken]


def test_speech_tag_stays_in_its_sentence(segment_text):
    text = "“We must go,” said Ann, “before the tide turns against us. The boat will not wait.”"
    assert segment_text(text) == [
        "“We must go,” said Ann, “before the tide turns against us.”",
        "“The boat will not wait.”",
    ]


def test_speech_over_several_paragraphs_is_closed_in_each(segment_text):
    text = "“We left at dawn. It was cold.\n\n“We came back at dusk.”\n\nNobody answered him."
    assert segment_text(text) == [
        "“We left at dawn.”",
        "“It was cold.”",
        "“We came back at dusk.”",
        "Nobody answered him.",
    ]


def test_nested_quotations_close_from_the_inside(segment_text):
    text = "“He told me, ‘Go home to your mother at once. Stay there until I call.’ So I went.”"
    assert segment_text(text) == [
        "“He told me, ‘Go home to your mother at once.’”",
        "“‘Stay there until I call.’”",
        "“So I went.”",
    ]


@pytest.mark.parametrize("mark", ["(", ")", "“", "”", '"'])
def test_unpaired_mark_affects_no_other_paragraph(segment_text, mark):
    sentences = segment_text(
        f"We won {mark}the game.\n\nIt was (very) close. They said “well done”."
    )
    assert [normalize_text(sentence) for sentence in sentences] == [
        "we won the game",
        "it was very close",
        "they said well done",
    ]
    assert all(map(is_balanced, sentences[1:]))


def test_oversized_sentence_is_not_split_before_a_comma(segment_text):
    clauses = (f"and we rowed {'on ' * (number % 4)}past lock {number}" for number in range(60))
    sentences = segment_text(f"We set out, {', '.join(clauses)}.")
    assert len(sentences) > 1
    assert all(sentence[0].isalnum() for sentence in sentences)


def test_last_sentence_needs_no_terminator(segment_text):
    sentences = segment_text("We won the game. Then we all went home")
    assert [sentence.rstrip(".") for sentence in sentences] == [
        "We won the game",
        "Then we all went home",
    ]


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("ru", ["Это был А. П. Чехов, т. е. доктор.", "Он жил на ул. Садовой.", "Это я."]),
        ("ru", ["— Кто там? — спросил он.", "Никто не ответил.", "Мы ушли."]),
        ("ru", ["Он сказал: «Пора домой».", "Мы ушли."]),
        ("de", ["Dr. Weber kam am 3. Oktober, z. B. mit Nr. 5.", "Er blieb nicht."]),
        ("de", ["„Wer ist da?“ fragte er.", "Sie sagte: „Ich bin es.“", "Dann ging sie."]),
        ("de", ["»Wer ist da?« fragte er.", "Sie sagte: »Ich bin es.«", "Dann ging sie."]),
        ("de", ["„Er nannte es ‚gut‘ und ging.“", "Das war nicht klug."]),
        ("zh", ["你來了嗎？", "我來了！", "他說：「天氣很好。」", "我們走了。"]),
        ("zh", ["他说：“天气很好。”", "我们花了3.5元。"]),
    ],
)
def test_language_specific_punctuation(segment_text, language, sentences):
    space = "" if language == "zh" else " "
    assert segment_text(space.join(sentences), language=language) == sentences


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Here is the plan.", "1. Sweep the yard.", "2. Mend the gate."]),
        ("en", ["1) Sweep the yard.", "It is dusty.", "2) Mend the gate", "3) Feed the hens"]),
        ("en", ["• Sweep the yard.", "It is dusty."]),
        ("en", ["Come with me.", "Holmes is waiting.", "So said I.", "Watson agreed."]),
        ("en", ["“Thank you, Miss.”", "Tom bowed.", "Later—Dr. Seward came."]),
        ("en", ["“No. Never,” he said.", "We left."]),
        ("en", ["The river floods.[1]", "It is wide."]),
        ("en", ["We won! 🎉 :)", "It was close. #final #cup"]),
        ("de", ["Dr. med. Brandt lehrt an der kath. Schule.", "Sie ist aus dem 19. Jahrhundert."]),
        ("ru", ["Это написал Б. Пастернак.", "Мы читали."]),
        ("ur", ["آج بارش ہوئی۔", "بچے گھر میں رہے۔"]),
        ("hy", ["Այսօր անձրև է։", "Մենք տանն ենք։"]),
        ("am", ["ዛሬ ዘነበ።", "ቤት ነን።"]),
        ("my", ["မိုးရွာသည်။", "အိမ်မှာနေသည်။"]),
        ("el", ["Πού είναι το πλοίο;", "Δεν ξέρω."]),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_lists_posts_and_other_scripts(segment_text, language, sentences):
    assert segment_text(" ".join(sentences), language=language) == sentences


def test_boundaries_do_not_drift_in_a_long_text(segment_text):
    paragraph = ["Mr. Okafor said “wait” to Zoë.", "It rained…", "We left 😂"]
    assert segment_text("\n\n".join([" ".join(paragraph)] * 5000), "en") == paragraph * 5000


def test_oversized_paragraph_has_the_sentences_of_its_parts(monkeypatch):
    paragraph = 'Mr. Lee rowed home. "It was late. We slept." The ferry left at noon. ' * 200
    expected = remove_sentences([paragraph], lambda sentence: "ferry" in sentence)
    monkeypatch.setattr(tokenizer, "_BATCH_CHARS", 500)
    monkeypatch.setattr(sentencex_adapter, "_BLOCK_TOKENS", 100)
    assert remove_sentences([paragraph], lambda sentence: "ferry" in sentence) == expected
    assert expected[1] == 200
