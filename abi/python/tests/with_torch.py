"""Real PyTorch tensors. pytest takes this file only when it is named, as `tools/dev models` does."""

import nkernels as nk
import numpy as np
import pytest
import torch
from support import TYPES, assert_same

DTYPES = {
    "f32": torch.float32,
    "bf16": torch.bfloat16,
    "f16": torch.float16,
    "e4m3": torch.float8_e4m3fn,
    "i8": torch.int8,
}


@pytest.mark.parametrize("dtype", DTYPES)
def test_tensors_give_what_arrays_do(rng, dtype):
    tensor = torch.from_numpy(10 * rng.standard_normal((20, 30))).to(DTYPES[dtype])
    array = tensor.double().numpy().astype(TYPES[dtype])
    for view, same in ((tensor, array), (tensor.T, array.T), (tensor[3::2, 1::3], array[3::2, 1::3])):
        assert_same(nk.dots(view, nk.pack(view, DTYPES[dtype])), nk.dots(same, same))


def test_a_bf16_tensor_is_written_in_place(rng):
    source, out = torch.from_numpy(rng.standard_normal((5, 9), dtype=np.float32)), torch.zeros(9, 5).bfloat16()
    nk.convert(source, "bf16", out=out.T)
    assert torch.equal(out.T, source.bfloat16())


def test_parameters_and_lazily_negated_views():
    assert nk.dots(torch.nn.Parameter(torch.ones(3).bfloat16()), [1.0, 2.0, 3.0]) == 6
    assert nk.dots(torch.tensor([1j, 2j]).conj().imag, [1.0, 1.0]) == -3
