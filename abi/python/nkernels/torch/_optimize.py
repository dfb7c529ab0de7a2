"""Walks a model, and replaces the layers that the library runs faster."""

import copy
import math
from collections import Counter
from collections.abc import Callable
from typing import Any

import torch
from torch import nn

from ._attention import REAL_TYPES
from ._linear import FORMATS, Linear, check_format
from ._norms import LayerNorm
from ._transformers import (
    activations_to_fuse,
    as_residual_output,
    as_rms_norm,
    guard_saving,
    is_conv1d,
    output_layer_of,
    select_attention,
)

Filter = Callable[[str, nn.Module], bool]

# A language model's output layer gets the next finer format, because nothing after it averages its errors out. In Q8_0
# that one layer raises GPT-2's perplexity by 3%, and all the others together by 0.02%.
_FINER = {"Q4_0": "Q8_0", "Q8_0": "bf16", "i8": "bf16"}
# A block's scale is an f16. Below the first of these it has fewer than 8 bits in Q8_0, and above the second it
# overflows in Q4_0.
_SMALLEST, _LARGEST = 1e-3, 5e5


def _has_hooks(module: nn.Module) -> bool:
    return bool(module._forward_hooks or module._forward_pre_hooks) or "forward" in vars(module)


def _obstacle(layer: nn.Module, weights: str) -> str | None:
    """Why a linear layer has to stay as it is."""
    if type(layer) is not nn.Linear and not is_conv1d(layer):
        return f"it is a {type(layer).__name__}, which may do more than nn.Linear does"
    weight = layer.weight
    if _has_hooks(layer) or layer._buffers or set(layer._parameters) - {"weight", "bias"}:
        return "it has hooks or tensors of its own"
    if type(weight) is not nn.Parameter or not weight.is_cpu or weight.dtype not in REAL_TYPES or weight.is_sparse:
        return "its weights are no plain float32, bfloat16 or float16 parameter on the CPU"
    depth = weight.shape[0 if is_conv1d(layer) else 1]
    if depth % FORMATS[weights] != 0:
        return f"its {depth} input features are not whole {weights} blocks of {FORMATS[weights]}"
    largest = float(torch.stack(torch.aminmax(weight.detach())).abs().max()) if weight.numel() else math.nan
    if not math.isfinite(largest):
        return "its weights are empty or not finite"
    if FORMATS[weights] > 1 and largest != 0 and not _SMALLEST <= largest <= _LARGEST:
        return f"its largest weight, {largest:.3g}, is out of the range of {weights}'s scales"
    return None


def _as_norm(module: nn.Module) -> nn.Module | None:
    if type(module) is nn.LayerNorm:
        is_plain = all(type(each) is nn.Parameter and each.is_cpu for each in module.parameters())
        return LayerNorm.like(module) if is_plain and len(module.normalized_shape) == 1 else None
    return as_rms_norm(module) or as_residual_output(module)


class _Optimizer:
    def __init__(self, model: nn.Module, weights: str, wants: Filter, report: Callable[[str], object]) -> None:
        self.weights, self.wants, self.report = weights, wants, report
        # These are keyed by id() and hold nothing of the old layers, so each one's weights are freed as soon as it is
        # replaced. Only objects that the model had at the start are looked up, so no id can stand for two of them.
        self.parents = Counter(id(child) for parent in model.modules() for child in parent._modules.values())
        self.replacements: dict[int, nn.Module] = {}
        self.by_weights: dict[tuple[int, bool, str], Linear] = {}
        self.outputs = {id(output_layer_of(module)) for module in model.modules()}

    def say(self, name: str, what: str) -> None:
        self.report(f"{name or 'the model'}: {what}")

    def visit(self, name: str, module: nn.Module) -> nn.Module:
        """Returns what takes the module's place. One that the model holds in several places is replaced once."""
        if id(module) not in self.replacements:
            self.replacements[id(module)] = module  # in case it holds itself
            replacement = self.replacement_for(name, module)
            replacement.training = module.training
            self.replacements[id(module)] = replacement
        return self.replacements[id(module)]

    def replacement_for(self, name: str, module: nn.Module) -> nn.Module:
        if isinstance(module, nn.Linear) or is_conv1d(module):
            weights = _FINER.get(self.weights, self.weights) if id(module) in self.outputs else self.weights
            obstacle = _obstacle(module, weights) if self.wants(name, module) else "the filter refused it"
            self.say(name, f"kept, because {obstacle}" if obstacle else f"packed as {weights}")
            return module if obstacle else self.packed(module, weights)
        if isinstance(module, Linear):
            self.say(name, f"kept, because it is already packed as {module.weights}")
        self.visit_children(name, module)
        if not _has_hooks(module) and (ours := _as_norm(module)) is not None and self.wants(name, module):
            self.say(name, f"runs on nkernels, as {type(ours).__name__}")
            return ours
        return module

    def packed(self, layer: Any, weights: str) -> Linear:
        """Layers that share their weights share their pack too."""
        key = id(layer.weight), is_conv1d(layer), weights
        if key not in self.by_weights:
            self.by_weights[key] = Linear(layer.weight, None, weights, transposed=key[1])
        shared = self.by_weights[key]
        twin = copy.deepcopy(shared, {id(shared.packed): shared.packed})
        twin.bias = layer.bias
        return twin

    def visit_children(self, name: str, parent: nn.Module) -> None:
        prefix = f"{name}." if name else ""
        own_layers = set()  # those that have just been packed, and that no other module calls
        for child_name in list(parent._modules):
            if (child := parent._modules[child_name]) is None:
                continue
            parent._modules[child_name] = self.visit(prefix + child_name, child)
            if parent._modules[child_name] is not child and self.parents[id(child)] == 1:
                own_layers.add(child_name)
        for layer, child_name, activation in activations_to_fuse(parent) if own_layers else ():
            child = getattr(parent, child_name)
            if layer in own_layers and not _has_hooks(child) and self.wants(prefix + child_name, child):
                getattr(parent, layer).activation = activation
                setattr(parent, child_name, nn.Identity())
                self.say(prefix + child_name, f"{activation} moved into {prefix}{layer}")
        _turn_off_fused_encoder(parent)


def _turn_off_fused_encoder(module: nn.Module) -> None:
    """PyTorch's encoder has a fused kernel that reads its layers' weights, and so would unpack them each time."""
    is_encoder = isinstance(module, nn.TransformerEncoderLayer | nn.TransformerEncoder)
    if is_encoder and any(isinstance(each, Linear) for each in module.modules()):
        setattr(
            module, "use_nested_tensor" if isinstance(module, nn.TransformerEncoder) else "activation_relu_or_gelu", 0
        )


def optimize(
    model: nn.Module,
    weights: str = "Q8_0",
    *,
    filter: Filter | None = None,
    attention: bool = True,
    report: Callable[[str], object] | None = None,
) -> nn.Module:
    """Makes a model faster for inference on the CPU, in place, and returns it. A lone layer gives a new module.

    Each nn.Linear, and each Conv1D of transformers, becomes a nkernels.torch.Linear, and its old weights are freed.
    Layer norms run on our kernels too. So do RMSNorm, attention and activations in the models of transformers.
    Whatever cannot be replaced stays as it is. The model then runs on torch.get_num_threads() threads.

    weights: "Q8_0" has 8 bits, with a scale for each 32 weights, and keeps nearly float32's accuracy. "i8" has a scale
        for each row, and is the fastest for batches. "Q4_0" has 4 bits. With these three, inputs are rounded to 8 bits
        in blocks too. "bf16" and "f32" are floats. A language model's output layer gets the next finer format.
    filter: is called with a module's name and the module, and returns whether it may be replaced. It is asked
        about each layer, whatever it says of the layer's parent.
    attention: False keeps the attention that a model of transformers has.
    report: is called with a line for each change, and for each linear layer that stays. Try report=print.
    """
    if not isinstance(model, nn.Module):
        raise TypeError(f"model must be a torch.nn.Module, not {type(model).__name__}")
    check_format(weights)
    optimizer = _Optimizer(model, weights, filter or (lambda _name, _module: True), report or (lambda _line: None))
    model = optimizer.visit("", model)
    for name, module in model.named_modules():
        guard_saving(module)
        if attention and select_attention(module):
            optimizer.say(name, "attention runs on nkernels")
    return model
