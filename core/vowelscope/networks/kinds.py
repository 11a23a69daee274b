"""The kinds of encoder and head that a model's card can name."""

from vowelscope.networks.depression_cnn import DepressionCNN
from vowelscope.networks.interfaces import Encoder, Head
from vowelscope.networks.linear_head import LinearHead
from vowelscope.networks.vowel_cnn import VowelCNN
from vowelscope.networks.whisper_encoder import WhisperEncoder

ENCODERS: dict[str, type[Encoder]] = {VowelCNN.kind: VowelCNN, WhisperEncoder.kind: WhisperEncoder}
HEADS: dict[str, type[Head]] = {DepressionCNN.kind: DepressionCNN, LinearHead.kind: LinearHead}
