"""The model's layers, as a table."""

import pandas as pd

from vowelscope.networks.card import DEPRESSION_CNN, VOWEL_CNN, Card
from vowelscope.networks.layouts import layout_for


def architecture(card: Card) -> pd.DataFrame:
    """Another kind of encoder or head than the paper's is only named. Its card describes it."""
    steps = {}
    if card.encoder == VOWEL_CNN:
        steps["Input"] = "Each utterance's 128-band log-mel spectrogram, at −40 dBFS"
        steps["Vowel CNN"] = "Three blocks of convolution across frequency, then pyramid pooling at 1, 2 and 4 bins"
        steps["Its outputs"] = "An embedding of 128 values per utterance, and a class (a, e, i, o, u, none) per 250 ms"
    elif card.encoder == "whisper":
        steps["Input"] = "Each utterance alone, levelled"
        steps["Whisper base"] = "Its frozen encoder, averaged over time: an embedding of 512 values per utterance"
    else:
        steps["Encoder"] = f"{card.encoder.capitalize()}: an embedding per utterance"
    for n in card.sizes:
        if card.head == DEPRESSION_CNN:
            steps[f"Depression CNN, n = {n}"] = _layers(n)
        else:
            steps[f"Head, n = {n}"] = f"{card.head.capitalize()}, over {n} embeddings"
    steps["Score"] = "The mean over windows, folds and seeds"
    return pd.DataFrame(steps.items(), columns=["Step", "What it is"])


def _layers(n: int) -> str:
    layout = layout_for(n)
    layers = []
    for kernel in layout.kernels:
        layers.append(f"convolution over {kernel} steps")
        if layout.pool > 1:
            layers.append(f"pool {layout.pool}")
    return f"{n} embeddings; {', '.join(layers)}; dense {layout.dense}; two classes"
