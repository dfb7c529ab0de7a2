"""Real PyTorch tensors. pytest takes this file only when it is named, as `tools/dev models` does."""

import nkernels as nk
import numpy as np
import pytest
import torch
from support import TYPES, assert_same
from torch.nn.functional import scaled_dot_product_attention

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


def test_blas_linear_algebra_and_sorting_take_tensors(rng):
    a, out = torch.from_numpy(rng.standard_normal((3, 5, 5))).requires_grad_(), torch.zeros(3, 5, 5).double()
    torch.testing.assert_close(nk.blas.matmul(a.mT, a[:1].expand(3, 5, 5), out=out), a.mT @ a[0])
    torch.testing.assert_close(nk.linalg.solve(a, a[0], out=out.mT), torch.linalg.solve(a, a[0]))
    narrow = a.detach().bfloat16()
    expected = narrow.sort(dim=1).values
    assert torch.equal(nk.sort(narrow, 1, out=narrow), expected)


def test_parameters_and_lazily_negated_views():
    assert nk.dots(torch.nn.Parameter(torch.ones(3).bfloat16()), [1.0, 2.0, 3.0]) == 6
    assert nk.dots(torch.tensor([1j, 2j]).conj().imag, [1.0, 1.0]) == -3


@pytest.mark.parametrize("dtype", ["f32", "bf16", "f16"])
@pytest.mark.parametrize("case", ["bidirectional", "causal", "scale", "zero scale", "boolean mask", "additive mask"])
def test_attention_agrees_with_scaled_dot_product_attention(dtype, case):
    """PyTorch has the heads first. It computes here in f64, from the same rounded inputs."""
    torch.manual_seed(0)
    q, k, v = (torch.randn(heads, 150, depth).to(DTYPES[dtype]) for heads, depth in ((8, 80), (2, 80), (2, 48)))
    keep, bias = torch.rand(150, 150) < 0.5, torch.randn(8, 150, 150, dtype=torch.float64)
    ours, theirs = {
        "bidirectional": ({}, {}),
        "causal": ({"causal": True}, {"is_causal": True}),
        "scale": ({"scale": 0.05}, {"scale": 0.05}),
        "zero scale": ({"scale": 0.0}, {"scale": 0.0}),
        "boolean mask": ({"mask": keep}, {"attn_mask": keep}),
        "additive mask": ({"mask": bias.transpose(0, 1)}, {"attn_mask": bias}),
    }[case]
    expected = scaled_dot_product_attention(q.double(), k.double(), v.double(), enable_gqa=True, **theirs)
    out = torch.empty(8, 150, 48)
    nk.attention(*(each.transpose(0, 1) for each in (q, k, v)), out=out.transpose(0, 1), threads=2, **ours)
    # A bf16 engine rounds each weight, by up to 2^-8 of it.
    tolerance = 2**-8 * float(v.abs().max()) if dtype == "bf16" else 1e-5
    torch.testing.assert_close(out.double(), expected, rtol=0, atol=tolerance)


def test_a_bf16_tensor_is_rotated_in_place():
    tensor, angles = torch.linspace(-2, 2, 96).reshape(3, 2, 16).bfloat16(), nk.rope_angles(range(3), 16)
    expected = nk.rope(tensor.float().numpy(), *angles)
    assert torch.equal(nk.rope(tensor, *angles), torch.from_numpy(expected).bfloat16())


def test_a_linear_layer_with_lora_and_experts_takes_tensors():
    torch.manual_seed(0)
    x, bank, a, b = (torch.randn(*shape).bfloat16() for shape in ((2, 3, 32), (4, 8, 32), (32, 2), (2, 8)))
    out, ids = torch.empty(3, 2, 8, dtype=torch.bfloat16).transpose(0, 1), torch.randint(4, (2, 3))
    nk.matmul(x, bank[0], bias=b[0], lora=nk.LoRA(a, b), out=out)
    x64, bank64, a64, b64 = (each.double() for each in (x, bank, a, b))
    torch.testing.assert_close(out, (x64 @ bank64[0].T + x64 @ a64 @ b64 + b64[0]).bfloat16())
    expected = torch.einsum("btk,btnk->btn", x64, bank64[ids]).float()
    torch.testing.assert_close(torch.from_numpy(nk.grouped_matmul(x, bank, ids)), expected)


def test_codes_and_scales_may_be_tensors():
    codes, scales = (
        torch.linspace(-9, 9, 24).reshape(3, 8).to(torch.float8_e4m3fn),
        torch.tensor([[1], [2], [3]]).bfloat16(),
    )
    found = nk.dequantize(nk.Encoded("e4m3", codes, scales))
    assert torch.equal(torch.from_numpy(found), codes.float() * scales.float())
