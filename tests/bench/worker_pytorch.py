"""Runs PyTorch for nk-bench. Its jobs, which serving.py runs, are "tensors matmul" and these two:

layer OPERATION TYPE,ROWS,COLUMNS...
attention TYPE SEGMENTS QUERIES KEYS HEADS KV_HEADS DEPTH SCALE ROTATION

A layer's operands follow in that order, and its result is f32.

For attention the queries, keys and values follow, each [tokens, heads x depth]. Each segment has one query, or is
causal with as many queries as keys. Calls go through ROTATION bytes of caches, or one. The result is laid out as the
queries are, in f32.
"""

import itertools
from collections.abc import Callable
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


def layer_norm(x: Any, weight: Any, bias: Any) -> Any:
    return torch.nn.functional.layer_norm(x, weight.shape, weight, bias)


def clamped_swiglu(both: Any) -> Any:
    gate = both[:, ::2].clamp(max=7)
    return gate * torch.sigmoid(1.702 * gate) * (both[:, 1::2].clamp(-7, 7) + 1)


def route_sigmoid(logits: Any, bias: Any) -> Any:
    """The weights of 8 experts from the best 4 of 8 groups, as in DeepSeek-V3."""
    scores = logits.sigmoid()
    merits = (scores + bias).view(len(logits), 8, -1)
    dropped = merits.topk(2).values.sum(-1).topk(4, largest=False, sorted=False).indices
    merits.scatter_(1, dropped[..., None].expand(-1, -1, merits.shape[2]), -torch.inf)
    weights = scores.gather(1, merits.flatten(1).topk(8).indices)
    return weights * (2.5 / weights.sum(-1, keepdim=True))


LAYERS: dict[str, Callable[..., Any]] = {
    "layer_norm": layer_norm,
    "residual_layer_norm": lambda x, weight, bias, residual: layer_norm(x + residual, weight, bias),
    "softmax": lambda x: torch.softmax(x, -1),
    "clamped_swiglu": clamped_swiglu,
    "route_sigmoid": route_sigmoid,
}


class Layer:
    def __init__(self, operation: str, descriptions: list[str]) -> None:
        self.function = LAYERS[operation]
        self.operands = []
        for element, rows, columns in (description.split(",") for description in descriptions):
            dtype = TYPES[element]
            self.operands.append(torch.from_numpy(receive(int(rows), int(columns) * dtype.itemsize)).view(dtype))
        self.operands[1:3] = (row[0] for row in self.operands[1:3])  # weights and biases have one axis

    def run(self) -> None:
        self.output = None  # so that the allocator can use the same memory again
        self.output = self.function(*self.operands)

    def result(self) -> bytes:
        assert self.output is not None
        return bytes(self.output.float().numpy())


def product(descriptions: list[str]) -> Job:
    left, right = (torch.from_numpy(receive_tensor(description)) for description in descriptions)
    output = torch.empty_like(right)  # `left` is square
    return Call(NAME, lambda: torch.matmul(left, right, out=output))


def make_job(request: list[str]) -> Job:
    if request[:2] == ["tensors", "matmul"]:
        return product(request[3:])
    if request[0] == "layer":
        return Layer(request[1], request[2:])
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
