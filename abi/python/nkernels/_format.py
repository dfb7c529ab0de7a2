"""How an encoded matrix stores its values."""

from __future__ import annotations

import functools
import math
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from . import _core
from ._heads import count
from ._types import ENCODED_ONLY, NAMES

# The numbers of <nkernels/encoded.h> and <nkernels/matrix.h>. A scaling's number is its place in the tuple.
# generate `{upper} = {value}` for NK_ENCODING_(.*)
GGUF = 1
SCALED = 2
AFFINE = 3
CODEBOOK = 4
# end of generated lines
# generate `_{upper} = {value}` for NK_FLOAT_(CUSTOM)
_CUSTOM = 8
# end of generated lines
_FLOATS = {
    # generate `"{lower}": {value},` for NK_FLOAT_(E.*)
    "e4m3": 1,
    "e5m2": 2,
    "e4m3fnuz": 3,
    "e5m2fnuz": 4,
    "e2m3": 5,
    "e3m2": 6,
    "e2m1": 7,
    # end of generated lines
}
_INTEGERS = {
    # generate `"{lower}": {value},` for NK_TYPE_([IU][48])
    "i8": 5,
    "u8": 6,
    "i4": 15,
    "u4": 16,
    # end of generated lines
}
_SCALINGS = (
    # generate `"{lower}",` for NK_SCALING_(.*)
    "none",
    "tensor",
    "row",
    "mx",
    "mx_ceiling",
    "nvfp4",
    # end of generated lines
)

_USUAL_BLOCKS = {"mx": _core.mx_block, "mx_ceiling": _core.mx_block, "nvfp4": _core.nvfp4_block}
_PRESETS = {"mxfp8": ("e4m3", "mx"), "mxfp6": ("e2m3", "mx"), "mxfp4": ("e2m1", "mx"), "nvfp4": ("e2m1", "nvfp4")}

# The members of nk_format_t after its size.
Fields = tuple[int, int, int, int, int, int, int, float]


def _usual_bias(exponent_bits: int) -> int:
    return (1 << (exponent_bits - 1)) - 1


def _read_code(given: Any) -> tuple[str | tuple[int, int], int, int]:
    """Our spelling of a code, its encoding and its number."""
    if isinstance(given, tuple):
        if len(given) != 2 or count(given[0], "exponent bits", 1) + count(given[1], "mantissa bits", 0) > 7:
            raise ValueError(f"a custom float is (exponent bits, mantissa bits), at most 7 in all, not {given}")
        return given, SCALED, _CUSTOM
    if isinstance(given, int | np.integer) or (isinstance(given, str) and given.isupper()):
        number, name, *_ = _core.gguf_info(given)
        return name, GGUF, number
    name = np.dtype(given).name if isinstance(given, type | np.dtype) else str(given).removeprefix("torch.")
    if name == "float8_e4m3":
        raise TypeError("no format is float8_e4m3, which has infinities and ends at 240: e4m3 is float8_e4m3fn")
    name = NAMES.get(name) or ENCODED_ONLY.get(name, name)
    if name in _FLOATS:
        return name, SCALED, _FLOATS[name]
    if name in _INTEGERS:
        return name, AFFINE, _INTEGERS[name]
    if name == "codebook":
        return name, CODEBOOK, 0
    raise ValueError(
        f"a format is one of {', '.join([*_PRESETS, *_FLOATS, *_INTEGERS])}, a pair (exponent bits, mantissa bits) "
        f"or a GGUF type in capitals, such as Q8_0, not {given!r}"
    )


@dataclass(frozen=True, repr=False)
class Format:
    """How an encoded matrix stores its values. Wherever a format goes in, its code alone will do.

    code: a small float: "e4m3", "e5m2", "e4m3fnuz", "e5m2fnuz", "e2m3", "e3m2", "e2m1" or a custom (exponent bits,
        mantissa bits). Affine integers: "i4", "u4", "i8" or "u8". A float with its scaling: "mxfp8", "mxfp6", "mxfp4"
        or "nvfp4". A GGUF type, in capitals, of which quantize makes "Q8_0" and "Q4_0". Or "codebook".
    scaling: for a float, "row" (the default), "tensor", "mx", "mx_ceiling", "nvfp4" or "none".
    block: the elements that share a scale. By default 32 for MX, 16 for NVFP4 and a whole row for integers.
    bias: the exponent bias of a custom float, by default 2 ** (exponent bits - 1) - 1.
    global_scale: for quantizing to NVFP4, the global scale to use rather than compute.
    """

    code: Any
    scaling: str | None = None
    block: int | None = None
    _: KW_ONLY
    bias: int | None = None
    global_scale: float | None = None
    _fields: Fields = field(init=False, compare=False)

    def __post_init__(self) -> None:
        code, scaling = self.code, self.scaling
        if isinstance(code, str) and code in _PRESETS:
            code, scaling = _PRESETS[code][0], scaling or _PRESETS[code][1]
        code, encoding, number = _read_code(code)
        if encoding == SCALED:
            scaling = "row" if scaling is None else scaling
            if scaling not in _SCALINGS:
                raise ValueError(f"scaling must be one of {', '.join(_SCALINGS)}, not {scaling!r}")
        block = _USUAL_BLOCKS.get(str(scaling)) if self.block is None else count(self.block, "block", 1)
        for name, applies in (
            ("scaling", encoding == SCALED),
            ("block", encoding in (AFFINE, CODEBOOK) or scaling in _USUAL_BLOCKS),
            ("bias", isinstance(code, tuple)),
            ("global_scale", scaling == "nvfp4"),
        ):
            if not applies and getattr(self, name) is not None:
                raise ValueError(f"{name} does not apply to {code}" + (f" with scaling {scaling!r}" if scaling else ""))
        if self.global_scale is not None and not 2**-149 <= self.global_scale < math.inf:
            raise ValueError(f"global_scale must be finite and positive, not {self.global_scale}")
        if self.bias not in (None, *range(-128, 256)):
            raise ValueError(f"bias must be a small integer, not {self.bias!r}")
        bits = code if isinstance(code, tuple) else (0, 0)
        offset = 0 if self.bias is None else int(self.bias) - _usual_bias(bits[0])
        rule = 0 if scaling is None else _SCALINGS.index(scaling)
        fields = (encoding, number, rule, *bits, offset, block or 0, float(self.global_scale or 0))
        vars(self).update(code=code, scaling=scaling, block=block, bias=self.bias if offset else None, _fields=fields)

    @property
    def left_format(self) -> Format | None:
        """What precision="int8" rounds x to against this format, or None if it does not round.

        For the formats that only precision="fast" rounds against, see fast_left_format.
        """
        block = _core.gguf_info(self.code)[4] if self._fields[0] == GGUF else 0
        return Format("i8", block=block) if block else None

    @property
    def fast_left_format(self) -> Format | None:
        """What precision="fast" rounds x to against this format, or None if it does not round."""
        if self._fields[0] == AFFINE and (self.block or 0) % 32 == 0:
            return Format("i8", block=math.gcd(self.block or 0, 256))
        if self.code == "e2m1" and self.block is not None and self.block == _USUAL_BLOCKS[str(self.scaling)]:
            return Format("i8", block=32)
        return self.left_format

    @property
    def _has_nibbles(self) -> bool:
        return sum(self.code) < 4 if isinstance(self.code, tuple) else self.code in ("e2m1", "i4", "u4")

    def __repr__(self) -> str:
        given = {name: getattr(self, name) for name in ("scaling", "block", "bias", "global_scale")}
        rest = "".join(f", {name}={value!r}" for name, value in given.items() if value is not None)
        return f"Format({self.code!r}{rest})"


_named = functools.cache(Format)


def read_format(given: Any) -> Format:
    """A decoding loop has no time to parse a name again."""
    if isinstance(given, Format):
        return given
    return _named(given) if isinstance(given, str) else Format(given)


@functools.lru_cache
def from_fields(fields: Fields) -> Format:
    """The format that the library reports for a pack."""
    encoding, number, rule, exponent_bits, mantissa_bits, offset, block, _ = fields
    if encoding == GGUF:
        return Format(number)
    names = {value: name for name, value in (_FLOATS if encoding == SCALED else _INTEGERS).items()}
    if encoding != SCALED:
        return Format(names[number] if encoding == AFFINE else "codebook", block=block or None)
    scaling = _SCALINGS[rule]
    size = block if scaling in _USUAL_BLOCKS else None
    if number == _CUSTOM:
        return Format((exponent_bits, mantissa_bits), scaling, size, bias=_usual_bias(exponent_bits) + offset)
    return Format(names[number], scaling, size)
