"""Making an uncased WordPiece encoder see capitals, with nothing but a larger vocabulary."""

from typing import Any

import torch
import transformers
from torch import Tensor, nn

_CASES = (str.capitalize, str.upper)
_GOES_ON = "##"


class CasedEmbeddings(nn.Module):
    """ "Paris" is "paris" plus one vector that all capitalised pieces share; "PARIS" has another.

    So two vectors are all there is to learn, and they hold for words that training never saw.
    """

    origins: Tensor
    cases: Tensor

    def __init__(self, uncased: nn.Embedding, origins: list[int], cases: list[int]) -> None:
        super().__init__()
        self.uncased = uncased
        self.shifts = nn.Embedding(1 + len(_CASES), uncased.embedding_dim, padding_idx=0)
        nn.init.zeros_(self.shifts.weight)
        self.register_buffer("origins", torch.tensor(origins))
        self.register_buffer("cases", torch.tensor(cases))

    def forward(self, ids: Tensor) -> Tensor:
        embedded: Tensor = self.uncased(self.origins[ids]) + self.shifts(self.cases[ids])
        return embedded

    @torch.no_grad()
    def merged(self) -> nn.Embedding:
        table = self(torch.arange(len(self.origins), device=self.origins.device))
        return nn.Embedding(len(table), table.shape[1], self.uncased.padding_idx, _weight=table)


def with_capitals(model: Any, tokenizer: Any) -> Any:
    """Returns the tokenizer to use. A model that is cased, or not of WordPiece, stays as it is."""
    if not (isinstance(tokenizer, transformers.BertTokenizer) and tokenizer.do_lower_case):
        return tokenizer
    vocabulary = dict(sorted(tokenizer.get_vocab().items(), key=lambda entry: entry[1]))
    origins, cases = list(vocabulary.values()), [0] * len(vocabulary)
    for piece, origin in list(vocabulary.items()):
        letters = piece.removeprefix(_GOES_ON)
        for case, respell in enumerate(_CASES, start=1):
            variant = piece.removesuffix(letters) + respell(letters)
            if variant not in vocabulary and len(variant) == len(piece) and letters.isalnum():
                vocabulary[variant] = len(origins)
                origins.append(origin)
                cases.append(case)
    model.set_input_embeddings(CasedEmbeddings(model.get_input_embeddings(), origins, cases))
    model.config.vocab_size = len(vocabulary)
    return transformers.BertTokenizer(vocabulary, do_lower_case=False, strip_accents=True)


def merge(model: Any) -> None:
    """Leave the model with an ordinary table of embeddings."""
    if isinstance(embeddings := model.get_input_embeddings(), CasedEmbeddings):
        model.set_input_embeddings(embeddings.merged())
