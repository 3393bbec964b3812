"""The tunable numbers of the preference model.

They are tuned against simulated raters, except where marked as a convention.
`tests.benchmarks.preference_ablation` measures each mechanism.
"""

from dataclasses import dataclass

type Range = tuple[float, float]
"""The values between which a factor goes linearly from 0 to 1."""


@dataclass(frozen=True)
class Parameters:
    history_size: int = 400
    """In examples: the oldest that is used. A convention, which bounds the time of a fit."""
    max_examples: int = 100
    """Of each label. A convention, likewise."""
    choice_weight: float = 0.5
    """In ratings: a quote that was skipped, or rejected as an alternative. A convention."""
    change_z_score: float = 4
    """The significance from which a fall in the good share is a change of preference."""
    window_size: int = 30
    """In examples: what counts as recent, and each side of a change."""
    weight_before_change: float = 0.06

    label_noise: float = 0.08
    """The probability of a wrong key."""
    iteration_count: int = 8
    slab_mean: float = 3
    """In log odds for each unit of a scaled column: a large weight."""
    slab_variance: float = 2
    spike_variance: float = 0.025
    """The prior variance of a small weight, in the square of that unit."""
    intercept_variance: float = 4
    score_mean: float = 1
    """The prior mean of the weights of humor and coherence: users mostly agree with the scorers."""
    score_variance: float = 0.2
    length_variance: float = 0.5
    """Wider than `spike_variance`, since length often qualifies another preference."""
    embedding_variance: float = 1.5
    broad_odds: float = 0.04
    """The prior odds of a large weight for a score, a length, a guest or the opening side."""
    narrow_odds: float = 0.01
    """The same for a token attribute or a concept."""
    word_odds: float = 0.004
    """The same for a word, for each example that has it, up to `broad_odds` / 2."""

    min_word_examples: int = 2
    """A word in fewer has no column. That halves the fit, and rewards no phrase for one rating."""

    broad_scale: float = 3
    """For scores, log length and frequencies. Scales give large effects equal weights."""
    count_scale: float = 1.5
    """For counts, and for word length in characters."""
    concept_scale: float = 2
    """For memberships of a concept, and for guests."""

    evidence_z_scores: Range = (1, 2.5)
    """The weights apply if their held-out predictions correlate with the labels this clearly,"""
    evidence_probabilities: Range = (0.35, 0.7)
    """or if one weight is this probably large,"""
    search_shares: Range = (0.45, 0.3)
    """or if the recent good share is this low: only following guesses finds a rare preference."""
    probability_offset: float = 0.25
    """Added to P(good) before its logarithm, so that ranking ignores gains near 0."""
    sufficient_probability: float = 0.9
    """The cap on P(good). Beyond it the other columns decide, or a feature would be maximized."""
    dull_gain: float = 8
    """Log odds per unit of mean word rarity, if all recent ratings are "dull". A convention."""

    min_name_log_odds: float = 4
    """The evidence, prior odds included, that names a like. Random keys do not reach it."""
    min_name_count: int = 3
    """So many equal reasons or edits name a like. A convention. A feature needs more examples."""


PARAMETERS = Parameters()
