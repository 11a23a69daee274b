"""The one training loop that the vowel and voice networks share."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from vowelscope.common.progress import Progress, silent


def training_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def optimise(
    network: nn.Module,
    batch_loss: Callable[[], Tensor],
    *,
    steps: int,
    rate: float,
    decay: float = 0.0,
    one_cycle: bool = True,
    stage: str = "Training",
    progress: Progress = silent,
) -> None:
    """Adam, on the training device; the network comes back on the CPU, ready to evaluate.

    Without `one_cycle` it is Feng & Chaspari's set-up: a fixed rate, and decay as an L2 penalty.
    """
    network.to(training_device())
    optimiser = torch.optim.Adam(
        network.parameters(), rate, weight_decay=decay, decoupled_weight_decay=one_cycle, fused=True
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.15) if one_cycle else None
    for step in range(steps):
        optimiser.zero_grad()
        batch_loss().backward()
        optimiser.step()
        if schedule:
            schedule.step()
        if step % 20 == 0:
            progress(stage, step / steps)
    network.cpu().eval()
