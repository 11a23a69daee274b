"""Ways in which two recordings of one person can differ, other than the person.

Each measure's definition says which of them sway it. Across such a difference it is not compared.
"""

from enum import Enum


class Difference(Enum):
    """The value ends a sentence that names two visits: "They differ in ..."."""

    LEVEL = "recording level"
    MICROPHONE = "microphone"
    ROOM = "room"
    GAIN_CONTROL = "gain control"
    CODEC = "bandwidth or compression"
    NOISE = "background noise"
    TASK = "task"
    SYLLABLES = "how syllables were counted"
    CEILING = "formant ceiling"
    METHOD = "the version of the method"


OF_SOUND = (Difference.MICROPHONE, Difference.ROOM, Difference.GAIN_CONTROL, Difference.CODEC, Difference.NOISE)
