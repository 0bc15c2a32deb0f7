"""The word model's network and its training."""

import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from prososeg.cores import map_on_cores, thread_count
from prososeg.files import replacing
from prososeg.models.marks import Mark, PauseCue
from recipes.default.encoders import WIDTH, Encoder
from recipes.default.windows import Label, Windows

_LEVELS = torch.tensor([0.128, 0.388, 0.657, 0.942, 1.256, 1.618, 2.069, 2.733])
LEVELS = torch.cat([-_LEVELS.flip(0), _LEVELS])
"""The sixteen values to which a standard normal is rounded with least error (Max 1960)."""
_SAVE_EVERY = 120  # seconds
_PART_TOKENS = 1024
"""A core works alone on this much of a batch. That is faster than sharing each operation among cores."""


@dataclass(frozen=True)
class Schedule:
    """The rates rise over `warm_up` steps and then fall to zero."""

    batch_tokens: int
    warm_up: int
    rate: float
    muon_rate: float | None = None
    """With a rate here, the encoder's matrices are trained by Muon, and only the rest by Adam."""


class WordNetwork(nn.Module):
    """An encoder, and a classifier over each token and its neighbours.

    The token embeddings are rounded to four bits and not trained. Training them did not help, and this way
    languages without training text stay in reach.
    """

    def __init__(self, encoder: Encoder, embeddings: torch.Tensor) -> None:
        super().__init__()
        self.encoder = encoder
        scales = embeddings.std(dim=1, keepdim=True).clamp(min=1e-4).half().float()
        codes = torch.bucketize(embeddings / scales, (LEVELS[1:] + LEVELS[:-1]) / 2)
        self.token_codes, self.token_scales = codes.byte().numpy(), scales.numpy()
        self.register_buffer("tokens", LEVELS[codes] * scales, persistent=False)
        self.cues = nn.Parameter(torch.zeros(PauseCue.TURN_CHANGE + 1, WIDTH))
        self.hidden = nn.Conv1d(WIDTH, 128, kernel_size=3, padding=1)
        self.marks = nn.Linear(128, len(Mark))

    @property
    def matrices(self) -> list[nn.Parameter]:
        """The encoder's own."""
        return [part.weight for part in self.encoder.modules() if isinstance(part, nn.Linear)]

    def forward(self, tokens: torch.Tensor, cues: torch.Tensor) -> torch.Tensor:
        embedded = self.tokens[tokens] + nn.functional.embedding(cues, self.cues)
        states = self.encoder(embedded)
        return self.marks(torch.relu(self.hidden(states.mT).mT))


class Muon(torch.optim.Optimizer):
    """Momentum made orthogonal by Newton-Schulz steps. PyTorch's own insists on bfloat16."""

    def __init__(self, matrices: list[nn.Parameter], rate: float) -> None:
        super().__init__(matrices, {"lr": rate})

    def step(self) -> None:
        list(map_on_cores(self._update, self.param_groups[0]["params"]))

    @torch.no_grad()
    def _update(self, matrix: nn.Parameter) -> None:
        momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
        update = matrix.grad.lerp(momentum.lerp_(matrix.grad, 0.05), 0.95)
        update /= update.norm().clamp(min=1e-7)
        wide = update.T if len(update) > update.shape[1] else update
        with _halved():
            for _ in range(5):
                gram = wide @ wide.T
                wide.copy_(3.4445 * wide + (2.0315 * gram @ gram - 4.775 * gram) @ wide)
        matrix -= self.param_groups[0]["lr"] * 0.2 * max(matrix.shape) ** 0.5 * update


def train(network: WordNetwork, windows: Windows, schedule: Schedule, checkpoint: Path) -> WordNetwork:
    """Make one pass over the windows, going on from `checkpoint` if it exists. It uses any GPU."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network.to(device).train()
    torch.set_num_threads(1)
    random = np.random.default_rng(0)
    batches = [
        batch
        for length, found in windows.items()
        for batch in np.array_split(
            random.permutation(found), max(len(found) * length // schedule.batch_tokens, 1)
        )
    ]
    random.shuffle(batches)
    optimisers = _optimisers(network, schedule)
    rates = [optimiser.defaults["lr"] for optimiser in optimisers]
    first_step, losses, saved_at = 0, [], time.monotonic()
    if checkpoint.exists():
        first_step, *states = torch.load(checkpoint, device, weights_only=True)
        for part, state in zip([network, *optimisers], states, strict=True):
            part.load_state_dict(state)
    for step in range(first_step, len(batches)):
        losses.append(_backward(network, torch.from_numpy(batches[step]).to(device).long()))
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for optimiser, rate in zip(optimisers, rates, strict=True):
            optimiser.param_groups[0]["lr"] = rate * min(
                (step + 1) / schedule.warm_up, 1 - step / len(batches)
            )
            optimiser.step()
            optimiser.zero_grad()
        if time.monotonic() - saved_at > _SAVE_EVERY or step == len(batches) - 1:
            print(
                f"{checkpoint.stem}: step {step + 1} of {len(batches)}, loss {np.mean(losses[-200:]):.4f}",
                flush=True,
            )
            with replacing(checkpoint) as temporary, temporary.open("wb") as file:
                torch.save([step + 1, *(part.state_dict() for part in [network, *optimisers])], file)
            saved_at = time.monotonic()
    return network.eval()


@torch.no_grad()
def pull_back(network: WordNetwork, pretrained: WordNetwork, share: float) -> WordNetwork:
    """Undo that share of training's change to the encoder's matrices (Wortsman et al. 2022).

    Speech is unlike the training texts, and is read better so, above all in other languages.
    """
    for matrix, original in zip(network.matrices, pretrained.matrices, strict=True):
        matrix.lerp_(original.to(matrix.device), share)
    return network


def _optimisers(network: WordNetwork, schedule: Schedule) -> list[torch.optim.Optimizer]:
    if schedule.muon_rate is None:
        return [torch.optim.Adam(network.parameters(), schedule.rate, fused=True)]
    matrices = network.matrices
    others = [weight for weight in network.parameters() if not any(weight is matrix for matrix in matrices)]
    return [Muon(matrices, schedule.muon_rate), torch.optim.Adam(others, schedule.rate)]


def _backward(network: WordNetwork, batch: torch.Tensor) -> float:
    """Add the gradient of the batch's mean loss, and return that loss."""
    labelled = (batch[:, 2] != Label.NONE).sum()

    def backward(part: torch.Tensor) -> float:
        tokens, cues, labels = part.unbind(1)
        loss = _loss(_halved()(network)(tokens, cues).float(), labels) / labelled
        loss.backward()
        return loss.item()

    cores = thread_count()
    parts = 1 if batch.is_cuda else cores * max(round(batch[:, 0].numel() / _PART_TOKENS / cores), 1)
    return sum(map_on_cores(backward, batch.chunk(parts)))


def _halved() -> torch.autocast:
    """Where the processor has bfloat16, it is over twice as fast. Elsewhere it is far slower."""
    return torch.autocast("cpu", enabled=torch.cpu.get_capabilities().get("avx512_bf16", False))


def _loss(scores: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """Summed cross-entropy, where a label may also be `ANY_END` or `NO_END`."""
    marks = scores.log_softmax(-1)
    either = torch.stack([marks[..., : Mark.STOP].logsumexp(-1), marks[..., Mark.STOP :].logsumexp(-1)], -1)
    classes = torch.cat([marks, either], -1).mT
    return nn.functional.nll_loss(classes, labels, ignore_index=Label.NONE, reduction="sum")
