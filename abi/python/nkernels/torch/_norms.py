"""The norms that optimize puts into a model. They keep the parameters of the modules that they replace."""

from typing import Any

import torch
from torch import Tensor, nn

from . import _operators


class RMSNorm(nn.Module):
    """x / sqrt(mean of x^2 + epsilon) x weight along the last axis, in one pass and for inference."""

    def __init__(self, weight: nn.Parameter, epsilon: float) -> None:
        super().__init__()
        self.weight, self.variance_epsilon = weight, epsilon

    def forward(self, hidden_states: Tensor) -> Tensor:
        weight: Any = self._parameters["weight"]
        # The result has the wider of the two types, as in the modules that this one replaces.
        if hidden_states.dtype != weight.dtype:
            hidden_states = hidden_states.to(torch.promote_types(hidden_states.dtype, weight.dtype))
        return _operators.rms_norm(hidden_states, weight, self.variance_epsilon)

    def extra_repr(self) -> str:
        return f"{len(self.weight)}, epsilon={self.variance_epsilon}"


class LayerNorm(nn.LayerNorm):
    """nn.LayerNorm along the last axis, which can add a residual to its input in the same pass.

    Its constructor is that of nn.LayerNorm.
    """

    @classmethod
    def like(cls, original: nn.LayerNorm) -> "LayerNorm":
        """A norm that shares the parameters of the original."""
        norm = cls(list(original.normalized_shape), original.eps, original.elementwise_affine, device="meta")
        norm.weight, norm.bias = original.weight, original.bias
        return norm

    def forward(self, input: Tensor, residual: Tensor | None = None) -> Tensor:
        if residual is not None and (residual.shape != input.shape or residual.dtype != input.dtype):
            input, residual = input + residual, None
        # Ours has no gradient, and for 16-bit types it is not faster than PyTorch's on every CPU.
        is_ours = input.dtype == torch.float32 and input.is_cpu and not input.is_nested and not torch.is_grad_enabled()
        if is_ours and input.shape[-1:] == self.normalized_shape:
            return _operators.layer_norm(
                input, residual, self._parameters["weight"], self._parameters["bias"], self.eps
            )
        return super().forward(input if residual is None else input + residual)


class ResidualOutput(nn.Module):
    """The end of each half of a BERT layer: the layer norm of a linear layer's result plus the half's input."""

    def __init__(self, dense: nn.Module, dropout: nn.Module, norm: LayerNorm) -> None:
        super().__init__()
        self.dense, self.LayerNorm, self.dropout = dense, norm, dropout

    def forward(self, hidden_states: Tensor, input_tensor: Tensor) -> Any:
        result = self.dense(hidden_states)
        return self.LayerNorm(self.dropout(result) if self.training else result, input_tensor)
