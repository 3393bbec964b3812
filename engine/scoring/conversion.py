"""Converts the coherence scorer and the sentence embedder to int8 CTranslate2 models."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from safetensors import safe_open
from safetensors.numpy import load_file

from engine.common.arrays import Array

_ATTENTION_HEADS = 12
_EMBEDDER_LAYERS = 6
_POSITIONS_NAME = "embeddings.position_embeddings.weight"
_POSITION_OFFSET = 2
"""RoBERTa numbers positions from its padding index plus one."""

type _TensorLoader = Callable[[str], Array]


def convert_model(
    backbone_path: Path, tokenizer_path: Path, adapter_path: Path, output_directory: Path
) -> None:
    """Write RoBERTa merged with the adapter, whose `layer_count` says how many layers it uses."""
    adapter = load_file(adapter_path)

    def load_tensor(name: str) -> Array:
        tensor, module = backbone.get_tensor(f"roberta.{name}"), name.removesuffix(".weight")
        if f"{module}.up" in adapter:
            up, down = (adapter[f"{module}.{part}"].astype(np.float32) for part in ("up", "down"))
            return tensor + up @ down
        return tensor[_POSITION_OFFSET:] if name == _POSITIONS_NAME else tensor

    with safe_open(backbone_path, "numpy") as backbone:
        layer_count = int(adapter["layer_count"].item())
        _write_encoder(load_tensor, layer_count, 1e-5, tokenizer_path, output_directory)


def convert_embedder(weights_path: Path, tokenizer_path: Path, output_directory: Path) -> None:
    """Write MiniLM."""
    with safe_open(weights_path, "numpy") as file:
        _write_encoder(file.get_tensor, _EMBEDDER_LAYERS, 1e-12, tokenizer_path, output_directory)


def _write_encoder(
    load_tensor: _TensorLoader,
    layer_count: int,
    layer_norm_epsilon: float,
    tokenizer_path: Path,
    output_directory: Path,
) -> None:
    encoder = transformer_spec.TransformerEncoderSpec(
        layer_count,
        _ATTENTION_HEADS,
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    _assign_weights(encoder, load_tensor)
    spec = transformer_spec.TransformerEncoderModelSpec(encoder)
    vocabulary = json.loads(tokenizer_path.read_bytes())["model"]["vocab"]
    spec.register_vocabulary(sorted(vocabulary, key=vocabulary.get))
    spec.config.layer_norm_epsilon = layer_norm_epsilon
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(output_directory))
    shutil.copyfile(tokenizer_path, output_directory / tokenizer_path.name)


def _assign_weights(encoder: Any, load_tensor: _TensorLoader) -> None:
    def assign_linear(spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([load_tensor(f"{name}.weight") for name in names])
        spec.bias = np.concatenate([load_tensor(f"{name}.bias") for name in names])

    def assign_norm(spec: Any, name: str) -> None:
        spec.gamma = load_tensor(f"{name}.LayerNorm.weight")
        spec.beta = load_tensor(f"{name}.LayerNorm.bias")

    encoder.embeddings[0].weight = load_tensor("embeddings.word_embeddings.weight")
    # Only token type 0 is used, so its embedding is a constant that can join the positions'.
    token_type = load_tensor("embeddings.token_type_embeddings.weight")[0]
    encoder.position_encodings.encodings = load_tensor(_POSITIONS_NAME) + token_type
    assign_norm(encoder.layernorm_embedding, "embeddings")
    for index, layer in enumerate(encoder.layer):
        prefix = f"encoder.layer.{index}"
        projections = (f"{prefix}.attention.self.{name}" for name in ("query", "key", "value"))
        assign_linear(layer.self_attention.linear[0], *projections)
        assign_linear(layer.self_attention.linear[1], f"{prefix}.attention.output.dense")
        assign_norm(layer.self_attention.layer_norm, f"{prefix}.attention.output")
        assign_linear(layer.ffn.linear_0, f"{prefix}.intermediate.dense")
        assign_linear(layer.ffn.linear_1, f"{prefix}.output.dense")
        assign_norm(layer.ffn.layer_norm, f"{prefix}.output")
