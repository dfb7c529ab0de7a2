"""nn.Linear with packed weights."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_map_only

from .. import _core
from .._encoded import quantize
from .._errors import PackError
from . import _operators

# For each format of weights, the number of which a layer's input features must be a multiple.
FORMATS = {"Q8_0": 32, "Q4_0": 32, "i8": 1, "bf16": 1, "f32": 1}


def check_format(weights: str) -> None:
    if weights not in FORMATS:
        raise ValueError(f"weights must be one of {', '.join(FORMATS)}, not {weights!r}")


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


def _open(packed: Tensor, verify: bool) -> _core.Pack:
    pack = _core.adopt(packed.contiguous().numpy(), False, verify, None)
    if not isinstance(pack, _core.Pack):
        raise PackError("the bytes are not a pack of weights")
    return pack


class _Weight(Tensor):
    """Stands for a layer's weights. Models often ask only for their dtype, so they are unpacked when they are used."""

    layer: "Linear"

    @staticmethod
    def __new__(cls, layer: "Linear") -> "_Weight":
        shape = (layer.out_features, layer.in_features)
        weight = Tensor._make_wrapper_subclass(
            cls, shape[::-1] if layer.transposed else shape, dtype=layer._typed.dtype
        )
        weight.layer = layer
        return weight

    def unpacked(self) -> Tensor:
        rows = torch.from_numpy(_open(self.layer.packed, verify=False).unpack("f32")).to(self.dtype)
        return rows.T.contiguous() if self.layer.transposed else rows

    @classmethod
    def __torch_dispatch__(cls, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:  # type: ignore[override]
        if func._schema.is_mutable and isinstance(args[0], cls):
            raise RuntimeError("packed weights cannot be changed in place: assign a new tensor to the layer's weight")
        args, kwargs = tree_map_only(cls, cls.unpacked, (args, kwargs or {}))
        return func(*args, **kwargs)


class Linear(nn.Module):
    """nn.Linear for inference, whose weights are packed in the uint8 buffer `packed`.

    weight is [out_features, in_features], or the reverse if it is transposed, as in transformers' Conv1D. weights is a
    format as for optimize. activation is applied to the result, and is any that nkernels.activate takes.
    """

    packed: Tensor
    bias: nn.Parameter | None
    _typed: Tensor

    def __init__(
        self,
        weight: Tensor,
        bias: Tensor | None = None,
        weights: str = "Q8_0",
        *,
        transposed: bool = False,
        activation: str | None = None,
    ) -> None:
        super().__init__()
        check_format(weights)
        self.out_features, self.in_features = weight.shape[::-1] if transposed else weight.shape
        self.weights, self.transposed, self.activation = weights, transposed, activation
        self.register_buffer("packed", self._packed_form(weight))
        # An empty tensor follows the model's .to(dtype), which the bytes do not.
        self.register_buffer("_typed", weight.new_empty(0), persistent=False)
        self.register_parameter("bias", bias if isinstance(bias, nn.Parameter | None) else nn.Parameter(bias, False))

    def _packed_form(self, weight: Tensor) -> Tensor:
        rows = weight.T if self.transposed else weight
        if rows.shape != (self.out_features, self.in_features):
            raise ValueError(
                f"weight must be for {self.in_features} features to {self.out_features}, not {weight.shape}"
            )
        return pack_weights(rows, self.weights)

    def forward(self, input: Tensor) -> Tensor:
        # Reading these two as attributes would take as long as the arithmetic of a small layer.
        packed, bias = self._buffers["packed"], self._parameters["bias"]
        return _operators.linear(input, packed, bias, self.out_features, self.activation)  # type: ignore[arg-type]

    @property
    def weight(self) -> Tensor:
        """The values of the packed weights, for code that reads a layer's weights itself. Assigning packs new ones."""
        return _Weight(self)

    def __setattr__(self, name: str, value: Any) -> None:
        """transformers ties a model's weights by assigning one layer's to another."""
        if name == "weight":
            name, value = "packed", self._packed_form(value.unpacked() if isinstance(value, _Weight) else value)
        super().__setattr__(name, value)

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *arguments: Any) -> None:
        """Takes the original layer's state too. Packed bytes are checked before they replace the layer's own."""
        if f"{prefix}weight" in state_dict:
            state_dict[f"{prefix}packed"] = self._packed_form(state_dict.pop(f"{prefix}weight"))
        elif f"{prefix}packed" in state_dict:
            saved, own = _open(state_dict[f"{prefix}packed"], verify=True), _open(self.packed, verify=False)
            if (saved.shape, saved.dtype, saved.format) != (own.shape, own.dtype, own.format):
                raise RuntimeError(f"{prefix}packed is {saved}, but the layer was optimized as {own}")
        super()._load_from_state_dict(state_dict, prefix, *arguments)

    def extra_repr(self) -> str:
        activation = f", activation={self.activation!r}" if self.activation else ""
        features = f"in_features={self.in_features}, out_features={self.out_features}"
        return f"{features}, bias={self.bias is not None}, weights={self.weights!r}{activation}"
