from collections.abc import Callable, Iterable
from typing import Any, Protocol, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._codes import Codes
from ._files import AnyPath

class _Tensor(Protocol):
    def __dlpack__(self) -> Any: ...

_Array: TypeAlias = ArrayLike | _Tensor
_Rows: TypeAlias = _Array | Codes | Pack
_Out: TypeAlias = NDArray[Any] | _Tensor | Codes | None

_Flag: TypeAlias = int | np.bool_
_Progress: TypeAlias = Callable[[float], object] | None
_Best: TypeAlias = tuple[NDArray[Any], NDArray[np.int64]]

# Results are Any where the arguments' values decide between an array, a scalar, Codes and `out`.

version: str
isa: str
cpu: str

@final
class Pack:
    @property
    def shape(self) -> tuple[int, int]: ...
    @property
    def dtype(self) -> str: ...
    @property
    def capacity(self) -> int: ...
    @property
    def nbytes(self) -> int: ...
    def __len__(self) -> int: ...
    def __getitem__(self, rows: slice) -> Pack: ...
    def unpack(self, dtype: object = None, *, out: _Out = None, threads: int | None = None) -> Any: ...
    def take(self, ids: _Array, dtype: object = None, *, out: _Out = None, threads: int | None = None) -> Any: ...
    def append(self, rows: _Rows, *, threads: int | None = None) -> None: ...
    def replace(self, first_row: SupportsIndex, rows: _Rows, *, threads: int | None = None) -> None: ...
    def swap_remove(self, row: SupportsIndex) -> None: ...
    def truncate(self, rows: SupportsIndex) -> None: ...
    def reserve(self, capacity: SupportsIndex) -> None: ...
    def save(self, path: AnyPath) -> None: ...
    def to_bytes(self) -> bytes: ...
    @staticmethod
    def from_bytes(data: Any, verify: _Flag = True, *, threads: int | None = None) -> Pack: ...

def pack(b: _Rows, dtype: object = None, capacity: int | None = None, *, threads: int | None = None) -> Pack: ...
def dots(
    a: _Rows,
    b: _Rows | None = None,
    *,
    dtype: object = None,
    out: _Out = None,
    accumulate: _Flag = False,
    compensated: _Flag = False,
    signed_bits: _Flag = False,
    mirror: _Flag = True,
    threads: int | None = None,
    progress: _Progress = None,
) -> Any: ...
def cdist(
    a: _Rows,
    b: _Rows | None = None,
    metric: str = "euclidean",
    *,
    dtype: object = None,
    out: _Out = None,
    compensated: _Flag = False,
    signed_bits: _Flag = False,
    mirror: _Flag = True,
    threads: int | None = None,
    progress: _Progress = None,
) -> Any: ...
def convert(x: _Rows, dtype: object = None, *, out: _Out = None, threads: int | None = None) -> Any: ...
def search(
    q: _Rows,
    p: _Rows,
    k: SupportsIndex = 10,
    metric: str = "cosine",
    *,
    mask: _Array | Codes | None = None,
    id_base: SupportsIndex = 0,
    dtype: object = None,
    compensated: _Flag = False,
    signed_bits: _Flag = False,
    threads: int | None = None,
    progress: _Progress = None,
) -> _Best: ...
def score(
    q: _Rows,
    p: _Rows,
    candidates: _Array,
    metric: str = "cosine",
    *,
    dtype: object = None,
    out: _Out = None,
    compensated: _Flag = False,
    signed_bits: _Flag = False,
    threads: int | None = None,
    progress: _Progress = None,
) -> Any: ...
def merge(
    results: Iterable[tuple[_Array, _Array]],
    k: SupportsIndex = 10,
    metric: str = "cosine",
    *,
    threads: int | None = None,
) -> _Best: ...
def maxsim(
    query_tokens: _Rows,
    query_offsets: _Array,
    document_tokens: _Rows,
    document_offsets: _Array,
    *,
    dtype: object = None,
    out: _Out = None,
    compensated: _Flag = False,
    signed_bits: _Flag = False,
    threads: int | None = None,
    progress: _Progress = None,
) -> Any: ...
def describe() -> str: ...
def kernels() -> list[dict[str, Any]]: ...
def result_type(left: object, right: object, metric: str = "dot") -> str: ...
def default_threads() -> int: ...
def release_scratch() -> None: ...
def adopt(bytes: NDArray[np.uint8], copy: bool, verify: _Flag, threads: int | None) -> Pack: ...
def view_tensor(tensor: object, writable: bool, /) -> tuple[NDArray[Any], int, int, int] | None: ...
