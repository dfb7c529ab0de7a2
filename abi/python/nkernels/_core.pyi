from collections.abc import Callable, Iterable, Sequence
from types import ModuleType
from typing import Any, Protocol, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._codes import Codes
from ._format import Fields, Format
from ._heads import Shape
from ._inputs import TensorBits
from ._saving import AnyPath

class _Tensor(Protocol):
    def __dlpack__(self) -> Any: ...

_Array: TypeAlias = ArrayLike | _Tensor
_Rows: TypeAlias = _Array | Codes | Pack | Parts | TensorBits
_Out: TypeAlias = NDArray[Any] | _Tensor | Codes | None

_Flag: TypeAlias = int | np.bool_
_Progress: TypeAlias = Callable[[float], object] | None
_Best: TypeAlias = tuple[NDArray[Any], NDArray[np.int64]]

# Results are Any where the arguments' values decide between an array, a scalar, Codes and `out`.

version: str
isa: str
cpu: str
max_rank: int
mx_block: int
nvfp4_block: int
blas: ModuleType
tile: ModuleType

@final
class Pack:
    experts: int | None
    @property
    def format(self) -> Format | None: ...
    @property
    def shape(self) -> tuple[int, int]: ...
    @property
    def dtype(self) -> str: ...
    @property
    def bits(self) -> int | None: ...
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
    def pack_into(self, rows: _Rows, dtype: object = None, *, threads: int | None = None) -> None: ...
    def clear(self) -> None: ...
    def swap_remove(self, row: SupportsIndex) -> None: ...
    def remove(self, rows: _Array) -> tuple[NDArray[np.int64], NDArray[np.int64]]: ...
    def truncate(self, rows: SupportsIndex) -> None: ...
    def reserve(self, capacity: SupportsIndex) -> None: ...
    def save(self, path: AnyPath) -> None: ...
    def to_bytes(self) -> bytes: ...
    @staticmethod
    def from_bytes(data: Any, verify: _Flag = True, *, threads: int | None = None) -> Pack: ...

class Parts:
    def __init__(
        self, format: Fields, parts: tuple[object, ...], rows: int, depth: int, is_vector: bool, /
    ) -> None: ...

@final
class KeyStore:
    def __init__(self) -> None: ...
    @property
    def dtype(self) -> str: ...
    @property
    def room(self) -> int: ...
    @property
    def _head_shape(self) -> tuple[int, int, int]: ...
    def counts(self) -> tuple[int, int, int]: ...
    def lengths(self) -> NDArray[np.uint32]: ...
    def bytes_for(self, tokens: SupportsIndex, segments: SupportsIndex) -> int: ...
    def reallocate(self, room: int) -> None: ...
    def sealed_bytes(self) -> NDArray[np.uint8]: ...

class Pages:
    def __init__(
        self, pages: int, kv_heads: int, depth: int, value_depth: int, dtype: object, layers: int, page_size: int
    ) -> None: ...
    @property
    def _head_shape(self) -> tuple[int, int, int]: ...
    @property
    def dtype(self) -> str: ...
    @property
    def layers(self) -> int: ...
    @property
    def pages(self) -> int: ...
    @property
    def page_size(self) -> int: ...
    @property
    def free_pages(self) -> int: ...
    @property
    def nbytes(self) -> int: ...
    @property
    def sequences(self) -> list[int]: ...
    def add(self) -> int: ...
    def fork(self, sequence: SupportsIndex, length: SupportsIndex | None = None) -> int: ...
    def free(self, sequence: SupportsIndex) -> None: ...
    def truncate(self, sequence: SupportsIndex, length: SupportsIndex) -> None: ...
    def release_before(self, sequence: SupportsIndex, position: SupportsIndex) -> None: ...
    def length(self, sequence: SupportsIndex, layer: SupportsIndex | None = None) -> int: ...

def pack(b: _Rows, dtype: object = None, capacity: int | None = None, *, threads: int | None = None) -> Pack: ...
def compress(
    x: _Rows,
    bits: SupportsIndex = 4,
    *,
    center: _Rows | None = None,
    capacity: int | None = None,
    threads: int | None = None,
) -> Pack: ...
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
def search_lists(
    q: _Rows,
    lists: Sequence[_Rows],
    probes: _Array,
    k: SupportsIndex = 10,
    metric: str = "euclidean",
    ids: Sequence[_Array] | None = None,
    *,
    mask: _Array | Codes | None = None,
    dtype: object = None,
    compensated: _Flag = False,
    signed_bits: _Flag = False,
    threads: int | None = None,
    progress: _Progress = None,
) -> _Best: ...
def search_radius(
    q: _Rows,
    vectors: _Rows | None,
    radius: float,
    metric: str = "euclidean",
    *,
    limit: SupportsIndex = 10000000,
    mask: _Array | Codes | None = None,
    id_base: SupportsIndex = 0,
    dtype: object = None,
    compensated: _Flag = False,
    signed_bits: _Flag = False,
    threads: int | None = None,
    progress: _Progress = None,
) -> tuple[NDArray[np.int64], NDArray[Any], NDArray[np.int64]]: ...
def score(
    q: _Rows,
    p: _Rows,
    candidates: _Array,
    metric: str = "cosine",
    *,
    dtype: object = None,
    out: _Out = None,
    along_rows: _Flag = False,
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
def adopt(
    bytes: NDArray[np.uint8], copy: bool, verify: _Flag, threads: int | None
) -> Pack | KeyStore | NDArray[np.uint8]: ...
def map_file(descriptor: int, size: int, /) -> NDArray[np.uint8]: ...
def capsule_flags(capsule: object, /) -> int: ...
def view_tensor(producer: object, capsule: object, /) -> tuple[NDArray[Any], int, int, int] | None: ...

# These take matrices from nkernels._heads, and check every other argument themselves.

def pack_keys(
    store: KeyStore,
    k: object,
    v: object,
    kv_heads: int,
    offsets: object,
    lengths: object,
    dtype: object,
    capacity: object,
    threads: object,
    /,
) -> None: ...
def append_tokens(
    pages: Pages, sequences: object, k: object, v: object, offsets: object, layer: object, threads: object, /
) -> None: ...
def attend(
    source: KeyStore | Pages | tuple[object, ...],
    sequences: object,
    layer: object,
    q: object,
    heads: int,
    query_offsets: object,
    has_unequal_slots: bool,
    scoring: tuple[object, ...],
    out: object,
    dtype: object,
    log_sum_exp: object,
    round_to_bf16: object,
    threads: object,
    /,
) -> tuple[Any, Any]: ...
def merge_shards(
    shards: list[tuple[object, object]], out: object, dtype: object, threads: object, /
) -> tuple[Any, Any]: ...
def rotate(
    x: object, cos: object, sin: object, heads: int, interleaved: object, first: object, threads: object, /
) -> None: ...
def angles(
    positions: object, depth: object, base: object, factors: object, magnitude: object, threads: object, /
) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...

# These take matrices from nkernels._batches and contiguous int32 ids, and check every other argument themselves.

def gguf_info(type: object, /) -> tuple[int, str, int, int, int]: ...
def quantize_into(x: object, format: Fields, parts: tuple[object, ...], threads: object, /) -> None: ...
def take_rows(source: object, ids: object, dtype: object, out: object, threads: object, /) -> Any: ...
def multiply(
    out: object, x: object, w: object, settings: tuple[object, ...], adapters: tuple[object, ...], ids: object, /
) -> Any: ...
def multiply_grouped(
    out: object, x: object, bank: object, settings: tuple[object, ...], experts: int, ids: object, weights: object, /
) -> Any: ...
def apply_activation(out: object, x: object, activation: object, dtype: object, threads: object, /) -> Any: ...
def apply_gate(out: object, gate: object, up: object, activation: object, dtype: object, threads: object, /) -> Any: ...
def apply_spline(
    out: object, x: object, coefficients: object, grid_min: object, grid_max: object, dtype: object, threads: object, /
) -> Any: ...
def apply_swiglu(
    out: object,
    gate: object,
    up: object,
    alpha: object,
    limit: object,
    offset: object,
    dtype: object,
    threads: object,
    /,
) -> Any: ...
def normalize(
    out: object,
    kind: int,
    x: object,
    weight: object,
    bias: object,
    epsilon: object,
    heads: object,
    residual: object,
    sum_out: object,
    dtype: object,
    threads: object,
    /,
) -> Any: ...
def choose_by_sigmoid(
    logits: object,
    k: object,
    bias: object,
    groups: object,
    chosen_groups: object,
    scale: object,
    renormalize: object,
    threads: object,
    /,
) -> tuple[NDArray[np.float32], NDArray[np.int32]]: ...
def choose_experts(
    logits: object, k: object, renormalize: object, threads: object, /
) -> tuple[NDArray[np.float32], NDArray[np.int32]]: ...

# These take what nkernels._q_matmul and nkernels._q_conv2d have checked. A filter pack is the array of its bytes.

def multiply_requantized(
    out: object, x: object, w: object, columns: int, settings: tuple[object, ...], dtype: object, /
) -> Any: ...
def pack_filter_bytes(w: NDArray[Any], groups: int, threads: object, /) -> NDArray[np.uint8]: ...
def describe_filters(packed: NDArray[np.uint8], /) -> tuple[Shape, str, int]: ...
def convolved_shape(x_shape: object, w_shape: object, groups: int, window: tuple[Shape, ...], /) -> Shape: ...
def convolve(
    out: NDArray[Any],
    x: NDArray[Any],
    packed: NDArray[np.uint8],
    window: tuple[Shape, ...],
    settings: tuple[object, ...],
    /,
) -> None: ...

# These take what nkernels._layout has checked. A layout is the bytes of its C structure.

_Term: TypeAlias = tuple[int, int]
_Dimension: TypeAlias = tuple[int, list[_Term], bool]

def layout_start(axes: int, /) -> bytes: ...
def layout_add_dimension(layout: bytes, extent: int, terms: tuple[_Term, ...], wraps: object, /) -> bytes: ...
def layout_split(layout: bytes, dimension: int, block: int, /) -> bytes: ...
def layout_set_paging(layout: bytes, sequence: int, position: int, page_size: int, pages: int, /) -> bytes: ...
def layout_set_strides(layout: bytes, strides: object, start: int, /) -> bytes: ...
def layout_set_partitioning(layout: bytes, partitioning: tuple[Shape, ...], start: int, /) -> bytes: ...
def layout_describe(layout: bytes, /) -> tuple[int, list[_Dimension], Shape | None]: ...
def layout_elements(layout: bytes, /) -> int: ...
def layout_alignment(layout: bytes, /) -> int: ...
def layout_compaction(
    layout: bytes, tile: Shape, origin: Shape, bindings: Shape, /
) -> tuple[Shape, Shape, Shape, bytes]: ...
def layout_vector_tile(layout: bytes, width: int, /) -> Shape: ...
def layout_require_fit(partitioning: tuple[Shape, ...], extents: Shape, tile: object, is_vector: bool, /) -> None: ...
def layout_gather(
    out: object,
    buffer: NDArray[Any],
    box: tuple[object, ...],
    rows: int,
    columns: int,
    dtype: object,
    threads: object,
    /,
) -> Any: ...
def layout_scatter(buffer: NDArray[Any], box: tuple[object, ...], values: object, threads: object, /) -> None: ...
def layout_pack(
    buffer: NDArray[Any],
    box: tuple[object, ...],
    row_axes: int,
    capacity: int,
    depth: int,
    dtype: object,
    threads: object,
    /,
) -> Pack: ...

# These serve nkernels.linalg and nkernels._sorting.

def solve_general(a: object, b: object, vectors: object, out: object, threads: object, /) -> Any: ...
def solve_factored(
    lu: object, pivots: NDArray[np.int32], b: object, vectors: object, transposes: bool, out: object, threads: object, /
) -> Any: ...
def solve_triangle(
    a: object,
    b: object,
    vectors: object,
    transposes: bool,
    lower: object,
    unit_diagonal: object,
    out: object,
    threads: object,
    /,
) -> Any: ...
def factor_lu(a: object, threads: object, /) -> tuple[NDArray[Any], NDArray[np.int32]]: ...
def factor_cholesky(a: object, upper: object, out: object, threads: object, /) -> Any: ...
def factor_qr(a: object, gives_q: bool, is_complete: bool, threads: object, /) -> Any: ...
def factor_svd(a: object, full_matrices: object, threads: object, /) -> Any: ...
def singular_values(a: object, out: object, threads: object, /) -> Any: ...
def determinant(a: object, out: object, threads: object, /) -> Any: ...
def log_determinant(a: object, threads: object, /) -> Any: ...
def sort_along(
    a: NDArray[Any], axis: int, descending: object, gives_indices: bool, out: object, threads: object, /
) -> Any: ...
def connect_to_torch(torch: ModuleType, parallel: int, /) -> None: ...
def torch_linear(x: Any, packed: Any, bias: Any, features: int, activation: str | None, /) -> Any: ...
def torch_normalize(x: Any, residual: Any, weight: Any, bias: Any, epsilon: float, subtracts_mean: bool, /) -> Any: ...
def torch_attention(query: Any, key: Any, value: Any, mask: Any, is_causal: bool, scale: float | None, /) -> Any: ...
