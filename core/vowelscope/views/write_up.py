"""A result's methods paragraph, and the command that repeats it. Both are made from what the result records."""

import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from vowelscope.research.accounts import Account, account_in, stored_result, who_was_left_out
from vowelscope.research.baselines import CNNS, MEAN, OWN
from vowelscope.research.families import FAMILIES
from vowelscope.research.results import staleness
from vowelscope.stats.intervals import RESAMPLES
from vowelscope.study.store import Study
from vowelscope.views.sentences import listed
from vowelscope.views.wording import about_omissions, counted, joined, people

type Result = Mapping[str, Any]  # as it is stored

_LIBRARY_NAMES = {
    "numpy": "NumPy",
    "scipy": "SciPy",
    "torch": "PyTorch",
    "opensmile": "openSMILE",
    "praat-parselmouth": "Parselmouth",
    "ctranslate2": "CTranslate2",
}
_OPTION_NAMES = {"sizes": "n", "not_confounds": "not-confound", "source": "model"}
_BOOTSTRAP = "Intervals are 95% percentile intervals from a bootstrap over people, in which each person counts once."


@dataclass(frozen=True)
class WriteUp:
    methods: str
    command: str
    left_out: pd.DataFrame  # id, person, reason
    out_of_date: bool  # the study's recordings, labels or exclusions have changed since, or may have


@dataclass(frozen=True)
class _Kind:
    command: str
    methods: Callable[[Result], str]
    libraries: tuple[str, ...]


def write_up(study: Study, number: int | None = None) -> WriteUp:
    """The methods, the command and those left out, for one of `study.experiments()`; by default the newest.

    Raises:
        VowelscopeError: The study has no such result.
    """
    result = stored_result(study, number)
    return write_up_of(study, result["kind"], result)


def write_up_of(study: Study, kind: str, result: Result) -> WriteUp:
    """Also of a result that is not stored."""
    account = account_in(result)
    return WriteUp(
        methods=joined(_about_sample(account), _KINDS[kind].methods(result), _about_software(kind, result, account)),
        command=_command(study, kind, result["settings"]),
        left_out=who_was_left_out(study, account.left_out if account else []),
        out_of_date="number" in result and staleness(study, result) is not None,
    )


def _command(study: Study, kind: str, settings: Result) -> str:
    words = ["vowelscope", _KINDS[kind].command, "--study", "@demo" if study.read_only else str(study.folder)]
    describing = ("name", "model") if kind in ("audit", "window sizes") else ()  # `source` is what was asked for
    for name, value in settings.items():
        if name not in describing:
            words += _option(name, value)
    return shlex.join(words)


def _option(name: str, value: object) -> list[str]:
    option = "--" + _OPTION_NAMES.get(name, name.replace("_", "-"))
    if name == "perturb":
        return [] if value else ["--no-perturb"]
    if value is None or isinstance(value, bool):
        return [option] if value else []
    if not isinstance(value, list):
        return [option, str(value)]
    if name == "groups" and value:
        return [option, *value]
    return [word for item in value for word in (option, str(item))]


def _about_sample(account: Account | None) -> str:
    if account is None:
        return "An older Vowelscope stored this result, and did not record who was left out."
    used = f"We analysed {counted(account.recordings, 'recording')} of {people(account.people)}."
    return joined(used, about_omissions(account.left_out))


def _about_software(kind: str, result: Result, account: Account | None) -> str:
    seed = result["settings"].get("seed")
    seeded = "" if seed is None else f"The random seed was {seed}."
    if account is None:
        return seeded
    versions = account.versions
    libraries = [f"{_LIBRARY_NAMES.get(name, name)} {versions[name]}" for name in _KINDS[kind].libraries]
    software = f"We used Vowelscope {versions['vowelscope']} on Python {versions['python']}, with {listed(libraries)}."
    return joined(seeded, software)


def _about_label(name: str, classes: list[str]) -> str:
    if name == "depression":
        return "depression (a PHQ score of 10 or more, or else the label given)"
    return f"{name} ({classes[1]} against {classes[0]})" if classes else name


def _about_split(settings: Result) -> str:
    if settings.get("leave_out"):
        return f"Each {settings['leave_out']} was tested in turn, by models trained on the others."
    if settings["split"] == "official":
        return "Models were trained on the corpus's train split, and tested on its dev split."
    return f"People were dealt into {settings['folds']} folds alike in label and sex, with all their recordings."


def _associations(result: Result) -> str:
    target = result["target"]
    levels = {row["level"] for row in result["rows"]}
    columns = [f"{name} (as {'a number' if how == 'number' else how})" for name, how in result["adjusted_for"].items()]
    adjusted = f"adjusted for {listed(columns)}" if columns else "with no adjustment"
    per_step = "" if target["classes"] else ", for one SD of the label"
    between = "Between people, we fitted ordinary least squares to each person's means."
    within = (
        "Within person, we fitted each recording's departure from its person's mean, among people whose label "
        "changed, with errors clustered by person."
    )
    return joined(
        f"Each voice measure was regressed on {_about_label(target['name'], target['classes'])}, {adjusted}.",
        between if "between" in levels else "",
        within if "within" in levels else "",
        f"Effects are in residual SDs of the measure{per_step}, with 95% intervals from the noncentral t.",
        "A recording that lacks a measure was left out of that measure's tests.",
        f"The false-discovery rate over all {len(result['rows'])} tests was held at 5% (Benjamini and Hochberg).",
    )


def _vowel_space(result: Result) -> str:
    target = result["target"]
    tests = sum(map(len, result["rows"].values()))
    return (
        "Vowels were located by forced alignment, and F1 and F2 measured with Praat's Burg method. For each recording "
        "we took the area of the /i ɑ u/ triangle, the formant centralisation ratio (F2u + F2ɑ + F1i + F1u) / "
        "(F2i + F1ɑ), and the mean departure of F1 and F2 from each vowel's average. Among women and among men, each "
        f"was compared by {_about_label(target['name'], target['classes'])}: by ordinary least squares on each "
        "person's means, and, for people in both groups, within person with errors clustered by person. "
        f"P-values were corrected for all {tests} tests by Holm's method."
    )


def _baselines(result: Result) -> str:
    settings = result["settings"]
    target = result["target"]
    ran = [row["features"] for row in result["rows"] if not row["reason"]]
    described = [f"{name} ({FAMILIES[name].description})" for name in ran if name in FAMILIES]
    if OWN in ran:
        described.append("our own features")
    model = "an L2-penalised logistic regression with balanced classes" if target["classes"] else "a ridge regression"
    linear = (
        f"We fitted {model} to each of: {'; '.join(described)}. The filling of missing values with the mean, the "
        "scaling, and the choice of penalty (on inner folds by person) used the training folds alone."
    )
    recipes = [CNNS[name] for name in ran if name in CNNS]
    cnns = (
        f"Feng and Chaspari's CNN read windows of {settings['n']} utterances, with the "
        f"{' and the '.join(recipes)} recipe; a shorter recording was given the mean score."
    )
    metrics = "the AUC" if target["classes"] else "the mean absolute error and Lin's concordance (CCC)"
    return joined(
        f"The target was {_about_label(target['name'], target['classes'])}.",
        _about_split(settings),
        linear if described else "",
        cnns if recipes else "",
        f"We report {metrics} of the pooled out-of-fold predictions.",
        _BOOTSTRAP,
        f"Differences from {'predicting the mean' if settings['against'] == MEAN else settings['against']} are paired "
        f"over the same {RESAMPLES:,} resamples, with Bonferroni's correction."
        if len(ran) > 1
        else "",
    )


def _about_training(result: Result) -> str:
    settings = result["settings"]
    windows = f"windows of {listed([str(n) for n in settings['sizes']])} utterances"
    if settings.get("features") == "whisper":
        model = (
            f"An L2-penalised logistic regression read the mean output of Whisper base's frozen encoder over {windows}."
        )
    else:
        recipe = {
            "paper": "their Algorithm 1",
            "stable": "batches balanced over sex and label",
        }[settings["recipe"]]
        model = (
            f"Feng and Chaspari's CNN read vowel embeddings in {windows}. It was trained with {recipe}, "
            f"{'with' if settings['perturb'] else 'without'} saliency-protected perturbation, and "
            f"{counted(settings['seeds'], 'network')} per fold."
        )
    shuffled = "As a control, the labels were shuffled among the people." if settings.get("shuffle_labels") else ""
    target = f"The target was {_about_label(settings['target'], result.get('classes', []))}."
    return joined(target, shuffled, _about_split(settings), model)


def _about_confounds(result: Result) -> str:
    columns = {entry["column"] for size in result["sizes"].values() for entry in size.get("confounds", [])}
    if not columns:
        return ""
    return (
        f"We tested whether {listed(sorted(columns))} predicted the label as well as the model, and if so whether the "
        "model held among pairs from one group of that column."
    )


def _evaluation(result: Result) -> str:
    reported = "We report the AUC and F1 of the pooled out-of-fold scores."
    return joined(_about_training(result), reported, _BOOTSTRAP, _about_confounds(result))


def _perturbation(result: Result) -> str:
    compared = "Training with and without perturbation was compared on the same folds and seeds, by paired differences."
    return joined(_about_training(result), compared, _BOOTSTRAP)


def _audit(result: Result) -> str:
    audited = (
        f"The model “{result['settings']['name']}” scored each person with networks that never trained on them. We "
        "compared its AUC with that of labels shuffled among people, and repeated it for single seeds, for windows "
        "that start later, and within each sex."
    )
    return joined(audited, _BOOTSTRAP, _about_confounds(result))


def _vowel_sampling(result: Result) -> str:
    settings = result["settings"]
    trained = "The whole vowel CNN was" if settings["from_scratch"] else "The vowel CNN's class layers were"
    tested = "the dev split" if settings["official_split"] else "a quarter of the people"
    return (
        f"{trained} trained for {counted(settings['epochs'], 'epoch')} on at most {settings['minutes']:g} minutes of "
        "aligned speech, once with Feng and Chaspari's vowel-dependent sampling and once with random oversampling. "
        f"Both were tested on {tested}, and compared by McNemar's test."
    )


def _cummins(result: Result) -> str:
    return (
        f"Following Cummins et al., linear SVMs were fitted for "
        f"{_about_label(result['settings']['target'], result['classes'])} in four folds by person, for each sex and "
        "for both together. The cost and the subset of formant features were chosen inside the training folds. F1 is "
        f"{'of the pooled out-of-fold predictions' if result.get('account') else 'a mean over folds'}. {_BOOTSTRAP}"
    )


def _window_sizes(result: Result) -> str:
    return (
        "Each recording's stored score, from networks that never trained on its person, was set against its label. "
        f"Window sizes were compared on the people long enough for all of them, by paired differences. {_BOOTSTRAP}"
    )


def _correlations(result: Result) -> str:
    return (
        "Each acoustic measure of a window was correlated with the window's score (Pearson's r): pooled, within sex, "
        "among women, among men, within person and within recording. Intervals and p-values come from a jackknife over "
        "people on Fisher's scale, and p-values were corrected by Holm's method."
    )


_MEASURING = ("opensmile", "praat-parselmouth")
_KINDS = {
    "associations": _Kind("associations", _associations, ("statsmodels", *_MEASURING)),
    "vowel space": _Kind("vowel-space", _vowel_space, ("statsmodels", "pocketsphinx", "praat-parselmouth")),
    "baselines": _Kind("baselines", _baselines, ("scikit-learn", "torch", "ctranslate2", *_MEASURING)),
    "evaluation": _Kind("evaluate", _evaluation, ("torch", "scikit-learn")),
    "perturbation": _Kind("perturbation", _perturbation, ("torch",)),
    "audit": _Kind("audit", _audit, ("torch", "scikit-learn")),
    "vowel sampling": _Kind("vowel-sampling", _vowel_sampling, ("torch", "pocketsphinx")),
    "Cummins et al.": _Kind("cummins", _cummins, ("scikit-learn", *_MEASURING)),
    "window sizes": _Kind("window-sizes", _window_sizes, ("torch", "numpy")),
    "correlations": _Kind("correlations", _correlations, ("torch", "opensmile")),
}
