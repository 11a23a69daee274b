"""Synthetic interviews for the demo: Piper's voices, varied with Praat."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
import onnxruntime
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperConfig, PiperVoice, SynthesisConfig

from vowelscope.audio.samples import RATE, frame_levels_db, gain_to_level
from vowelscope.explain.voice_change import VoiceChange, change_voice
from vowelscope.inputs.transcripts import Turn

_VOICES = {"female": "en_US-ljspeech-medium", "male": "en_US-john-medium", "interviewer": "en_GB-cori-high"}
_FULL_VOWELS = "iɪeɛæaɑɔoʊuʌ"
_ROOM_NOISE_DBFS = -72


class Delivery(NamedTuple):
    voice: VoiceChange
    slowness: float  # of the synthesiser itself, which sounds more natural than stretching
    pause_s: float
    latency_s: float
    centralisation: float  # how far every vowel moves towards schwa


def synthesise_interview(
    sex: str, delivery: Delivery, seed: int, questions: int | None = None
) -> tuple[np.ndarray, list[Turn]]:
    """The sound and the turns of the script's first `questions`, or of all."""
    rng = np.random.default_rng(seed)
    onnxruntime.set_seed(seed)
    voice = piper_voice(sex, delivery.centralisation)
    pieces: list[np.ndarray] = []
    turns: list[Turn] = []

    def add(gap_s: float, clip: np.ndarray, speaker: str, text: str) -> None:
        pieces.append(np.zeros(round(gap_s * rng.lognormal(0, 0.25) * RATE), np.float32))
        start = sum(map(len, pieces)) / RATE
        pieces.append(clip * gain_to_level([clip], -27 + rng.normal(0, 1)))
        turns.append(Turn(start, start + len(clip) / RATE, speaker, text))

    for question, answers in _script()[:questions]:
        add(0.8, _question(question), "Interviewer", question)
        for index, text in enumerate(answers[rng.integers(len(answers))]):
            spoken = say(voice, text, delivery.slowness * rng.lognormal(0, 0.04))
            gap_s = delivery.pause_s if index else delivery.latency_s
            add(gap_s, change_voice(spoken, delivery.voice), "Participant", text)
    samples = np.concatenate([*pieces, np.zeros(RATE)])
    return (samples + rng.normal(0, 10 ** (_ROOM_NOISE_DBFS / 20), len(samples))).astype(np.float32), turns


def _script() -> list[tuple[str, list[list[str]]]]:
    blocks = Path(__file__).with_name("interview.txt").read_text("utf-8").split("\n? ")[1:]
    return [(question, [line.split(" | ") for line in lines]) for question, *lines in map(str.splitlines, blocks)]


@cache
def _question(text: str) -> np.ndarray:
    return say(piper_voice("interviewer", 0), text, 1.0)


def say(voice: PiperVoice, text: str, slowness: float) -> np.ndarray:
    chunks = voice.synthesize(text, SynthesisConfig(length_scale=slowness))
    clip = soxr.resample(np.concatenate([chunk.audio_float_array for chunk in chunks]), voice.config.sample_rate, RATE)
    levels = frame_levels_db(clip, frame_s=0.01)
    heard = np.flatnonzero(levels > levels.max() - 40)
    return clip[max(heard[0] - 4, 0) * RATE // 100 : (heard[-1] + 6) * RATE // 100]


@cache
def piper_voice(role: str, centralisation: float) -> PiperVoice:
    language, name, quality = _VOICES[role].split("-")
    file = f"en/{language}/{name}/{quality}/{_VOICES[role]}.onnx"
    config = PiperConfig.from_dict(
        json.loads(Path(hf_hub_download("rhasspy/piper-voices", f"{file}.json")).read_bytes())
    )
    model = onnx.load_model_from_string(Path(hf_hub_download("rhasspy/piper-voices", file)).read_bytes())
    lookup = next(node for node in model.graph.node if node.op_type == "Gather" and node.input[1] == "input")
    stored = next(tensor for tensor in model.graph.initializer if tensor.name == lookup.input[0])
    phonemes = onnx.numpy_helper.to_array(stored).copy()
    vowels = [config.phoneme_id_map[vowel][0] for vowel in _FULL_VOWELS]
    schwa = config.phoneme_id_map["ə"][0]
    phonemes[vowels] += centralisation * (phonemes[schwa] - phonemes[vowels])
    stored.CopyFrom(onnx.numpy_helper.from_array(phonemes, stored.name))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return PiperVoice(onnxruntime.InferenceSession(model.SerializeToString(), options), config)
