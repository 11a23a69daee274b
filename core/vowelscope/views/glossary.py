"""The research pages' technical terms, in plain words."""

import re

# The pattern that finds a term, its name, and its meaning.
_TERMS = (
    (r"\bAUC\b", "AUC", "How often one of a group outscores one of the other. 0.5 is chance, and 1 is perfect."),
    (r"\bn = \d|^n$", "n", "The window size: how many utterances the model reads at a time."),
    (r"[Mm]acro F1|\bF1 \(paper|^F1$", "F1", "Precision and recall in one figure; macro F1 averages both groups'."),
    (r"Precision", "Precision", "Of those whom the model flags, the share who are in the group."),
    (r"Recall", "Recall", "Of those in the group, the share whom the model flags."),
    (r"\b[Ss]eeds?\b", "Seed", "The random start of one training run. Runs that disagree show luck at work."),
    (r"[Vv]alidated", "Validated", "Good enough for a verdict: on unseen people, an AUC surely of 0.65 or more."),
    (
        r"shuffled|Permutation",
        "Shuffled labels",
        "The same test with the labels mixed up, to show what luck gives.",
    ),
    (r"[Ee]mbedding", "Embedding", "The numbers in which the vowel network sums up an utterance."),
    (r"\bF0\b", "F0", "The pitch of the voice."),
    (r"\bF1\b.*\bF2\b|\bF[12] over|(lower|higher) F[12]", "F1 and F2", "The resonances that tell vowels apart."),
    (r"\br = |^r$|, r$|\br with", "r", "Pearson's correlation, from −1 to 1. At 0, two things do not move together."),
    (r"\b[Pp]ooled\b", "Pooled", "Over everyone, women and men together."),
    (r"\bSDs?\b", "SD", "Standard deviation: how far values typically lie from their mean."),
    (r"^q$", "q", "The p-value, allowing for the number of measures. Under 0.05, the effect is taken as real."),
    (r"[Cc]entralisation", "Centralisation", "How far the vowels have drawn towards the middle, as in mumbling."),
    (r"\bMAE\b", "MAE", "The mean error of a prediction, in the label's own units."),
    (r"\bCCC\b", "CCC", "How well predictions agree with the label. 0 is not at all, and 1 is perfectly."),
    (r"[Ss]table", "Stable recipe", "The paper's network, trained on windows balanced over label, sex and person."),
    (r"\bp = 0\b(?!\.)", "p = 0", "Trained without the paper's perturbation, which blanks some utterances at random."),
    (r"Linear head", "Linear head", "A logistic regression in place of the depression network."),
    (r"e[Gg]e[Mm][Aa][Pp][Ss]", "eGeMAPS", "A standard set of 88 voice measures, from openSMILE."),
    (r"COVAREP", "COVAREP", "The voice measures that come with DAIC-WOZ."),
    (r"DAIC-WOZ", "DAIC-WOZ", "A corpus of clinical interviews, with each participant's PHQ-8 score."),
    (r"[Cc]onfound", "Confound", "Something other than speech, such as the site, that gives the label away."),
)


def explain(*texts: str) -> str | None:
    """Markdown with a paragraph for each term that the texts use, or None where they use none."""
    lines = "\n".join(texts)
    found = [f"**{name}.** {meaning}" for pattern, name, meaning in _TERMS if re.search(pattern, lines, re.MULTILINE)]
    return "\n\n".join(found) or None
