"""Adapters whose head reads the mean of a whole text, or of a pair of texts, as a unit vector."""

import random
from collections.abc import Sequence

import torch
from adapting import Adapted, one_pass
from torch.nn import functional

from mindprint.adapters.local.encoder import pair_tokens

Text = str | tuple[str, str]
Example = tuple[Text, int]
RATE = 2e-3


class WholeTexts(Adapted):
    def __init__(self, repository: str, outputs: int) -> None:
        super().__init__(repository, outputs, fixed=0)
        # On unit vectors, a head would learn too slowly.
        self._stretch = self.head.in_features**0.5 / 3

    def meanings(self, texts: Sequence[Text]) -> torch.Tensor:
        return functional.normalize(self.means(list(map(self._tokens, texts))))

    def scores(self, meanings: torch.Tensor) -> torch.Tensor:
        return self.head(self._stretch * meanings)

    def fit_classes(self, examples: list[Example]) -> None:
        def loss(batch: list[Example]) -> torch.Tensor:
            return functional.cross_entropy(*self._judged(batch))

        batches = one_pass(examples, lambda each: len(self._tokens(each[0])), random.Random(0))
        self.fit(batches, loss, RATE)

    @torch.no_grad()
    def save(self, name: str) -> None:
        self.head.weight *= self._stretch
        self._stretch = 1
        super().save(name)

    def _judged(self, batch: list[Example]) -> tuple[torch.Tensor, torch.Tensor]:
        texts, classes = zip(*batch, strict=True)
        return self.scores(self.meanings(texts)), torch.tensor(classes)

    def _tokens(self, text: Text) -> list[int]:
        is_one = isinstance(text, str)
        return self.tokenizer.encode(text).ids if is_one else pair_tokens(self.tokenizer, *text)
