"""The custom operators nkernels::linear, nkernels::normalize and nkernels::attention.

PyTorch's dispatcher takes longer to reach a kernel that is registered from Python than a small layer takes to run. So
each operator also has a function here that calls the kernel directly, unless something needs to see the operator:
autograd, a compiler, a tracer, a transform or a subclass of Tensor.
"""

import ctypes
from collections.abc import Callable
from typing import Any, NoReturn

import torch
from torch import Tensor, is_grad_enabled
from torch._C import _are_functorch_transforms_active, _get_tracing_state, _len_torch_dispatch_stack
from torch.autograd import forward_ad
from torch.compiler import is_compiling

from .. import _core

# Looking a name up in PyTorch's extension also searches the libraries that it was linked with.
_parallel = getattr(ctypes.CDLL(torch._C.__file__), "GOMP_parallel", None)
_core.connect_to_torch(torch, ctypes.cast(_parallel, ctypes.c_void_p).value or 0)  # type: ignore[arg-type]

Function = Callable[..., Tensor]

_library = torch.library.Library("nkernels", "DEF")


def define(schema: str, kernel: Function, shape_function: Function) -> Any:
    name = _library.define(schema)
    _library.impl(name, kernel, "CPU")
    torch.library.register_fake(f"nkernels::{name}", shape_function, lib=_library)
    return getattr(torch.ops.nkernels, name).default


def _refuse_gradient(*_arguments: object) -> NoReturn:
    raise RuntimeError(
        "nkernels.torch is for inference, so its layers and its attention have no gradients. To train a model's last "
        "layers, keep them out of optimize() with filter=, and call requires_grad_(False) on all before them"
    )


# A compiler traces the backward pass even if it is never run. As an operator, the refusal waits until it is.
_no_gradient = define(
    "no_gradient(Tensor gradient, SymInt[] shape) -> Tensor",
    _refuse_gradient,
    lambda gradient, shape: gradient.new_empty(shape),
)


def _define_for_inference(schema: str, kernel: Function, shape_function: Function) -> Any:
    def remember(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        ctx.shapes = [each.shape if isinstance(each, Tensor) and each.requires_grad else None for each in inputs]

    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        return tuple(None if shape is None else _no_gradient(gradient, shape) for shape in ctx.shapes)

    operator = define(schema, kernel, shape_function)
    torch.library.register_autograd(operator, backward, setup_context=remember, lib=_library)
    return operator


_linear = _define_for_inference(
    "linear(Tensor x, Tensor packed, Tensor? bias, int features, str? activation) -> Tensor",
    _core.torch_linear,
    lambda x, _packed, _bias, features, _activation: x.new_empty((*x.shape[:-1], features)),
)
_normalize = _define_for_inference(
    "normalize(Tensor x, Tensor? residual, Tensor? weight, Tensor? bias, float epsilon, bool subtracts_mean) -> Tensor",
    _core.torch_normalize,
    lambda x, *_: x.new_empty(x.shape),
)
_attention = _define_for_inference(
    "attention(Tensor query, Tensor key, Tensor value, Tensor? mask, bool is_causal, float? scale) -> Tensor",
    _core.torch_attention,
    lambda query, _key, value, *_: query.new_empty((query.shape[0], query.shape[2], query.shape[1], value.shape[3])),
)


def _is_watched(x: Tensor, other: Tensor | None) -> bool:
    """Whether a call on an input and one more tensor must go through the dispatcher."""
    if is_compiling():
        return True
    # Forward-mode autograd would take an operator that has no rule for a constant.
    if forward_ad._current_level >= 0:
        _refuse_gradient()
    return bool(
        type(x) is not Tensor
        or (is_grad_enabled() and (x.requires_grad or (other is not None and other.requires_grad)))
        or _len_torch_dispatch_stack()
        or _get_tracing_state()
        or _are_functorch_transforms_active()
        or x.is_neg()
    )


def linear(x: Tensor, packed: Tensor, bias: Tensor | None, features: int, activation: str | None) -> Tensor:
    """activation(x @ w.T + bias), where `packed` holds the bytes of a Pack of w, which has `features` rows."""
    call: Function = _linear if _is_watched(x, bias) else _core.torch_linear
    return call(x, packed, bias, features, activation)


def rms_norm(x: Tensor, weight: Tensor, epsilon: float) -> Tensor:
    call: Function = _normalize if _is_watched(x, weight) else _core.torch_normalize
    return call(x, None, weight, None, epsilon, False)


def layer_norm(
    x: Tensor, residual: Tensor | None, weight: Tensor | None, bias: Tensor | None, epsilon: float
) -> Tensor:
    """Of x + residual, which have one shape."""
    is_watched = _is_watched(x, weight) or (residual is not None and _is_watched(residual, bias))
    call: Function = _normalize if is_watched else _core.torch_normalize
    return call(x, residual, weight, bias, epsilon, True)


def attention(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, is_causal: bool, scale: float | None
) -> Tensor:
    """The inputs are [batch, heads, tokens, depth], and the result is [batch, tokens, heads, depth]."""
    call: Function = _attention if _is_watched(query, mask) or _is_watched(key, value) else _core.torch_attention
    return call(query, key, value, mask, is_causal, scale)
