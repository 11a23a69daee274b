"""The model's layers, as a table."""

import pandas as pd

from vowelscope.networks.layouts import layout_for


def architecture(sizes: list[int]) -> pd.DataFrame:
    steps = {
        "Input": "Each utterance's 128-band log-mel spectrogram, at −40 dBFS",
        "Vowel CNN": "Three blocks of convolution across frequency, then pyramid pooling at 1, 2 and 4 bins",
        "Its outputs": "An embedding of 128 values per utterance, and a class (a, e, i, o, u, none) per 250 ms",
    }
    for n in sizes:
        kernels, pool, dense = layout_for(n)
        layers = ", ".join(f"convolution over {kernel} steps" + f", pool {pool}" * (pool > 1) for kernel in kernels)
        steps[f"Depression CNN, n = {n}"] = f"{n} embeddings; {layers}; dense {dense}; two classes"
    return pd.DataFrame(
        (steps | {"Score": "The mean over windows, folds and seeds"}).items(), columns=["Step", "What it is"]
    )
