"""A layer's weights as the bytes of a pack, and the tensor that stands for them when a model reads them itself."""

import warnings
from typing import Any, NoReturn

import numpy as np
import torch
from torch import Tensor
from torch.utils._pytree import tree_map_only

from .. import _core
from .._encoded import quantize
from .._errors import PackError
from ._operators import define


def pack_weights(weight: Tensor, weights: str) -> Tensor:
    """The bytes of a sealed pack of `weight`, [out_features, in_features], in that format."""
    threads = torch.get_num_threads()
    if weights in ("bf16", "f32"):
        pack = _core.pack(weight, weights, threads=threads)
    else:
        pack = _core.pack(quantize(weight, weights, threads=threads), threads=threads)
    # PyTorch's own memory starts on a cache line, and can be resized and shared between processes.
    with torch.inference_mode(False):
        packed = torch.empty(pack.nbytes, dtype=torch.uint8, device="cpu")
    packed.numpy()[:] = np.frombuffer(pack.to_bytes(), np.uint8)
    return packed


def open_pack(packed: Tensor, verify: bool) -> _core.Pack:
    pack = _core.adopt(packed.contiguous().numpy(), False, verify, None)
    if not isinstance(pack, _core.Pack):
        raise PackError("the bytes are not a pack of weights")
    return pack


def _unpack_rows(packed: Tensor, rows: int, columns: int) -> Tensor:
    warnings.warn(
        f"the weights of a packed layer from {columns} features to {rows} are being unpacked, which is slow. "
        "If the model does that in every call, keep that layer out of optimize() with filter=",
        stacklevel=1,
    )
    return torch.from_numpy(open_pack(packed, verify=False).unpack("f32")).view(rows, columns)


_unpack = define(
    "unpack(Tensor packed, int rows, int columns) -> Tensor",
    _unpack_rows,
    lambda packed, rows, columns: packed.new_empty((rows, columns), dtype=torch.float32),
)


def unpack_weights(packed: Tensor, shape: tuple[int, int], dtype: torch.dtype, transposed: bool) -> Tensor:
    """shape is the pack's, [out_features, in_features]."""
    rows: Tensor = _unpack(packed, *shape).to(dtype)
    return rows.T.contiguous() if transposed else rows


def _refuse_change(*_arguments: object) -> NoReturn:
    raise RuntimeError("packed weights cannot be changed in place: assign a new tensor to the layer's weight")


class PackedWeight(Tensor):
    """Models often ask only for the dtype of a layer's weights, so these are unpacked when they are used."""

    source: tuple[Tensor, tuple[int, int], torch.dtype, bool]  # the arguments of unpack_weights

    @staticmethod
    def __new__(cls, packed: Tensor, shape: tuple[int, int], dtype: torch.dtype, transposed: bool) -> "PackedWeight":
        weight = Tensor._make_wrapper_subclass(cls, shape[::-1] if transposed else shape, dtype=dtype)
        weight.source = packed, shape, dtype, transposed
        return weight

    def unpacked(self) -> Tensor:
        return unpack_weights(*self.source)

    # A write to an unpacked copy would be lost without a word.
    __setitem__ = _refuse_change
    data: Any = property(lambda self: self, _refuse_change)

    @classmethod
    def __torch_dispatch__(cls, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:  # type: ignore[override]
        if func is torch.ops.aten.detach.default:
            return cls(*args[0].source)
        if func._schema.is_mutable and isinstance(args[0], cls):
            _refuse_change()
        args, kwargs = tree_map_only(cls, cls.unpacked, (args, kwargs or {}))
        return func(*args, **kwargs)
