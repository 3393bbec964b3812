"""Resolves `about`, `topic` and `reply` to keywords of the text, and to a subject."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from engine.common.errors import ConstraintError, OptionError
from engine.config.options import Options
from engine.corpus.collection import CorpusCollection
from engine.corpus.corpus import Corpus
from engine.corpus.search import Blocklist, Phrase, collect_vocabulary, find_phrase, suggest_words
from engine.generation.constraints import tokenize_about
from engine.generation.keywords import KeywordGroup, rank_keywords
from engine.generation.subject import Embedder, Subject
from engine.scoring.model_files import get_model_status, is_model_language
from engine.text.languages import load_lexicon
from engine.text.normalization import split_normalized_words
from engine.text.tokenizer import tokenize_query
lazy from engine.corpus.stemming import find_inflections
lazy from engine.generation.evasion import Evasion
lazy from engine.generation.replies import Message

_MAX_REPLY_WORDS = 200
_MIN_CONTENT_SCORE = -50


class Steering(NamedTuple):
    required: tuple[KeywordGroup, ...] = ()
    optional: KeywordGroup = ()
    """Keywords for the later sentences of a quote."""
    subject: Subject | None = None
    message: Message | None = None
    """The `subject` of a reply by meaning, if some sentence of the text addresses it."""
    evasion: Steering | None = None
    """For a reply by meaning, the steering to use when no quote addresses the message."""


def resolve_steering(
    options: Options,
    style: str,
    collection: CorpusCollection,
    corpora: Sequence[Corpus],
    blocklist: Blocklist,
    embed: Embedder | None,
) -> Steering:
    """Raise if the options contradict each other, or `about` names a word that `corpora` lack."""
    about, topic, reply = (
        (text or "").strip() for text in (options.about, options.topic, options.reply)
    )
    if blocklist.matches(about):
        error = t'{"about":option} "{about}" is excluded by {"ban":option}. Remove one of them.'
        raise ConstraintError(error, about=about, ban=options.ban)
    if topic:
        _check_topic(topic, collection)
    if collection.is_count_table:
        return Steering(_find_table_keywords(about, reply, collection, blocklist))
    required = [_find_about_group(about, collection, corpora)] if about else []
    optional: KeywordGroup = ()
    if not (topic or reply):
        return Steering(tuple(required))
    has_meaning = is_model_language(collection.language) and split_normalized_words(reply)
    if has_meaning and style == "smooth" and not topic:
        message = Message(reply, embed)
        evasion = Steering(tuple(required), subject=Evasion())
        if not (keywords := message.locate_keywords(corpora, blocklist)):
            return Steering(evasion=evasion)
        return Steering((*required, keywords), keywords, message, message, evasion)
    subject = Subject(f"{topic} {reply}".strip(), embed)
    tokens = tokenize_query(reply, collection.patterns)[:_MAX_REPLY_WORDS]
    if groups := _find_reply_groups(tokens, corpora, blocklist):
        required.append(groups[0])
        optional = tuple([*group for group in groups[1:4]])
    if (topic or not groups) and is_model_language(collection.language):
        nearest = subject.find_keywords(corpora, blocklist)
        # One required keyword already confines the search, and the subject ranks within it.
        required += [nearest] if nearest and not required else []
        optional += nearest
    return Steering(tuple(required), optional, subject)


def _check_topic(topic: str, collection: CorpusCollection) -> None:
    if collection.is_count_table or not is_model_language(collection.language):
        message = t"{'topic':option} needs running text in English. Use {'about':option}."
        raise OptionError(message, "topic", topic)
    if not get_model_status().is_installed:
        raise OptionError(
            t"{'topic':option} needs the language model, which is not installed. "
            t"Set {'quality':option} to high to install it, or use {'about':option}.",
            "topic",
            topic,
        )


def _find_about_group(
    about: str, collection: CorpusCollection, corpora: Sequence[Corpus]
) -> KeywordGroup:
    if not (tokens := tokenize_about(about, collection)):
        raise OptionError(t'{"about":option} "{about}" contains no word.', "about", about)
    if phrase := find_phrase(tokens, corpora):
        return (phrase,)
    if len(tokens) == 1 and (inflections := find_inflections(tokens[0], corpora)):
        return inflections
    if missing := next((token for token in tokens if not find_phrase([token], corpora)), None):
        hint = suggest_words(missing, collect_vocabulary(corpora))
        message = t'{"about":option}: the text does not contain "{missing}". {hint}'
    else:
        message = t'{"about":option} "{about}": these words never occur together. Try one of them.'
    raise ConstraintError(message, about=about)


def _find_reply_groups(
    tokens: Sequence[str], corpora: Sequence[Corpus], blocklist: Blocklist
) -> list[KeywordGroup]:
    """Return each content word of a message that the text has in any inflection, best first.

    Its emoji follow the words.
    """
    function_words = load_lexicon(corpora[0].language).tag_by_word
    groups = {token: find_inflections(token, corpora) for token in dict.fromkeys(tokens)}
    # Ranking takes a sequence of tokens, because a word of an unspaced script is two of them.
    spellings = [groups[token][0].text if groups[token] else token for token in tokens]
    group_by_spelling = {group[0].text: group for group in groups.values() if group}
    ranked = (
        tuple(
            each
            for each in group_by_spelling.get(phrase.text, (phrase,))
            if not blocklist.matches(each.text.replace(" ", ""))
        )
        for score, phrase in rank_keywords(spellings, corpora)
        if score > _MIN_CONTENT_SCORE and (score > 0 or phrase.text not in function_words)
    )
    emoji = (
        find_phrase([token], corpora)
        for token in groups
        if unicodedata.category(token[0]) == "So" and not blocklist.matches(token)
    )
    return [*filter(None, ranked), *((phrase,) for phrase in emoji if phrase)]


def _find_table_keywords(
    about: str, reply: str, collection: CorpusCollection, blocklist: Blocklist
) -> tuple[KeywordGroup, ...]:
    if not (about or reply):
        return ()
    vocabulary = Counter(word for _, ngram in collection.count_rows for word in ngram)
    words = tokenize_query(about, collection.patterns)
    for word in words:
        if word not in vocabulary:
            message = f'The table does not contain "{word}". {suggest_words(word, vocabulary)}'
            raise ConstraintError(message, about=about)
    tokens = tokenize_query(reply, collection.patterns)
    usable = [w for w in tokens if w.isalnum() and w in vocabulary and not blocklist.matches(w)]
    words += sorted(usable, key=vocabulary.__getitem__)[:1]
    return tuple((Phrase([word]),) for word in words)
