"""Answers a question with SmolLM2-135M-Instruct in bf16, Q8_0 and Q4_0. Every step of the model is a call of nkernels.

Needs huggingface_hub, ml_dtypes, safetensors and tokenizers, and downloads the model (270 MB) once.
"""

import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import ml_dtypes  # noqa: F401  (safetensors needs it to read bf16)
import nkernels as nk
import numpy as np
import tokenizers
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CHAT = "<|im_start|>user\n{}<|im_end|>\n<|im_start|>assistant\n"


def pack(storage: str, *matrices: NDArray[Any]) -> nk.Pack:
    """Matrices with the same input are stacked, so that one product serves them all."""
    weights = np.concatenate(matrices)
    if storage.islower():
        return nk.pack(weights, storage)
    return nk.pack(nk.quantize(weights, storage))


class Llama:
    """`storage` is an element type, "Q8_0" or "Q4_0". The embedding doubles as the output layer."""

    def __init__(self, storage: str, precision: str = "exact", threads: int = 1) -> None:
        self.config = json.loads(Path(hf_hub_download(MODEL, "config.json")).read_text(encoding="utf-8"))
        self.heads, self.kv_heads = self.config["num_attention_heads"], self.config["num_key_value_heads"]
        self.depth = self.config["hidden_size"] // self.heads
        self.settings: dict[str, Any] = {"precision": precision, "threads": threads}
        tensors: dict[str, Any] = load_file(hf_hub_download(MODEL, "model.safetensors"))
        self.embedding = pack(storage, tensors["model.embed_tokens.weight"])
        self.norm = tensors["model.norm.weight"]
        self.layers: list[dict[str, Any]] = []
        for index in range(self.config["num_hidden_layers"]):
            own = {name.split(".")[-2]: value for name, value in tensors.items() if f".layers.{index}." in name}
            own["qkv"] = pack(storage, own.pop("q_proj"), own.pop("k_proj"), own.pop("v_proj"))
            own["gate_up"] = pack(storage, own.pop("gate_proj"), own.pop("up_proj"))
            own["o_proj"], own["down_proj"] = pack(storage, own["o_proj"]), pack(storage, own["down_proj"])
            self.layers.append(own)

    def new_cache(self, pages: int) -> nk.PagedCache:
        return nk.PagedCache(pages, self.kv_heads, self.depth, layers=len(self.layers))

    def step(self, cache: nk.PagedCache, batch: dict[int, list[int]]) -> Any:
        """Feeds each sequence of the cache its next tokens, and returns the last hidden state of every token."""
        sequences, offsets = list(batch), np.cumsum([0, *map(len, batch.values())]).tolist()
        positions = [cache.length(each) + place for each in batch for place in range(len(batch[each]))]
        cos, sin = nk.rope_angles(positions, self.depth, self.config["rope_theta"])
        epsilon, inner = self.config["rms_norm_eps"], self.config["intermediate_size"]
        keys, values = self.heads * self.depth, (self.heads + self.kv_heads) * self.depth  # where they begin in qkv
        attending = {"query_offsets": offsets, "causal": True, "threads": self.settings["threads"]}
        x = nk.dequantize(self.embedding, [token for tokens in batch.values() for token in tokens])
        for index, layer in enumerate(self.layers):
            qkv = nk.matmul(nk.rms_norm(x, layer["input_layernorm"], epsilon), layer["qkv"], **self.settings)
            nk.rope(qkv[:, :values], cos, sin, heads=self.heads + self.kv_heads)
            cache.append(sequences, qkv[:, keys:values], qkv[:, values:], offsets, layer=index)
            attended = nk.attention(qkv[:, :keys], cache, sequences=sequences, layer=index, **attending)
            nk.matmul(attended, layer["o_proj"], out=x, accumulate=True, **self.settings)
            normed = nk.rms_norm(x, layer["post_attention_layernorm"], epsilon)
            gate_up = nk.matmul(normed, layer["gate_up"], **self.settings)
            hidden = nk.gated(gate_up[:, :inner], gate_up[:, inner:], "silu")
            nk.matmul(hidden, layer["down_proj"], out=x, accumulate=True, **self.settings)
        return nk.rms_norm(x, self.norm, epsilon)

    def logits(self, states: NDArray[np.float32]) -> Any:
        return nk.matmul(states, self.embedding, **self.settings)

    def generate(self, tokens: list[int], limit: int) -> Iterator[int]:
        """The most likely next token, again and again, up to the end of the answer."""
        cache = self.new_cache((len(tokens) + limit) // 16 + 1)
        sequence = cache.add()
        for _ in range(limit):
            tokens = [int(self.logits(self.step(cache, {sequence: tokens})[-1]).argmax())]
            yield tokens[0]
            if tokens[0] == self.config["eos_token_id"]:
                return


def load_tokenizer() -> "tokenizers.CompiledTokenizer":
    """tokenizers 1.0 compiles a tokenizer before use. Older releases, which transformers requires, do not."""
    tokenizer = tokenizers.Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else cast("tokenizers.CompiledTokenizer", tokenizer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question", nargs="?", default="Why is the sky blue?")
    parser.add_argument("--tokens", type=int, default=48, help="the most to generate")
    parser.add_argument("--threads", type=int, default=1, help="0 is every CPU")
    arguments = parser.parse_args()
    tokenizer = load_tokenizer()
    prompt = tokenizer.encode(CHAT.format(arguments.question)).ids
    for storage, precision in (("bf16", "exact"), ("Q8_0", "int8"), ("Q4_0", "int8")):
        model = Llama(storage, precision, arguments.threads)
        timed = [(token, time.perf_counter()) for token in model.generate(prompt, arguments.tokens)]
        # The first token comes from the prompt, so the rate counts those after it.
        rate = f", {(len(timed) - 1) / (timed[-1][1] - timed[0][1]):.1f} tokens/s" if len(timed) > 1 else ""
        print(f"{storage}, precision {precision}{rate}:\n{tokenizer.decode([token for token, _ in timed])}\n")


if __name__ == "__main__":
    main()
