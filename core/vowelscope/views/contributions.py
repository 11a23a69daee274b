"""Utterances' contributions to a score, with how much can be read into them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

NEGLIGIBLE = 0.05  # of the score: what all the contributions together, whatever their sign, must reach
_LEAST_REACH = 0.4  # over the number of utterances; on such an axis negligible contributions look it
_ROUND_STEPS = (1, 2, 3, 5, 10)


@dataclass(frozen=True)
class Contributions:
    values: pd.Series  # in units of the score, by utterance
    disputed: pd.Series  # where one training seed raises the score and another lowers it

    @classmethod
    def of(cls, table: pd.DataFrame) -> Contributions:
        """From one window size's rows of a scoring's contributions. An older study's lack the seeds."""
        rows = table.reindex(columns=["contribution", "lowest_seed", "highest_seed"]).astype(float)
        rows.index = pd.Index(table["utterance"], dtype=int)
        return cls(rows["contribution"], (rows["lowest_seed"] < 0) & (rows["highest_seed"] > 0))

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def total(self) -> float:
        return float(self.values.abs().sum())

    @property
    def negligible(self) -> bool:
        return self.total < NEGLIGIBLE

    @cached_property
    def reach(self) -> float:
        """Of their axis, on each side of 0: a round number that holds them all."""
        needed = max(np.abs(self.values.to_numpy()).max(initial=0), _LEAST_REACH / max(len(self), 1))
        power = 10 ** np.floor(np.log10(needed))
        return float(next(step * power for step in _ROUND_STEPS if step * power >= needed))

    def is_firm(self, utterance: int) -> bool:
        """Whether its sign means something."""
        return not self.negligible and utterance in self._undisputed

    @cached_property
    def _undisputed(self) -> set[int]:
        return set(self.values.index[(self.values != 0) & ~self.disputed])

    def strongest(self, sign: int) -> int | None:
        """The utterance that raises (1) or lowers (-1) the score most, unless that is in doubt."""
        pushes = sign * self.values
        if not (pushes > 0).any():
            return None
        utterance = int(pushes.idxmax())
        return utterance if self.is_firm(utterance) else None

    def describe(self, utterance: int) -> str | None:
        """None for one that has no contribution, such as an excluded one."""
        if utterance not in self.values.index:
            return None
        if self.negligible:
            return "contribution negligible"
        doubt = ", but training runs disagree on its sign" if self.disputed[utterance] else ""
        return f"contribution {self.values[utterance]:+.4f}{doubt}"

    def caveat(self) -> str | None:
        if not len(self):
            return None
        if self.negligible:
            return (
                f"The contributions are negligible: together they come to {self.total:.3f} of the score, "
                "so no utterance is ranked."
            )
        if self.disputed.any():
            return (
                f"On {self.disputed.sum()} of {len(self)} utterances (grey), training runs disagree "
                "about the direction, so those are not ranked."
            )
        return None
