"""DLPack tensors as arrays, and the rules for writing to memory that another library owns.

DLPack before 1.0 has no read-only flag, and JAX exports its immutable arrays that way. So a target is also asked
through every other protocol that can tell. PyTorch's tensors are always writable, but autograd must hear of the write.
"""

import contextlib
import functools
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from numpy.typing import NDArray

from . import _core

# The elements as unsigned integers, and DLPack's type code, bits and lanes.
View = tuple[NDArray[Any], int, int, int]

# The flags of a DLManagedTensorVersioned.
_READ_ONLY, _IS_COPIED = 1, 2

# How each protocol says that its memory is read-only. A tensor that lacks the protocol raises.
_READ_ONLY_SIGNS: tuple[Callable[[Any], object], ...] = (
    lambda tensor: memoryview(tensor).readonly,
    lambda tensor: not tensor.flags.writeable,
    lambda tensor: tensor.__array_interface__["data"][1] is True,
    lambda tensor: not tensor.__array__().flags.writeable,
)


def _is_from_pytorch(tensor: Any) -> bool:
    """Whoever has one of its tensors has imported PyTorch, so we never have to."""
    return isinstance(tensor, getattr(sys.modules.get("torch"), "Tensor", ()))


def _detached(tensor: Any) -> Any:
    """PyTorch does not export a tensor that requires grad."""
    return tensor.detach() if getattr(tensor, "requires_grad", False) else tensor


def _is_negated(tensor: Any) -> bool:
    """PyTorch negates some views lazily, and DLPack would hand over the values from before."""
    return hasattr(tensor, "is_neg") and bool(tensor.is_neg())


def _unusable(tensor: Any, name: str, qualities: str) -> TypeError:
    return TypeError(f"{name} must be a {qualities} tensor in main memory, which this {type(tensor).__name__} is not")


def view_to_read(tensor: Any, name: str) -> View:
    """A read-only view of a tensor."""
    source = _detached(tensor)
    view = _core.view_tensor(source.resolve_neg() if _is_negated(source) else source, None)
    if view is None:
        raise _unusable(tensor, name, "dense")
    return view


def _export(tensor: Any) -> object:
    """A capsule of the tensor's own memory. An older producer raises TypeError for a keyword that it does not know."""
    for keywords in ({"max_version": (1, 0), "copy": False}, {"max_version": (1, 0)}):
        with contextlib.suppress(TypeError):
            return tensor.__dlpack__(**keywords)
    return tensor.__dlpack__()


def _shows_read_only(tensor: Any) -> bool:
    for sign in _READ_ONLY_SIGNS:
        with contextlib.suppress(Exception):
            if sign(tensor):
                return True
    return False


def _exports_copies(tensor: Any, exported: NDArray[Any]) -> bool:
    """Without the flag, a copy shows in that a second export lies elsewhere while the first is still held."""
    with contextlib.suppress(Exception):  # a producer may export only once
        again = _core.view_tensor(tensor, _export(tensor))
        return again is not None and exported.size != 0 and again[0].ctypes.data != exported.ctypes.data
    return False


def view_to_write(tensor: Any, name: str) -> View:
    """A writable view of the tensor's own memory. Call announce_write before changing it."""
    source = _detached(tensor)
    if _is_negated(source):
        raise ValueError(f"{name} must be a plain tensor, not a negated view")
    try:
        capsule = _export(source)
    except Exception as error:
        raise _unusable(tensor, name, "dense, writable") from error
    flags = _core.capsule_flags(capsule)
    view = _core.view_tensor(source, capsule)
    if view is None:
        raise _unusable(tensor, name, "dense, writable")
    needs_asking = not _is_from_pytorch(tensor)
    if flags & _READ_ONLY or (needs_asking and _shows_read_only(source)):
        raise TypeError(f"{name} must be writable, but this {type(tensor).__name__} is read-only: pass a NumPy copy")
    if flags & _IS_COPIED or (needs_asking and _exports_copies(source, view[0])):
        raise TypeError(f"{name} must be writable, but this {type(tensor).__name__} exports only a copy of its memory")
    return view


@functools.cache
def _overwriting_step() -> Any:
    """An in-place step for autograd's graph that has no derivative, so a gradient cannot silently skip the write."""

    def forward(context: Any, tensor: Any) -> Any:
        context.mark_dirty(tensor)
        return tensor

    def backward(_context: Any, _gradient: Any) -> NoReturn:
        raise RuntimeError("nkernels wrote to this tensor in an in-place operation, which has no derivative")

    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    return type("NkernelsWrite", (sys.modules["torch"].autograd.Function,), methods)


def announce_write(tensor: Any, name: str) -> None:
    """For a PyTorch tensor, makes the checks and keeps the books of PyTorch's own in-place operations."""
    if not _is_from_pytorch(tensor):
        return
    torch = sys.modules["torch"]
    if tensor.is_inference() and not torch.is_inference_mode_enabled():
        raise RuntimeError(f"{name} is an inference tensor, which can be written only under torch.inference_mode()")
    if not (tensor.requires_grad and torch.is_grad_enabled()):
        torch.autograd.graph.increment_version(tensor)
    elif tensor.is_leaf or (tensor._base is not None and tensor._base.is_leaf):
        raise RuntimeError(
            f"{name} is a leaf tensor that requires grad, or a view of one, "
            "so an in-place operation can write to it only under torch.no_grad()"
        )
    else:
        _overwriting_step().apply(tensor)
