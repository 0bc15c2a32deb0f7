"""A pretrained encoder, cut down to the tokens that are worth their room."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import safetensors.torch
import torch
from huggingface_hub import hf_hub_download
from opencc import OpenCC
from tokenizers import Tokenizer
from transformers import AutoConfig

from prososeg.models.vocabulary import Vocabulary, pieces
from recipes.default.encoders import LAYERS, Bert, Encoder, ModernBert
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
    config = AutoConfig.from_pretrained(plan.encoder, attn_implementation="eager")
    config.update({"num_hidden_layers": LAYERS, "vocab_size": 1, "pad_token_id": 0, "hidden_dropout_prob": 0})
    tokenizer = Tokenizer.from_file(hf_hub_download(plan.encoder, "tokenizer.json"))
    weights = safetensors.torch.load_file(hf_hub_download(plan.encoder, "model.safetensors"))
    torch.manual_seed(0)
    if config.model_type == "bert":
        whole = _word_pieces(tokenizer.get_vocab())
        embeddings = weights.pop("embeddings.word_embeddings.weight")
        encoder: Encoder = Bert(config, weights)
    else:
        whole = _byte_pairs(tokenizer, texts)
        embeddings = weights.pop("embeddings.tok_embeddings.weight").float()
        encoder = ModernBert(config, weights, embeddings[config.cls_token_id].clone())
    kept = _worthiest(whole, plan, texts)
    vocabulary = Vocabulary(
        [(token, round(score, 2)) for token, score in (whole.vocabulary.entries[i] for i in kept)],
        whole.vocabulary.simplified,
        whole.vocabulary.apostrophe,
    )
    return WordNetwork(encoder.float(), embeddings[np.array(whole.rows)[kept]]), vocabulary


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


def _byte_pairs(tokenizer: Tokenizer, texts: list[Text]) -> Tokens:
    """A byte-pair encoding's tokens of whole characters, scored by rank so that a word splits much as there.

    Long English words count as rare, which leaves their room to languages without training text.
    """
    convert = OpenCC("t2s").convert
    simplified = {c: convert(c) for c in map(chr, range(0x3400, 0xA000)) if convert(c) != c}
    spellings = tokenizer.decode_batch([[row] for row in range(tokenizer.get_vocab_size(False))])
    row_of = {
        token: row
        for row, token in enumerate(spelling.replace(" ", "▁") for spelling in spellings)
        if token in ("▁", "'", "'s")
        or (token not in simplified and pieces(token) in ([token], ["▁" + token]))
    }
    rows = [spellings.index(token) for token in ("_", "�", ".")] + list(row_of.values())
    frequencies = 0.1 / (np.array(rows) + 100)
    entries = [*_RESERVED, *zip(row_of, np.log(frequencies[len(_RESERVED) :]).tolist(), strict=True)]
    english = {word.lower() for text in texts if text.language == "en" for word in set(text.words)}
    is_english = [len(word := token.lstrip("▁")) > 4 and word in english for token, _ in entries]
    return Tokens(Vocabulary(entries, simplified), rows, np.where(is_english, 0.15, 1) * frequencies)


def _word_pieces(row_of: dict[str, int]) -> Tokens:
    """BERT's tokens, scored so that a word splits as there: into few pieces, the first of them long."""
    tokens = [token for token in sorted(row_of, key=row_of.get) if re.fullmatch("(##)?[a-z0-9]+", token)]
    entries = [(t[2:], -10.0) if t.startswith("##") else ("▁" + t, 0.1 * len(t) - 10) for t in tokens]
    rows = [row_of[token] for token in ("[PAD]", "[UNK]", ".", "'", *tokens)]
    return Tokens(
        Vocabulary([*_RESERVED, ("'", -10.0), *entries], {}, apostrophe="'▁"),
        rows,
        0.1 / np.maximum(np.array(rows) - _COMMONEST_WORD, 1),
    )
