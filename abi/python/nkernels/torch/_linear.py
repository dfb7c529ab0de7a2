"""nn.Linear with packed weights."""

from typing import Any

import torch
from torch import Tensor, nn

from . import _operators
from ._weight import PackedWeight, open_pack, pack_weights, unpack_weights

# For each format of weights, the number of which a layer's input features must be a multiple.
FORMATS = {"Q8_0": 32, "Q4_0": 32, "i8": 1, "bf16": 1, "f32": 1}


def check_format(weights: str) -> None:
    if weights not in FORMATS:
        raise ValueError(f"weights must be one of {', '.join(FORMATS)}, not {weights!r}")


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
        source = self.packed, (self.out_features, self.in_features), self._typed.dtype, self.transposed
        # A compiler drops the unpacking itself if the values are not used.
        return unpack_weights(*source) if torch.compiler.is_compiling() else PackedWeight(*source)

    def __setattr__(self, name: str, value: Any) -> None:
        """transformers ties a model's weights by assigning one layer's to another."""
        if name == "weight":
            name, value = "packed", self._packed_form(value.unpacked() if isinstance(value, PackedWeight) else value)
        super().__setattr__(name, value)

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *arguments: Any) -> None:
        """Takes the original layer's state too. Packed bytes are checked before they replace the layer's own."""
        if f"{prefix}weight" in state_dict:
            state_dict[f"{prefix}packed"] = self._packed_form(state_dict.pop(f"{prefix}weight"))
        elif f"{prefix}packed" in state_dict:
            saved, own = open_pack(state_dict[f"{prefix}packed"], verify=True), open_pack(self.packed, verify=False)
            if (saved.shape, saved.dtype, saved.format) != (own.shape, own.dtype, own.format):
                raise RuntimeError(f"{prefix}packed is {saved}, but the layer was optimized as {own}")
        super()._load_from_state_dict(state_dict, prefix, *arguments)

    def extra_repr(self) -> str:
        activation = f", activation={self.activation!r}" if self.activation else ""
        features = f"in_features={self.in_features}, out_features={self.out_features}"
        return f"{features}, bias={self.bias is not None}, weights={self.weights!r}{activation}"
