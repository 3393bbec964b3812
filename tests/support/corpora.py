"""Builds the inputs of the generation stages without a `Voice`."""

from functools import cache
from itertools import product
from pathlib import Path
from random import Random

from engine import Options
from engine.common.progress import ignore_progress
from engine.config.sources import resolve_config
from engine.corpus.build import build_text_corpus
from engine.corpus.collection import CorpusCollection
from engine.generation.candidates import Candidate, LiteralText, Span
from engine.generation.columns import Context
from engine.generation.constraints import Constraints
from engine.generation.generators.splice import retrieve_splices
from engine.generation.novelty import Novelty
from engine.generation.parameters import Parameters
from engine.generation.request import SentenceRequest
from engine.generation.starts import build_uniform_starts
from tests.support.invariants import SHORT_TEXT

SEA_TEXT = """
The ship left the harbour at dawn, and the wind was in the west. We had a cargo of salt and a
captain who did not like to talk. I have never seen the sea so calm as it was on that day. The mate
told me that a storm was coming from the south, but I did not believe him. By the end of the week
we had lost a mast and most of our water. It is hard to sleep when the waves are higher than the
deck. You will not find that island on any chart, and I hope that you never go there. We rowed to
the shore in the dark with a lantern and a barrel of biscuit. There was a whale in the bay, and it
followed our boat for an hour. I think of those sailors every time that I hear a bell.
"""
TINY_TEXT = (
    "The old dog sat on the warm step all day. My young cat slept on the kitchen floor again."
)
"""It has only a few fresh splices."""

CACHE_CORRUPTIONS = {
    "empty": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "invalid UTF-8": lambda data: b"\xff" + data,
    "null": lambda data: b"null",
    "short row": lambda data: b"[[1]]",
    "wrong types": lambda data: b"[[1, 2, [3], 4, []]]",
    "empty sentence": lambda data: b'[["", "", [""], 4, []]]',
    "changed byte": lambda data: data.replace(b" ", b"\x7f", 1),
}


def build_text(space, *slots, extra):
    """Return 60 sentences with one phrase from each of `slots`, followed by `extra`."""
    sentences = [space.join(parts) for parts in product(*(slot.split("|") for slot in slots))]
    sample = [*Random(1).sample(sentences, 60), extra]
    return "\n\n".join(space.join(sample[first : first + 4]) for first in range(0, 61, 4))


LANGUAGE_TEXTS = {
    "ru": build_text(
        " ",
        "Старый доктор|Наш сосед|Его брат|Молодой учитель|Этот человек",
        "долго сидел|молча стоял|опять читал «Ниву»|часто гулял|тихо пел",
        "в саду,|у реки,|на крыльце,|в пустой палате,",
        "и он думал, что|но он знал, что|и мы видели, что",
        "это было давно.|зима уже близко.|всё ещё впереди!|никто не придёт…",
        extra="Наш сосед поставил самовар на крыльце, и мы видели, что он устал.",
    ),
    "de": build_text(
        " ",
        "Der alte Arzt|Die Schwester|Der Vater|Ein müder Gast|Die Mutter",
        "saß lange|stand still|las die »Zeitung«|wartete nicht|sang leise",
        "in der Küche,|vor der Tür,|mit dem Hund,|auf der Straße,",
        "und er wußte, daß|aber ich sah, daß|und wir hörten, daß",
        "es spät war.|der Zug nicht kam.|das Haus leer stand!|niemand zu Hause war.",
        extra="Der Vater warf den Apfel in der Küche, und wir hörten, daß er lachte.",
    ),
    "zh": build_text(
        "",
        "老醫生|我的母親|那個孩子|他的朋友|村裏的人",
        "昨天在河邊|早上在門口|常常在店裏|晚上在船上",
        "坐了很久，|讀了《新書》，|說了「你好」，|喝了一碗酒，|等了半天，",
        "因為他知道|但是我覺得|我們都看見",
        "天氣已經冷了。|沒有人會來。|事情還沒有完！|路實在太遠了。",
        extra="那個孩子在河邊看見月亮，但是我覺得他很累。",
    ),
}


@cache
def build_corpus(text=SHORT_TEXT, language="en"):
    return build_text_corpus("input", text.split("\n\n"), language)


def load_collection(text=SHORT_TEXT):
    """Write `text` to the test's working directory, and load it."""
    path = Path("book.txt").absolute()
    path.write_text(text, "utf-8")
    return CorpusCollection(resolve_config([path], Options()), ignore_progress)


def make_request(corpus=None, **fields):
    corpus = corpus or build_corpus()
    defaults = {
        "constraints": Constraints(),
        "starts": build_uniform_starts(corpus),
        "suffix_corpus": corpus,
        "target_chars": 100,
    }
    return SentenceRequest(**defaults | fields)


def make_context(request=None, **fields):
    novelty = Novelty([build_corpus()], Parameters())
    defaults = {
        "request": request or make_request(),
        "parameters": Parameters(),
        "novelty": novelty,
    }
    return Context(**defaults | fields)


def retrieve_batch(request=None, seed=1):
    batch = retrieve_splices(make_context(request), Random(seed), 64)
    assert len(batch)
    return batch.splices


def make_literal_candidate(text):
    return Candidate(LiteralText(text), capitalize=False)


def make_span(corpus, sentence_index, start=0, stop=None):
    """`start` and `stop` are token offsets within the sentence."""
    offset = int(corpus.starts[sentence_index])
    stop = int(corpus.stops[sentence_index]) if stop is None else offset + stop
    return Span(corpus, offset + start, stop)
