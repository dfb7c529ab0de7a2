"""Writes f16 GGUF models: SmolLM2-135M-Instruct, or random weights of other shapes under its tokenizer."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (with it, NumPy reads the bfloat16 weights)
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"

Tensors = Iterator[tuple[str, NDArray[Any]]]


@dataclass
class Shape:
    layers: int
    width: int
    hidden: int
    heads: int
    kv_heads: int
    experts: int = 0


SHAPES = {
    "smollm2": Shape(30, 576, 1536, 9, 3),
    # Llama 3.2 1B has 16 such layers. With 6, the smaller vocabulary takes the same share of the weights as its own.
    "llama-1b-layers": Shape(6, 2048, 8192, 32, 8),
    "small-moe": Shape(4, 512, 1024, 8, 4, experts=8),
}


def read_json(name: str) -> Any:
    return json.loads(Path(hf_hub_download(REPOSITORY, name)).read_text(encoding="utf-8"))


def trained_tensors(shape: Shape) -> Tensors:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, shape.layers)
    for name, tensor in load_file(hf_hub_download(REPOSITORY, "model.safetensors")).items():
        # llama.cpp rotates adjacent pairs of a head, where these weights pair its two halves.
        heads = shape.heads if "q_proj" in name else shape.kv_heads if "k_proj" in name else 0
        rows = tensor.reshape(heads, 2, -1, shape.width).swapaxes(1, 2).reshape(tensor.shape) if heads else tensor
        yield str(names.get_name(name, try_suffixes=(".weight",))), rows


def random_tensors(shape: Shape, vocabulary: int) -> Tensors:
    rng = np.random.default_rng(0)
    width, kv_width = shape.width, shape.width // shape.heads * shape.kv_heads
    experts, suffix = ((shape.experts,), "_exps") if shape.experts else ((), "")
    layer: dict[str, tuple[int, ...]] = {
        "attn_norm": (width,),
        "attn_q": (width, width),
        "attn_k": (kv_width, width),
        "attn_v": (kv_width, width),
        "attn_output": (width, width),
        "ffn_norm": (width,),
        f"ffn_gate{suffix}": (*experts, shape.hidden, width),
        f"ffn_up{suffix}": (*experts, shape.hidden, width),
        f"ffn_down{suffix}": (*experts, width, shape.hidden),
    }
    if shape.experts:
        layer["ffn_gate_inp"] = (shape.experts, width)
    sizes = {"token_embd": (vocabulary, width), "output_norm": (width,)}
    sizes |= {f"blk.{index}.{name}": size for index in range(shape.layers) for name, size in layer.items()}
    for name, size in sizes.items():
        yield (
            f"{name}.weight",
            np.ones(size) if len(size) == 1 else rng.standard_normal(size, np.float32) / size[-1] ** 0.5,
        )


def add_tokenizer(writer: gguf.GGUFWriter, config: Any) -> None:
    tokenizer = read_json("tokenizer.json")
    vocabulary, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read_json("tokenizer_config.json")["chat_template"])


def write_model(name: str, path: Path) -> None:
    shape, config = SHAPES[name], read_json("config.json")
    partial = path.with_suffix(".partial")
    writer = gguf.GGUFWriter(partial, "llama")
    writer.add_name(name)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    writer.add_block_count(shape.layers)
    writer.add_embedding_length(shape.width)
    writer.add_feed_forward_length(shape.hidden)
    writer.add_head_count(shape.heads)
    writer.add_head_count_kv(shape.kv_heads)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    if shape.experts:
        writer.add_expert_count(shape.experts)
        writer.add_expert_used_count(2)
    add_tokenizer(writer, config)
    for key, tensor in trained_tensors(shape) if name == "smollm2" else random_tensors(shape, config["vocab_size"]):
        writer.add_tensor(key, tensor.astype(np.float32 if tensor.ndim == 1 or "gate_inp" in key else np.float16))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.replace(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=SHAPES)
    parser.add_argument("path", type=Path)
    arguments = parser.parse_args()
    write_model(arguments.name, arguments.path)
