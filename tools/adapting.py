"""Trains a low-rank adapter and a head for a published encoder, whose weights stay as they are.

The scripts that use this need an environment of their own, with Mindprint, torch, transformers and
scikit-learn.
"""

import random
from collections.abc import Callable, Container, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

Batch = TypeVar("Batch")
RANK, PEAK_RATE, WARM_UP = 4, 2e-3, 0.15
TEXTS_AT_ONCE, LONGEST_TOKENS, BATCH = 48, 64, 32
Text = str | tuple[str, str]
Example = tuple[Text, int]


def one_pass(examples: list[Example], chance: random.Random) -> list[list[Example]]:
    """Shuffled batches, each of about one length, which keeps the padding small."""
    ordered = sorted(examples, key=lambda each: len("".join(each[0])) + 30 * chance.random())
    batches = [ordered[at : at + BATCH] for at in range(0, len(ordered), BATCH)]
    return chance.sample(batches, len(batches))


class LowRank(torch.nn.Module):
    def __init__(self, frozen: torch.nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen.to(torch.bfloat16)
        width = frozen.in_features
        self.down = torch.nn.Parameter(torch.randn(width, RANK) / width**0.5)
        self.up = torch.nn.Parameter(torch.zeros(RANK, frozen.out_features))

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return self.frozen(states) + states @ self.down @ self.up


class Adapted(torch.nn.Module):
    """The head gives `outputs` scores. The layers named in `spared` get no adapter."""

    def __init__(self, repository: str, outputs: int, spared: Container[str] = ()) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.tokenizer = AutoTokenizer.from_pretrained(repository)
        self.model = AutoModel.from_pretrained(repository).eval().requires_grad_(False)
        for module in list(self.model.encoder.layer.modules()):
            for name, child in list(module.named_children()):
                if isinstance(child, torch.nn.Linear) and name not in spared:
                    setattr(module, name, LowRank(child))
        self.head = torch.nn.Linear(self.model.config.hidden_size, outputs)

    def meanings(self, texts: Sequence[Text]) -> torch.Tensor:
        order = sorted(range(len(texts)), key=lambda place: len("".join(texts[place])))
        parts = (order[at : at + TEXTS_AT_ONCE] for at in range(0, len(order), TEXTS_AT_ONCE))
        found = torch.cat([self._embed([texts[place] for place in part]) for part in parts])
        return found[torch.tensor(order).argsort()]

    def scores(self, meanings: torch.Tensor) -> torch.Tensor:
        return self.head(self._stretch * meanings)

    def fit(self, batches: Sequence[Batch], loss: Callable[[Batch], torch.Tensor]) -> None:
        optimiser = torch.optim.Adam(each for each in self.parameters() if each.requires_grad)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, PEAK_RATE, total_steps=len(batches), pct_start=WARM_UP
        )
        for batch in batches:
            optimiser.zero_grad()
            loss(batch).backward()
            optimiser.step()
            schedule.step()

    def save(self, path: Path) -> None:
        head = torch.vstack([self._stretch * self.head.weight.T, self.head.bias])
        arrays: Iterable[tuple[str, torch.Tensor]] = (
            *((name, each) for name, each in self.model.named_parameters() if each.requires_grad),
            ("head", head),
        )
        np.savez_compressed(path, **{name: each.detach().half().numpy() for name, each in arrays})

    @property
    def _stretch(self) -> float:
        """On unit vectors, a head would learn too slowly."""
        return self.head.in_features**0.5 / 3

    def _embed(self, texts: Sequence[Text]) -> torch.Tensor:
        tokens = self.tokenizer(
            list(texts),
            padding=True,
            truncation=True,
            max_length=LONGEST_TOKENS,
            return_tensors="pt",
        )
        with torch.autocast("cpu", torch.bfloat16):
            states = self.model(**tokens).last_hidden_state
        summed = (states.float() * tokens["attention_mask"][..., None]).sum(dim=1)
        return torch.nn.functional.normalize(summed, dim=-1)
