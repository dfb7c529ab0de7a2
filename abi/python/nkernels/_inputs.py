"""Turns the arguments that the extension cannot use as they are into plain arrays, or says what is wrong with them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._codes import PER_BYTE, Codes, refuse_mask
from ._errors import RangeError
from ._tensors import announce_write, view_to_read, view_to_write
from ._types import NAMES, RESULT_ONLY, extension_dtype

# An array, the name of the type that its bytes hold, and the elements in a row.
Description = tuple[NDArray[Any], str, int]

# By DLPack's type code: the kinds that NumPy has, and with their bits those that it lacks.
_TENSOR_KINDS = {0: "i", 1: "u", 2: "f", 6: "b"}
_TENSOR_TYPES = {(4, 16): "bf16", (10, 8): "e4m3", (12, 8): "e5m2"}

_INTEGER_RANGES = {"i8": (-128, 127), "u8": (0, 255), "i4": (-8, 7), "u4": (0, 15), "u1": (0, 1)}
_RESULT_TYPES = ("f64", "f32", "i32", "u32")

# dtype.name takes microseconds to work out.
_names_by_class: dict[type, str] = {}


class TensorBits:
    """A tensor of a type that NumPy lacks, as an array of unsigned integers that can be reshaped."""

    # A dataclass's __init__ would be in no file of ours, so torch.compile would try to trace it.
    def __init__(self, array: NDArray[Any], dtype: str) -> None:
        self.array, self.dtype = array, dtype


def _name_of(array: NDArray[Any]) -> str:
    scalar = array.dtype.type
    if scalar not in _names_by_class:
        _names_by_class[scalar] = NAMES.get(array.dtype.name, "")
    return _names_by_class[scalar]


def _view_tensor(tensor: Any, name: str, writable: bool) -> tuple[NDArray[Any], str]:
    array, code, bits, lanes = view_to_write(tensor, name) if writable else view_to_read(tensor, name)
    if writable:
        announce_write(tensor, name)
    if lanes == 1 and (code, bits) in _TENSOR_TYPES:
        return array, _TENSOR_TYPES[code, bits]
    if lanes == 1 and code in _TENSOR_KINDS and bits in (8, 16, 32, 64):
        array = array.view(f"{_TENSOR_KINDS[code]}{bits // 8}")
        return array, _name_of(array)
    raise TypeError(f"{name} must hold real numbers of a supported type, not {getattr(tensor, 'dtype', code)}")


def read_array(given: Any, name: str) -> tuple[NDArray[Any], str]:
    """An array in this machine's byte order, and our name for its type or ""."""
    if isinstance(given, TensorBits):
        return given.array, given.dtype
    refuse_mask(given, name)
    if hasattr(given, "__dlpack__") and not isinstance(given, np.ndarray):
        array, dtype = _view_tensor(given, name, writable=False)
    else:
        try:
            array = np.asarray(given)
        except ValueError as error:
            raise ValueError(f"{name} must have rows of one length: {error}") from error
        if array.ndim == 2 and isinstance(given, list | tuple):
            for row in given:
                refuse_mask(row, f"a row of {name}")
        dtype = _name_of(array)
    if not dtype and array.dtype.kind not in "iu":
        came = f"{type(given).__name__} of {array.dtype}" if array.ndim else type(given).__name__
        raise TypeError(f"{name} must be an array of real numbers of a supported type, not {came}")
    return (array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))), dtype


def _read(given: Any, name: str) -> tuple[NDArray[Any], str]:
    array, dtype = read_array(given, name)
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} must have 1 or 2 axes, not the shape {array.shape}")
    return array, dtype


def typed(array: NDArray[Any], dtype: str) -> NDArray[Any] | TensorBits:
    """What the extension reads as `dtype`, for an array that came from read_array or describe_output."""
    return TensorBits(array, dtype) if array.dtype.kind == "u" and dtype in _TENSOR_TYPES.values() else array


def with_dtype(array: NDArray[Any], dtype: str) -> NDArray[Any]:
    """What NumPy reads as `dtype`, for an array that came from read_array."""
    return array.view(extension_dtype(dtype)) if isinstance(typed(array, dtype), TensorBits) else array


def _types_against(partner: str, left: Any) -> tuple[str, ...]:
    """The integer types that give exact products with the other side, the best first."""
    if left is not None:
        partner = left.dtype if isinstance(left, Codes | _core.Pack) else _read(left, "the left side")[1]
    if partner not in _INTEGER_RANGES:
        return ()
    # No kernel has bits or nibbles on the left of bytes.
    return (partner,) if left is not None and partner in PER_BYTE else (partner, "i8")


def _type_integers(array: NDArray[Any], choices: tuple[str, ...]) -> tuple[NDArray[Any], str]:
    """Wide integers take the first of the choices that holds them, or else f64."""
    if choices:
        least, most = int(array.min(initial=0)), int(array.max(initial=0))
        for dtype in choices:
            if _INTEGER_RANGES[dtype][0] <= least and most <= _INTEGER_RANGES[dtype][1]:
                return array.astype(np.uint8 if dtype[0] == "u" else np.int8), dtype
    return array.astype(np.float64), "f64"


def read_bytes(given: Any, name: str) -> NDArray[Any]:
    """An array of i8 or u8, of any shape. Wide integers take the first of those that holds them."""
    array, dtype = read_array(given, name)
    if not dtype or dtype in RESULT_ONLY:
        array, dtype = _type_integers(array, ("i8", "u8"))
        if dtype == "f64":
            raise TypeError(f"{name} must hold i8 or u8, but has values from {array.min():.0f} to {array.max():.0f}")
    if dtype not in ("i8", "u8"):
        raise TypeError(f"{name} must hold i8 or u8, not {dtype}")
    return array


def _share_bytes(array: NDArray[Any], dtype: str) -> NDArray[np.uint8]:
    """Packs bits or nibbles that have a byte each."""
    if dtype == "u1":
        return np.packbits(array, axis=-1, bitorder="little")
    nibbles = array.view(np.uint8) & np.uint8(15)
    raw = nibbles[..., ::2].copy()
    raw[..., : array.shape[-1] // 2] |= nibbles[..., 1::2] << np.uint8(4)
    return raw


def describe_input(given: Any, name: str, partner: str, left: Any = None) -> Description:
    """Rows to read. `partner` is the type of those that they will be multiplied with, or "".

    The right side of a product gives the `left` rows themselves instead.
    """
    if isinstance(given, Codes):
        return given.raw, given.dtype, given.depth
    array, dtype = _read(given, name)
    if not dtype or dtype in RESULT_ONLY:
        array, dtype = _type_integers(array, _types_against(partner, left))
    return (_share_bytes(array, dtype) if dtype in PER_BYTE else array), dtype, array.shape[-1]


def describe_output(out: Any, name: str) -> Description:
    """An argument to write to."""
    if isinstance(out, TensorBits):
        return out.array, out.dtype, 0
    if isinstance(out, Codes):
        announce_write(out._lender, name)
        return out.raw, out.dtype, out.depth
    if not hasattr(out, "__dlpack__"):
        raise TypeError(f"{name} must be an array, a tensor or Codes, not {type(out).__name__}")
    array, dtype = (out, _name_of(out)) if isinstance(out, np.ndarray) else _view_tensor(out, name, writable=True)
    if not dtype or dtype in PER_BYTE or not array.dtype.isnative:
        raise TypeError(f"{name} must have the result's type, in this machine's byte order, not {array.dtype}")
    return array, dtype, 0


def output_array(out: Any, name: str) -> NDArray[Any]:
    """The elements of an array or a tensor to write to, of any type."""
    if not hasattr(out, "__dlpack__"):
        raise TypeError(f"{name} must be an array or a tensor, not {type(out).__name__}")
    refuse_mask(out, name)
    return np.asarray(out) if isinstance(out, np.ndarray) else with_dtype(*_view_tensor(out, name, writable=True))


def integers(given: Any, name: str) -> NDArray[np.int64]:
    """A contiguous copy of ids or offsets."""
    array, dtype = _read(given, name)
    if array.size and (array.dtype.kind not in "iu" or dtype in _TENSOR_TYPES.values()):
        raise TypeError(f"{name} must hold integers, not {getattr(given, 'dtype', array.dtype)}")
    if array.dtype == np.uint64 and int(array.max(initial=0)) >= 2**63:
        raise RangeError(f"{name} must be below 2**63, not {array.max()}")
    return np.array(array, dtype=np.int64, order="C")


def read_ids(given: Any, name: str, dtype: type[np.integer[Any]]) -> NDArray[Any]:
    """A contiguous copy of ids of any shape, so that no other thread can change one that has been checked."""
    array, found = (given, "") if type(given) is np.ndarray else read_array(given, name)
    if array.size and (array.dtype.kind not in "iu" or found in _TENSOR_TYPES.values()):
        raise TypeError(f"{name} must hold integers, not {getattr(given, 'dtype', array.dtype)}")
    if array.dtype != dtype and array.size:
        for extreme in (int(array.min()), int(array.max())):
            if not np.iinfo(dtype).min <= extreme <= np.iinfo(dtype).max:
                raise RangeError(f"{name} holds {extreme}, which is out of range")
    return np.array(array, dtype=dtype, order="C")


def integer_list(given: Any, name: str) -> list[int]:
    """One integer, or those of an array of one axis."""
    array = integers([given] if isinstance(given, np.integer) else given, name)
    if array.ndim != 1:
        raise ValueError(f"{name} must have 1 axis, not the shape {array.shape}")
    values: list[int] = array.tolist()
    return values


def offsets(given: Any, name: str) -> NDArray[np.int64]:
    """The bounds of groups of rows. The library checks their order and their end."""
    array = integers(given, name)
    if array.ndim != 1 or array.size == 0:
        raise ValueError(f"{name} must have 1 axis, one longer than the number of groups, not the shape {array.shape}")
    if array.min() < 0:
        raise RangeError(f"{name} must be 0 or more, not {array.min()}")
    return array


def mask_length(mask: Any) -> int:
    """The ids that a mask covers."""
    shape = mask.shape if hasattr(mask, "shape") else np.shape(mask)
    return int(shape[-1]) if shape else 0


def mask_bits(mask: Any, queries: int, rows: int) -> NDArray[np.uint8]:
    """A search's filter as contiguous bits."""
    bits, dtype, depth = describe_input(mask, "mask", "")
    if dtype != "u1" and bits.size:
        came = mask.dtype if hasattr(mask, "dtype") else np.asarray(mask).dtype
        raise TypeError(f"mask must be a bool array or u1 Codes, not {came}")
    shape = (*bits.shape[:-1], depth)
    if shape not in ((rows,), (1, rows), (queries, rows)):
        raise ValueError(f"mask must have the shape {(rows,)} or {(queries, rows)}, not {shape}")
    return np.ascontiguousarray(bits[0] if shape == (1, rows) else bits)


def shard_results(results: Any) -> list[tuple[NDArray[Any], NDArray[np.int64]]]:
    """The (values, ids) to merge: at least one pair, all contiguous, with the same queries and type."""
    shards: list[tuple[NDArray[Any], NDArray[np.int64]]] = []
    for index, pair in enumerate(results):
        name = f"results[{index}]"
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise TypeError(f"{name} must be a pair (values, ids), not {type(pair).__name__}")
        values, dtype = _read(pair[0], f"the values of {name}")
        ids = integers(pair[1], f"the ids of {name}")
        first = shards[0][0] if shards else values
        if dtype not in _RESULT_TYPES or values.dtype != first.dtype:
            expected = first.dtype if shards else " or ".join(_RESULT_TYPES)
            raise TypeError(f"the values of {name} must be {expected}, not {values.dtype}")
        if values.shape != ids.shape:
            raise ValueError(f"{name} has values of the shape {values.shape}, but ids of the shape {ids.shape}")
        if values.shape[:-1] != first.shape[:-1]:
            raise ValueError(f"{name} has the shape {values.shape}, for other queries than the first's {first.shape}")
        shards.append((np.ascontiguousarray(values), ids))
    if not shards:
        raise ValueError("results must hold at least one pair (values, ids), not none")
    return shards
