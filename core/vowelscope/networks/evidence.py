"""What is known of how a model does, as its evaluation.json and a study's experiments hold it.

A figure that the data leaves undefined is NaN. Pairs of classes start with the negative one.
"""

from dataclasses import dataclass, field
from math import nan

import msgspec

from vowelscope.common.sex import Sex

type Interval = list[float]  # low and high, 95% unless said


@dataclass(frozen=True, kw_only=True)
class Discrimination:
    """How well a score parts the two classes among some people."""

    auc: float = nan
    auc_ci: Interval
    people: int
    per_class: list[int]
    histograms: list[list[float]] = field(default_factory=list)  # for each class, people in equal bins from 0 to 1


@dataclass(frozen=True, kw_only=True)
class SeedResult:
    auc: float = nan
    macro_f1: float


@dataclass(frozen=True, kw_only=True)
class Confound:
    """A label column or a recording condition, beside the model's scores."""

    column: str
    auc: float = nan  # of the column alone, for the label
    auc_ci: Interval
    rivals: bool  # it predicts the label, and the model is not clearly better
    within_auc: float = nan  # the model's, over pairs that share a group of the column
    within_ci: Interval
    within_per_class: int  # people on the rarer side of each group, summed: what `within_auc` rests on
    holds: bool  # the model still tells the classes apart there, and on enough people


@dataclass(frozen=True, kw_only=True)
class SizeEvidence:
    """What a report and an audit both say of one window size."""

    auc: float = nan
    auc_ci: Interval
    people: int
    seeds: list[SeedResult]
    by_sex: dict[Sex, Discrimination]
    sex_auc: float = nan  # for telling women from men, whichever scores higher
    scores_higher: Sex = "female"
    confounds: list[Confound] = field(default_factory=list)  # the strongest first
    by_site: dict[str, Discrimination] = field(default_factory=dict)  # where each site was left out in turn
    validated: bool

    @property
    def confounded_by(self) -> list[str]:
        """The columns that may be all that the model hears. With any, it is not validated."""
        return [confound.column for confound in self.confounds if confound.rivals and not confound.holds]

    def __post_init__(self) -> None:
        # An AUC of 0.1 tells the sexes apart as well as one of 0.9 does.
        if self.sex_auc < 0.5:
            object.__setattr__(self, "sex_auc", 1 - self.sex_auc)
            object.__setattr__(self, "scores_higher", "male")


@dataclass(frozen=True, kw_only=True)
class Report(SizeEvidence):
    """One window size, on people whom the model never saw."""

    per_class: list[int]
    histograms: list[list[float]] = field(default_factory=list)
    macro_f1: float
    macro_f1_ci: Interval
    precision: float
    recall: float = nan
    f1: float
    confusion: list[list[int]]  # a row for each true class
    roc: list[list[float]]  # false and true positive rates
    calibration: list[list[float]]  # mean scores, and the shares that are positive
    band: list[float]  # scores between these two get no verdict
    too_short: int = 0  # recordings


@dataclass(frozen=True, kw_only=True)
class Difference:
    """The second's figure less the first's, on the same people."""

    metric: str  # auc or macro_f1
    first: str
    second: str
    difference: float = nan
    ci: Interval
    beyond_noise: bool  # allowing for the number of comparisons


@dataclass(frozen=True, kw_only=True)
class SizeComparison:
    sizes: dict[int, Report] = field(default_factory=dict)  # each on everyone who is long enough for it
    same_people: dict[int, Report] = field(default_factory=dict)  # on those who are long enough for all
    differences: list[Difference] = field(default_factory=list)
    untested: list[int] = field(default_factory=list)  # sizes that too few recordings of a class are long enough for

    @property
    def comparable(self) -> dict[int, Report]:
        return self.same_people or self.sizes


@dataclass(frozen=True, kw_only=True)
class Shift:
    """With the first utterances dropped."""

    utterances: int
    auc: float = nan
    macro_f1: float
    largest_move: float


@dataclass(frozen=True, kw_only=True)
class PermutationNull:
    p: float
    range: Interval  # of the AUC with shuffled labels


@dataclass(frozen=True, kw_only=True)
class GainMove:
    """How far 24 dB moves a score."""

    levelled: float  # as in every analysis
    unlevelled: float


@dataclass(frozen=True, kw_only=True)
class SizeAudit(SizeEvidence):
    shifts: list[Shift]
    null: PermutationNull
    gain: GainMove | None = None


@dataclass(frozen=True, kw_only=True)
class Audit:
    sizes: dict[int, SizeAudit]
    sex_only_auc: float = nan  # of calling the sex with more positives positive
    embedding_sex_auc: float = nan
    untested: list[int] = field(default_factory=list)  # sizes at which only one class is long enough
    gain_speech: str = ""  # whose speech the gain was tried on


@dataclass(frozen=True, kw_only=True)
class Faithfulness:
    """Checks of the attributions, as means over people."""

    people: int
    people_complete_within_2_percent: int
    largest_gap_of_the_others: float = nan
    people_where_top_moves_more: int
    move_without_top: float
    move_without_random: float
    agreement_with_occlusion: float = nan
    agreement_with_random_weights: float = nan


@dataclass(frozen=True, kw_only=True)
class Alternative:
    candidate: str
    n: int | None = None  # None for one that reads a whole recording
    auc: float
    auc_ci: Interval
    gain_ci: Interval | None = None  # on the stable recipe
    macro_f1: float
    sex_auc: float


@dataclass(frozen=True, kw_only=True)
class ClassReport:
    """Of the vowel classes."""

    f1: dict[str, float]
    macro_f1: float
    confusion: list[list[int]]


class SamplingComparison(msgspec.Struct, frozen=True, kw_only=True):
    """The paper's Table 4. It is a Struct since its JSON has a key that is no Python name."""

    vowel_dependent: ClassReport = msgspec.field(name="vowel-dependent")
    oversampling: ClassReport
    mcnemar_p: float
    test_segments: int


@dataclass(frozen=True, kw_only=True)
class VowelReport(ClassReport):
    released_macro_f1: float
    embedding_r2: float
    readers: int
    minutes: float
    sampling: SamplingComparison


@dataclass(frozen=True, kw_only=True)
class ReaderScores:
    """How one window size's score varies among real voices, and within one."""

    lowest: float
    highest: float
    sd: float
    mean_by_sex: dict[Sex, float]
    halves_people: int  # whose halves each fill a window
    halves_r: float  # between the scores of the two halves of each recording
    halves_mean_gap: float
    largest_move: float  # with the first five utterances dropped


@dataclass(frozen=True, kw_only=True)
class Readers:
    """The model on LibriSpeech's readers."""

    people: int
    hours: float
    sizes: dict[int, ReaderScores]
    correlations: dict[str, list[float | int | str]]  # the columns of Table 6, as `correlations` gives it


@dataclass(frozen=True, kw_only=True)
class Evaluation(SizeComparison):
    """A model's. Only the bundled ones have more than the comparison of their sizes."""

    audit: Audit | None = None
    faithfulness: dict[int, Faithfulness] = field(default_factory=dict)
    readers: Readers | None = None
    # The default model's also holds what is true of all the bundled ones.
    released_audit: Audit | None = None
    alternatives: list[Alternative] = field(default_factory=list)
    vowel_cnn: VowelReport | None = None
