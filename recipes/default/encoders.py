"""The first layers of the two kinds of pretrained encoder. Each turns embeddings into states."""

import torch
from torch import nn
from transformers import BertConfig, BertModel, ModernBertConfig, ModernBertModel

from prososeg.models.reader import WINDOW

LAYERS, WIDTH, HEADS = 6, 384, 12
Weights = dict[str, torch.Tensor]


class Bert(BertModel):
    def __init__(self, config: BertConfig, weights: Weights) -> None:
        config.update({"max_position_embeddings": WINDOW, "attention_probs_dropout_prob": 0})
        super().__init__(config, add_pooling_layer=False)
        positions = "embeddings.position_embeddings.weight"
        self.load_state_dict(weights | {positions: weights[positions][:WINDOW]}, strict=False)

    def forward(self, embedded: torch.Tensor) -> torch.Tensor:
        return super().forward(inputs_embeds=embedded).last_hidden_state


class ModernBert(ModernBertModel):
    """Every token attends to the whole window, and to the start token that pretraining put before it."""

    def __init__(self, config: ModernBertConfig, weights: Weights, start: torch.Tensor) -> None:
        config.update({"local_attention": 2 * WINDOW, "layer_types": config.layer_types[:LAYERS]})
        super().__init__(config)
        self.load_state_dict(weights, strict=False)
        nn.init.ones_(self.final_norm.weight)  # the pretrained one suits the last layer
        self.register_buffer("start", start)

    def forward(self, embedded: torch.Tensor) -> torch.Tensor:
        started = torch.cat([self.start.expand(len(embedded), 1, WIDTH), embedded], dim=1)
        return super().forward(inputs_embeds=started).last_hidden_state[:, 1:]


Encoder = Bert | ModernBert
