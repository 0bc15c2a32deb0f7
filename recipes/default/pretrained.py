"""A pretrained encoder, cut down to the tokens that are worth their room."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.torch
import torch
from huggingface_hub import hf_hub_download
from opencc import OpenCC

from prososeg.models.reader import WINDOW
from prososeg.models.vocabulary import Vocabulary, pieces
from recipes.default.network import WordNetwork
from recipes.default.plans import Plan
from recipes.default.text import Text

_RESERVED = [("<pad>", 0.0), ("<unk>", 0.0), ("<pause>", 0.0)]
"""A pause takes the embedding of a full stop, so that the encoder weighs one there as it first learnt to."""
_COMMONEST_WORD = 1996  # in BERT's list, where the later ones are in order of frequency


class Tokens(NamedTuple):
    """All of an encoder's tokens that bare words can need, after the reserved ones."""

    vocabulary: Vocabulary
    rows: list[int]
    """Each token's row in the embeddings."""
    frequencies: np.ndarray
    """In the encoder's own training, roughly."""


def pretrained(plan: Plan, texts: list[Text]) -> tuple[WordNetwork, Vocabulary]:
    tokenizer = json.loads(Path(hf_hub_download(plan.encoder, "tokenizer.json")).read_bytes())["model"]
    whole = (_word_pieces if tokenizer["type"] == "WordPiece" else _unigrams)(tokenizer["vocab"])
    kept = _worthiest(whole, plan, texts)
    vocabulary = Vocabulary(
        [(token, round(score, 2)) for token, score in (whole.vocabulary.entries[i] for i in kept)],
        whole.vocabulary.simplified,
        whole.vocabulary.apostrophe,
    )
    weights = safetensors.torch.load_file(hf_hub_download(plan.encoder, "model.safetensors"))
    embeddings = weights.pop("embeddings.word_embeddings.weight")[np.array(whole.rows)[kept]]
    positions = "embeddings.position_embeddings.weight"
    torch.manual_seed(0)
    return WordNetwork(weights | {positions: weights[positions][:WINDOW]}, embeddings), vocabulary


def _worthiest(whole: Tokens, plan: Plan, texts: list[Text]) -> np.ndarray:
    """The tokens that the texts use most, and those common anywhere. English has its own reader."""
    entries, worth = whole.vocabulary.entries, 2 * whole.frequencies
    for text in texts:
        if plan.language or text.language != "en":
            counts = Counter(text.words)
            for tokens, count in zip(whole.vocabulary.encode(counts), counts.values(), strict=True):
                worth[tokens] += count * plan.share(text.name) / 100 / len(text.words)
    worth[[len(token.lstrip("▁")) <= 1 for token, _ in entries]] *= 30
    worth[: len(_RESERVED)] = np.inf
    return np.sort(np.argsort(-worth, kind="stable")[: plan.vocabulary_size])


def _unigrams(scored: list[tuple[str, float]]) -> Tokens:
    """XLM-R's tokens, which are spelled and scored as ours are."""
    convert = OpenCC("t2s").convert
    simplified = {c: convert(c) for c in map(chr, range(0x3400, 0xA000)) if convert(c) != c}
    tokens = [token for token, _ in scored]
    rows = [
        row
        for row, token in enumerate(tokens)
        if token in ("▁", "'") or (token not in simplified and pieces(token) in ([token], ["▁" + token]))
    ]
    entries = [*_RESERVED, *(tuple(scored[row]) for row in rows)]
    return Tokens(
        Vocabulary(entries, simplified),
        [tokens.index(token) for token in ("<pad>", "<unk>", ".")] + rows,
        np.exp([score for _, score in entries]),
    )


def _word_pieces(row_of: dict[str, int]) -> Tokens:
    """BERT's tokens, scored so that a word splits as there: into few pieces, the first of them long."""
    tokens = [token for token in row_of if re.fullmatch("(##)?[a-z0-9]+", token)]
    entries = [(t[2:], -10.0) if t.startswith("##") else ("▁" + t, 0.1 * len(t) - 10) for t in tokens]
    rows = [row_of[token] for token in ("[PAD]", "[UNK]", ".", "'", *tokens)]
    return Tokens(
        Vocabulary([*_RESERVED, ("'", -10.0), *entries], {}, apostrophe="'▁"),
        rows,
        0.1 / np.maximum(np.array(rows) - _COMMONEST_WORD, 1),
    )
