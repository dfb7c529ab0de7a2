"""What optimize does for the models of transformers, besides packing their linear layers.

That library writes the same few layers anew for each model, with small differences. So a layer is not trusted for its
name: it is run on a probe or traced, and is replaced only if it does just what ours does.
"""

import contextlib
import inspect
import linecache
import operator
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

import torch
from torch import Tensor, fx, nn

from . import _operators
from ._attention import REAL_TYPES, is_ours
from ._linear import Linear
from ._norms import LayerNorm, ResidualOutput, RMSNorm

ATTENTION = "nkernels"

_ACTIVATIONS = {
    "gelu": nn.GELU(),
    "gelu_tanh": nn.GELU("tanh"),
    "silu": nn.SiLU(),
    "relu": nn.ReLU(),
}
_RESIDUAL_OUTPUT = {"dense": Linear, "dropout": nn.Dropout, "LayerNorm": LayerNorm}


def is_from_transformers(module: nn.Module) -> bool:
    return type(module).__module__.startswith("transformers.")


def is_conv1d(module: nn.Module) -> bool:
    return is_from_transformers(module) and type(module).__name__ == "Conv1D"


def output_layer_of(module: nn.Module) -> object:
    """The layer that gives a language model's logits, or None for any other module."""
    # Most modules lack the method, and some models raise in it.
    with contextlib.suppress(Exception):
        return module.get_output_embeddings()  # type: ignore[operator]
    return None


def _takes_only_tensors(module: nn.Module, count: int | None = None) -> bool:
    """Whether forward has only required parameters, so that one trace or probe shows all that it does."""
    parameters = inspect.signature(module.forward).parameters.values()
    are_plain = all(each.default is each.empty and each.kind is each.POSITIONAL_OR_KEYWORD for each in parameters)
    return are_plain and count in (None, len(parameters))


def as_rms_norm(module: nn.Module) -> RMSNorm | None:
    """Our form of an RMSNorm that transformers composes of six operations, or None for any other module."""
    weight, epsilon = getattr(module, "weight", None), getattr(module, "variance_epsilon", None)
    if not (is_from_transformers(module) and isinstance(epsilon, float) and _takes_only_tensors(module, 1)):
        return None
    if list(module.state_dict()) != ["weight"] or not isinstance(weight, nn.Parameter):
        return None
    if weight.dim() != 1 or not weight.is_cpu or weight.dtype not in REAL_TYPES:
        return None
    # The probe has weights of its own, a mean, and a row that is small enough for epsilon to count.
    ramp = torch.linspace(0.5, 2, len(weight), dtype=torch.float32, device="cpu")
    rows = torch.stack([ramp, -ramp * epsilon**0.5])[None]
    with torch.no_grad(), contextlib.suppress(Exception):
        theirs = torch.func.functional_call(module, {"weight": ramp.flip(0)}, (rows,))
        if torch.allclose(theirs, _operators.rms_norm(rows, ramp.flip(0), epsilon), rtol=1e-4):
            return RMSNorm(weight, epsilon)
    return None


def _activation_name(module: nn.Module) -> str | None:
    if (
        type(module).__module__ not in ("transformers.activations", "torch.nn.modules.activation")
        or module.state_dict()
    ):
        return None
    probe = torch.linspace(-40, 40, 321, dtype=torch.float32, device="cpu")
    with contextlib.suppress(Exception):
        theirs = module(probe.clone())
        return next(name for name, ours in _ACTIVATIONS.items() if torch.allclose(theirs, ours(probe), atol=1e-5))
    return None


class _ChildTracer(fx.Tracer):
    def is_leaf_module(self, m: nn.Module, module_qualified_name: str) -> bool:
        return True


def _trace(module: nn.Module) -> list[fx.Node]:
    """The steps of a module's forward, or none if one trace cannot show them all."""
    # A forward that depends on its data can fail in any way.
    with contextlib.suppress(Exception):
        if is_from_transformers(module) and _takes_only_tensors(module):
            return list(_ChildTracer().trace(module).nodes)
    return []


def as_residual_output(module: nn.Module) -> ResidualOutput | None:
    """Our form of a module that is just LayerNorm(dropout(dense(hidden_states)) + input_tensor), or None."""
    children = dict(module.named_children())
    if (
        {name: type(child) for name, child in children.items()} != _RESIDUAL_OUTPUT
        or module._parameters
        or module._buffers
    ):
        return None
    nodes = _trace(module)
    steps = [(node.target, [nodes.index(each) for each in node.all_input_nodes]) for node in nodes]
    wanted = [("hidden_states", []), ("input_tensor", []), ("dense", [0]), ("dropout", [2]), (operator.add, [3, 1])]
    if steps != [*wanted, ("LayerNorm", [4]), ("output", [5])] or nodes[-1].args != (nodes[-2],):
        return None
    return ResidualOutput(children["dense"], children["dropout"], children["LayerNorm"])  # type: ignore[arg-type]


def activations_to_fuse(parent: nn.Module) -> Iterator[tuple[str, str, str]]:
    """(layer, child, activation) for each Linear of `parent` whose result only ever goes into that activation."""
    children = dict(parent.named_children())
    activations = {name: found for name, child in children.items() if (found := _activation_name(child))}
    calls = [node for node in _trace(parent) if node.op == "call_module"] if activations else []
    names = {node: str(node.target) for node in calls}
    counts = Counter(names.values())
    for node, layer in names.items():
        if isinstance(children.get(layer), Linear) and len(node.users) == 1:
            child = names.get(next(iter(node.users)), "")
            if child in activations and counts[child] == counts[layer] == 1:
                yield layer, child, activations[child]


def _needs_sdpa(query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, others: dict[str, Any]) -> bool:
    """Whether a call needs gradients, broadcasting, or an option that only transformers' own function has."""
    is_trained = query.requires_grad or key.requires_grad or value.requires_grad
    mask_fits = mask is None or (mask.dim() == 4 and mask.shape[3] == key.shape[2])
    changes_scores = others.get("position_bias") is not None or others.get("softcap") is not None
    wants_weights = bool(others.get("output_attentions"))
    return is_trained or not mask_fits or query.shape[0] != key.shape[0] or changes_scores or wants_weights


def _attend(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    dropout: float = 0.0,
    scaling: float | None = None,
    is_causal: bool | None = None,
    **others: Any,
) -> Any:
    """Takes the place of transformers' own "sdpa", to which it leaves gradients and the rare cases."""
    if others.get("block_indices") is not None:
        raise ValueError('this model\'s attention is sparse, so it needs attn_implementation="sdpa"')
    if _needs_sdpa(query, key, value, attention_mask, others) or not is_ours(query, value, dropout):
        theirs = transformers.AttentionInterface()["sdpa"]
        return theirs(
            module, query, key, value, attention_mask, dropout=dropout, scaling=scaling, is_causal=is_causal, **others
        )
    # A single query is the last token, and sees all the keys. A mask includes the causal one.
    if attention_mask is not None or query.shape[2] == 1:
        is_causal = False
    elif is_causal is None:
        is_causal = getattr(module, "is_causal", True)
    return _operators.attention(query, key, value, attention_mask, bool(is_causal), scaling), None


def _treats_sdpa_apart(model: nn.Module) -> bool:
    """A few models build another mask, or none, for any attention whose name is not "sdpa"."""
    files = {inspect.getfile(type(each)) for each in model.modules() if is_from_transformers(each)}
    sources = (linecache.getlines(file) for file in files if Path(file).parents[1].name == "models")
    return any("_attn_implementation" in line and '"sdpa"' in line for lines in sources for line in lines)


def select_attention(model: nn.Module) -> bool:
    """Has a model of transformers use our attention instead of PyTorch's. Returns whether it now does."""
    config = getattr(model, "config", None)
    uses_sdpa = getattr(config, "_attn_implementation", None) == "sdpa"
    if not (uses_sdpa and getattr(model, "_supports_attention_backend", False)) or _treats_sdpa_apart(model):
        return False
    model.set_attn_implementation(ATTENTION)  # type: ignore[operator]
    return bool(config._attn_implementation == ATTENTION)  # type: ignore[union-attr]


def _refuse_to_save(*_arguments: object, **_options: object) -> NoReturn:
    raise RuntimeError(
        "from_pretrained could not read an optimized model's packed weights. "
        "Call save_pretrained before optimize(), or save the model's state_dict()"
    )


def guard_saving(model: nn.Module) -> None:
    """save_pretrained would write over a checkpoint with one from which from_pretrained gives random layers."""
    if hasattr(model, "save_pretrained") and any(isinstance(each, Linear) for each in model.modules()):
        vars(model)["save_pretrained"] = _refuse_to_save


# A model that is unpickled already names our attention, so it must be registered as soon as this package is imported.
with contextlib.suppress(ImportError):
    import transformers
    from transformers.masking_utils import sdpa_mask

    transformers.AttentionInterface.register(ATTENTION, _attend)
    transformers.AttentionMaskInterface.register(ATTENTION, sdpa_mask)
