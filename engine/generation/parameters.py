"""The tunable numbers of generation. `tests.benchmarks.ablation` measures what each is worth."""

from dataclasses import dataclass

type Weights = frozendict[str, float]


@dataclass(frozen=True)
class SearchSize:
    seed_count: int
    """The source sentences to retrieve splices for."""
    scored_count: int
    """The splices that the packaged scorer sees."""
    max_uses: int = 1
    """The outputs that may share a source sentence on one side."""


_WEIGHTS = frozendict(
    coherence=1.5,
    too_short=-2.5,
    too_long=-2.0,
    repeated_pairs=-0.1,
    repeated_words=-0.1,
    post_style=-5.0,
    join=0.5,
    starter=0.25,
    topic=0.7,
    similarity=16.0,
    preference=14.0,
)


@dataclass(frozen=True)
class Parameters:
    weights: Weights = _WEIGHTS
    """For each score column, in units of rank. A column without one is not ranked by."""
    humor_weights: Weights = _WEIGHTS | frozendict(
        humor=1.0, grammar=1.5, coherence=0.2, too_short=-2.0, preference=5.0
    )
    """The same at `humor` mild or strong, in log odds of being posted. Fitted on the labels."""
    saturation_log_odds: float = 2.0
    """Coherence and grammar add little rank beyond this, which makes them a floor."""
    sufficient_similarity: float = 0.5
    """The cosine from which a sentence is clearly on the requested subject."""
    max_length_ratio: float = 1.3
    """A sentence up to this many times the target length is not too long."""
    max_offense: float = -3.5
    """The log odds of being offensive above which a joke is dropped. Fitted on the labels."""
    temperature: float = 3.0
    """The scale of the noise in the final ranks at `fragment` 2. It falls as 1 / (length - 1)."""
    voice_opener_share: float = 0.8
    """The share of guest splices that the voice opens. Those are labelled postable more often."""

    guest_window: int = 200
    guest_window_step: int = 12
    """The guest sentences that may end the next joke, and how many each quote replaces."""

    search: SearchSize = SearchSize(320, 350)
    model_search: SearchSize = SearchSize(600, 3500, max_uses=3)
    """The language model costs so much more than a search that a wide one pays."""
    sequel_search: SearchSize = SearchSize(96, 400)
    """For a sentence beside another, which must be searched for anew in every quote."""
    prefilter_ratio: int = 6
    """Preference and subject choose the scored splices from this many times as many."""
    seed_pool_ratio: int = 12
    """Preference chooses the seeds from this many times as many sentences."""

    block_size: int = 16
    min_blocks: int = 2
    max_blocks: int = 7
    """The blocks of candidates that the language model scores for one sentence."""
    steered_max_blocks: int = 3
    sufficient_coherence: float = 1.4
    sufficient_humor: float = 3.0
    """Scoring stops when the best candidate has these log odds. An optional sentence needs them."""
    cache_size: int = 48
    """The scored candidates that are kept for the next request of the same kind."""

    interactive_count: int = 32
    """After this many sentences without a rating or a change of options, output is bulk."""
    bulk_growth: float = 1.0
    """A bulk search yields this many sentences for each that earlier ones yielded."""
    max_bulk_count: int = 384

    history_size: int = 250
    """In sentences: the half-life of repetition, and the longest cooldown of an n-gram."""
