"""PyTorch's scaled_dot_product_attention on our kernels."""

import torch
from torch import Tensor

from . import _operators

REAL_TYPES = (torch.float32, torch.bfloat16, torch.float16)
# generate `_{upper} = {value}` for NK_(MAX_HEAD_DEPTH)
_MAX_HEAD_DEPTH = 1024
# end of generated lines


def is_ours(query: Tensor, value: Tensor, dropout: float) -> bool:
    """Whether the library has this kind of attention."""
    return (
        dropout == 0
        and query.dtype in REAL_TYPES
        and query.is_cpu
        and not query.is_nested
        and max(query.shape[-1], value.shape[-1]) <= _MAX_HEAD_DEPTH
    )


def _with_four_axes(tensor: Tensor, batch: torch.Size, heads: int | None = None) -> Tensor:
    """Broadcasts the axes before the heads to `batch`, and joins them. With at most one of those, nothing is copied."""
    last = (1, 1, 1, *tensor.shape)[-3:]
    whole = tensor.expand(*batch, last[0] if heads is None else heads, *last[1:])
    return whole.flatten(0, -4) if batch else whole[None]


def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """torch.nn.functional.scaled_dot_product_attention, for inference. It reads its tensors in place.

    As in PyTorch, is_causal aligns the queries to the first keys, and a query that sees no key gives zeros. Scores and
    sums are float32. Calls with dropout, in float64, off the CPU or with heads deeper than 1024 go to PyTorch.
    """
    tensors = query, key, value
    types_differ = not query.dtype == key.dtype == value.dtype
    is_cast = types_differ and torch.is_autocast_enabled("cpu")
    if min(each.dim() for each in tensors) < 2 or is_cast or not is_ours(query, value, dropout_p):
        return torch.nn.functional.scaled_dot_product_attention(
            query, key, value, attn_mask, dropout_p, is_causal, scale=scale, enable_gqa=enable_gqa
        )
    if types_differ:
        raise RuntimeError(
            f"query, key and value must have one dtype, not {query.dtype}, {key.dtype} and {value.dtype}"
        )
    if attn_mask is not None and attn_mask.dtype not in (torch.bool, *REAL_TYPES):
        raise RuntimeError(f"attn_mask must be bool, float32, bfloat16 or float16, not {attn_mask.dtype}")
    rank = max(each.dim() for each in tensors)
    heads, key_heads, value_heads = (each.shape[-3] if each.dim() > 2 else 1 for each in tensors)
    kv_heads = key_heads if value_heads == 1 else value_heads
    heads = kv_heads if heads == 1 else heads
    if kv_heads not in (1, heads) and not enable_gqa:
        raise RuntimeError(f"query has {heads} heads and key {kv_heads}, which needs enable_gqa=True")

    batch = query.shape[:-3]
    leading = (*batch, heads), (*batch, kv_heads), (*batch, kv_heads)
    if rank != 4 or any(each.shape[:-2] != wanted for each, wanted in zip(tensors, leading, strict=True)):
        batch = torch.broadcast_shapes(*(each.shape[:-3] for each in tensors))
        query = _with_four_axes(query, batch, heads)
        key, value = _with_four_axes(key, batch, kv_heads), _with_four_axes(value, batch, kv_heads)
    if attn_mask is not None:
        attn_mask = _with_four_axes(attn_mask.expand(*attn_mask.shape[:-1], key.shape[2]), batch)
    result = _operators.attention(query, key, value, attn_mask, is_causal, scale).transpose(1, 2)
    return result if rank == 4 else result.reshape((*batch, *result.shape[1:])[-rank:])
