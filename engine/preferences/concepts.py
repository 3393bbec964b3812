"""Named clusters of word vectors. A preference for one is learned sooner, and has a name."""

from functools import cache

import numpy as np

from engine.common.arrays import Array
from engine.scoring.word_vectors import QuantizedVectors, embed_texts, normalize_rows

_EXAMPLE_WORDS = frozendict(
    {
        "gloom": "sad gloomy despair misery sorrow grief hopeless lonely bleak suffering",
        "cheer": "happy cheerful joy delightful glad merry pleasant smile wonderful lovely",
        "boasting": "greatest best proud triumph success strongest superior magnificent brilliant",
        "anger": "angry furious hate rage insult outrage disgusting stupid curse",
        "fear": "afraid fear terror danger horror dread panic threat frightened",
        "humour": "funny joke laugh silly absurd ridiculous comic foolish",
        "hope": "hope future dream believe promise progress opportunity faith",
        "doubt": "perhaps maybe uncertain doubt wonder suppose puzzled mystery",
        "advice": "should must advice ought lesson rule careful remember",
        "thanks and apologies": "thank grateful sorry apologize please forgive kindness",
        "food and drink": "food eat dinner meal bread meat cook drink wine breakfast hungry",
        "love": "love kiss romance darling marriage heart beloved passion",
        "family": "family mother father children son daughter sister brother baby",
        "friends": "friend companion together neighbor community fellow company",
        "death": "death dead die grave funeral corpse killed coffin",
        "war and violence": "war army battle soldiers enemy attack weapon fight military",
        "money": "money pay price dollars cost rich economy tax wages bank",
        "work": "work job business office workers career labor employer",
        "politics": "government politics president election congress vote democracy nation",
        "law and crime": "law court police crime judge prison justice guilty",
        "religion": "god church prayer soul heaven holy sin priest",
        "health": "doctor health illness medicine disease hospital pain patient",
        "the body": "face eyes hands hair head lips body arms skin",
        "animals": "animal dog cat horse bird fish wolf creature",
        "nature": "trees forest flowers mountain garden grass fields earth",
        "weather": "weather rain wind storm sun snow cold sky clouds",
        "water and boats": "sea river boat ship water sail shore ocean",
        "travel": "travel journey road train trip arrive station car",
        "the home": "house room door window bed home kitchen furniture",
        "night and sleep": "night sleep dark dream moon midnight awake",
        "time": "time day hour year week morning minutes yesterday",
        "science and technology": "science technology computer research machine software data",
        "school": "school students teacher education college learn study",
        "books and writing": "book write read letter story words author paper",
        "art and music": "music song sing art painting dance theatre",
        "sport": "game team play win coach players football match",
        "clothes": "clothes dress coat hat wear shoes shirt",
    }
)
CONCEPT_NAMES = list(_EXAMPLE_WORDS)
_MIN_COSINE, _FULL_COSINE = 0.25, 0.6


def compute_memberships(vectors: QuantizedVectors) -> Array:
    """Return a row for each word: from 0 to 1, how clearly it belongs to each concept."""
    cosines = vectors.multiply(_embed_concepts().T) / (vectors.norms[:, None] + 1e-9)
    return np.clip((cosines - _MIN_COSINE) / (_FULL_COSINE - _MIN_COSINE), 0, 1)


@cache
def _embed_concepts() -> Array:
    """Return a unit vector for each of `CONCEPT_NAMES`, without what they all have in common."""
    vectors = embed_texts(list(_EXAMPLE_WORDS.values()))
    return normalize_rows(vectors - vectors.mean(axis=0))
