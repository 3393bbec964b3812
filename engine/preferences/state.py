"""The learned state, which is built only by replaying the ratings in order."""

from collections import Counter
from collections.abc import Hashable, Iterable

from engine.common.quote import Rating
from engine.preferences.distributions import LengthDistribution, StarterDistribution
from engine.storage.entry import Entry
from engine.storage.records import Choice
from engine.text.normalization import find_first_word
lazy from engine.preferences.examples import build_examples
lazy from engine.preferences.model import PreferenceModel
lazy from engine.preferences.parameters import PARAMETERS

_MAX_INTERVALS = 20
_MIN_INTERVAL_SIZE = 5


class RatingState:
    def __init__(
        self,
        entries: Iterable[Entry],
        starters: StarterDistribution,
        lengths: LengthDistribution,
        language: str,
        choices: Iterable[Choice] = (),
    ) -> None:
        self.choices = list(choices)
        """The choices among alternatives, oldest first."""
        self.revision = 0
        """Increases with every change to this state."""
        self.starters, self.lengths, self._language = starters, lengths, language
        self.entries: list[Entry] = []
        self.good: list[Entry] = []
        self.good_sentences: list[tuple[str, ...]] = []
        """The sentences of each good quote that has no guest and is not merged into `input`."""
        self.ratings = Counter[Rating]()
        self._rated_sentences: set[str] = set()
        self._original_texts: list[str] = []
        self._cumulative_good = [0]
        self._model: PreferenceModel | None = None
        self._precomputed_models: dict[Hashable, PreferenceModel] = {}
        for entry in entries:
            self.apply(entry)

    def set_choices(self, choices: Iterable[Choice]) -> None:
        self.choices, self._model = list(choices), None
        self._precomputed_models.clear()
        self.revision += 1

    def apply(self, entry: Entry) -> None:
        self.revision += 1
        self.entries.append(entry)
        self.ratings[entry.rating] += 1
        self._rated_sentences.update(entry.sentences)
        if entry.original:
            self._original_texts.append(entry.original)
        if entry.rating is Rating.GOOD:
            self.good.append(entry)
        if not (entry.is_merged or entry.has_guest):
            self._update_text_and_distributions(entry)
        self._cumulative_good.append(len(self.good))
        if entry.rating is not Rating.NEUTRAL:
            self._model = None
        if self._precomputed_models:
            self._model = self._precomputed_models.get(_get_model_key(entry), self._model)
            self._precomputed_models.clear()

    def _update_text_and_distributions(self, entry: Entry) -> None:
        if entry.rating is Rating.GOOD:
            self.good_sentences.append(entry.sentences)
            self.lengths.add(entry.fragment_length)
            for word in filter(None, map(find_first_word, entry.sentences)):
                self.starters.add(word)
        elif entry.rating is Rating.BAD:
            self.lengths.remove(entry.fragment_length)
            if not entry.is_coherence_rejection:
                self.starters.remove(find_first_word(entry.text))

    def list_library(self) -> list[Entry]:
        """Return the good entries in queue order."""
        return sorted(self.good, key=lambda entry: entry.queue_position)

    def precompute_model(self, entry: Entry) -> None:
        """Fit the model that would result from `entry`, in case it is the next rating."""
        key = _get_model_key(entry)
        if key not in self._precomputed_models and (
            model := self._fit_entries([*self.entries, entry])
        ):
            self._precomputed_models[key] = model
            _ = model.explanation, model.scorer  # cached properties

    def is_rated(self, sentence: str) -> bool:
        """Return whether `sentence` is in a rated quote, before or after editing."""
        return sentence in self._rated_sentences or any(
            sentence in text for text in self._original_texts
        )

    def fit_model(self) -> PreferenceModel | None:
        if self._model is None and (self.entries or self.choices):
            self._model = self._fit_entries(self.entries)
        return self._model

    def _fit_entries(self, entries: list[Entry]) -> PreferenceModel | None:
        examples = build_examples(entries, self.choices, PARAMETERS)
        return PreferenceModel(examples, self._language) if examples else None

    def compute_good_share(self) -> list[float]:
        """Return the fraction of good ratings in each of a few equal intervals, oldest first."""
        count, good = len(self.entries), self._cumulative_good
        interval_count = min(-(-count // _MIN_INTERVAL_SIZE), _MAX_INTERVALS)
        bounds = [
            (count * index // interval_count, count * (index + 1) // interval_count)
            for index in range(interval_count)
        ]
        return [round((good[end] - good[start]) / (end - start), 2) for start, end in bounds]


def _get_model_key(entry: Entry) -> Hashable:
    return entry.rating, entry.reason, entry.coherence, entry.humor, entry.quote
