"""The figures that the two papers report, to show beside ours."""

from vowelscope.inputs.phonetics import VOWEL_CLASSES
from vowelscope.measures.windows import WINDOW_MEASURES

# Feng & Chaspari 2023
TABLE_4 = {
    sampling: dict(zip((*VOWEL_CLASSES, "macro"), f1, strict=True))
    for sampling, f1 in (
        ("oversampling", (0.64, 0.40, 0.50, 0.34, 0.33, 0.66, 0.48)),
        ("vowel-dependent", (0.66, 0.41, 0.51, 0.36, 0.35, 0.69, 0.50)),
    )
}
TABLE_5 = {
    n: dict(zip(("precision", "recall", "f1", "macro_f1"), row, strict=True))
    for n, row in ((10, (0.55, 0.50, 0.52, 0.64)), (21, (0.80, 0.33, 0.47, 0.65)), (42, (0.70, 0.58, 0.64, 0.73)))
}
TABLE_6 = {
    n: dict(zip(WINDOW_MEASURES, row, strict=True))
    for n, row in (
        (10, (-0.119, 0.396, 0.043, 0.130, -0.088, -0.324)),
        (21, (-0.195, 0.377, 0.088, 0.150, -0.138, -0.411)),
        (42, (-0.122, 0.236, 0.151, 0.113, -0.156, -0.213)),
    )
}

# Cummins et al. 2017: F1 of the depressed class and of the other, for men, women and all.
TABLE_1 = {
    system: dict(zip(("male", "female", "all"), row, strict=True))
    for system, row in {
        ("eGeMAPS", "independent"): ((0.07, 0.67), (0.19, 0.45), (0.15, 0.68)),
        ("eGeMAPS", "dependent"): ((0.13, 0.46), (0.23, 0.44), (0.36, 0.71)),
        ("COVAREP", "independent"): ((0.17, 0.51), (0.33, 0.21), (0.26, 0.41)),
        ("COVAREP", "dependent"): ((0.08, 0.91), (0.28, 0.20), (0.28, 0.69)),
        ("Formants", "dependent"): ((0.37, 0.81), (0.55, 0.86), (0.38, 0.73)),
        ("Formants + COVAREP, early fusion", "dependent"): ((0.42, 0.87), (0.52, 0.62), (0.45, 0.75)),
        ("Formants + eGeMAPS, early fusion", "dependent"): ((0.49, 0.85), (0.55, 0.80), (0.63, 0.89)),
    }.items()
}
