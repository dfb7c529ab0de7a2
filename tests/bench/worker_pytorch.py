"""Runs PyTorch for nk-bench. Its jobs, which serving.py runs, are "tensors matmul" and scaled_dot_product_attention:

attention TYPE SEGMENTS QUERIES KEYS HEADS KV_HEADS DEPTH SCALE ROTATION

The queries, keys and values follow, each [tokens, heads x depth]. Each segment has one query, or is causal with as many
queries as keys. Calls go through ROTATION bytes of caches, or one. The result is laid out as the queries are, in f32.
"""

import itertools
from typing import Any

import torch
from serving import Call, Job, receive, receive_tensor, serve

NAME = f"PyTorch {torch.__version__} ({'MKL' if torch.backends.mkl.is_available() else 'no MKL'})"
TYPES = {"f32": torch.float32, "bf16": torch.bfloat16, "f16": torch.float16}


class Attention:
    def __init__(self, queries: Any, keys: Any, values: Any, scale: float, rotation_bytes: int) -> None:
        caches = [(keys, values)]
        while len(caches) * (keys.nbytes + values.nbytes) < rotation_bytes:
            caches.append((keys.clone(), values.clone()))
        self.caches = itertools.cycle(caches)
        self.shape = queries.shape
        self.causal = queries.shape[2] > 1
        # In decode a group's heads become the rows of one, so that PyTorch reads its keys once and not once for each.
        self.queries = queries if self.causal else queries.view(*keys.shape[:2], -1, keys.shape[3])
        self.scale = scale

    def run(self) -> None:
        self.output = torch.nn.functional.scaled_dot_product_attention(
            self.queries, *next(self.caches), is_causal=self.causal, scale=self.scale, enable_gqa=True
        )

    def result(self) -> bytes:
        return bytes(self.output.reshape(self.shape).transpose(1, 2).float().contiguous().numpy())


def product(descriptions: list[str]) -> Job:
    left, right = (torch.from_numpy(receive_tensor(description)) for description in descriptions)
    output = torch.empty_like(right)  # `left` is square
    return Call(NAME, lambda: torch.matmul(left, right, out=output))


def make_job(request: list[str]) -> Job:
    if request[:2] == ["tensors", "matmul"]:
        return product(request[3:])
    _, element, *sizes, scale, rotation_bytes = request
    segments, queries, keys, heads, kv_heads, depth = map(int, sizes)
    dtype = TYPES[element]

    def by_head(tokens: int, count: int) -> Any:
        """The next operand as [segment, head, token, depth], the layout that PyTorch is fastest on."""
        rows = torch.from_numpy(receive(segments * tokens, count * depth * dtype.itemsize))
        return rows.view(dtype).view(segments, tokens, count, depth).transpose(1, 2).contiguous()

    operands = by_head(queries, heads), by_head(keys, kv_heads), by_head(keys, kv_heads)
    return Attention(*operands, float(scale), int(rotation_bytes))


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    serve({"versions": NAME}, make_job)
