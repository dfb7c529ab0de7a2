"""Real PyTorch and JAX tensors. pytest takes this file only when it is named, as `tools/dev models` does."""

import jax
import nkernels as nk
import numpy as np
import pytest
import torch
from support import TYPES, assert_same
from torch.nn.functional import scaled_dot_product_attention
from writing_calls import WRITING_CALLS, written_by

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


@pytest.mark.parametrize("name", WRITING_CALLS)
def test_tensors_are_written_and_jax_arrays_are_not(name):
    shape, dtype, call = WRITING_CALLS[name]
    tensor, immutable = torch.from_numpy(np.ones(shape, dtype)), jax.numpy.ones(shape, dtype)
    call(tensor)
    assert_same(tensor.numpy(), written_by(name))
    with pytest.raises(TypeError, match="read-only"):
        call(immutable)
    assert (immutable == 1).all()


@pytest.mark.parametrize("dtype", ["f32", "bf16", "e4m3"])
def test_a_jax_array_over_a_read_only_mapping_is_only_read(tmp_path, dtype):
    np.ones((4, 2, 16), TYPES[dtype]).tofile(tmp_path / "ones")
    mapped = jax.device_put(np.memmap(tmp_path / "ones", TYPES[dtype], "r", shape=(4, 2, 16)))
    with pytest.raises(TypeError, match="read-only"):
        nk.rope(mapped, *nk.rope_angles(range(4), 16))
    assert (nk.activate(mapped, "relu") == 1).all()


@pytest.mark.parametrize("name", WRITING_CALLS)
def test_backward_notices_a_write_to_a_saved_tensor(name):
    shape, dtype, call = WRITING_CALLS[name]
    saved = torch.from_numpy(np.ones(shape, dtype))
    loss = (torch.ones(shape, requires_grad=True) * saved).sum()
    call(saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_backward_notices_a_write_through_codes_but_not_a_read():
    saved = torch.ones(4, 1, dtype=torch.uint8)
    loss, codes = (torch.ones(4, 1, requires_grad=True) * saved).sum(), nk.Codes(saved, "u1")
    nk.dots(saved, codes[[0, 1]].raw)
    nk.convert(np.ones((2, 8)), out=codes[[0, 1]])  # which is a copy
    loss.backward(retain_graph=True)
    nk.convert(np.ones((2, 8)), out=codes[2:])
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def inference_tensor():
    with torch.inference_mode():
        return torch.ones(4, 4)


TARGETS = {
    "plain": lambda: torch.ones(4, 4),
    "leaf": lambda: torch.nn.Parameter(torch.ones(4, 4)),
    "view of a leaf": lambda: torch.ones(5, 4, requires_grad=True)[1:],
    "view that is a leaf": lambda: torch.ones(5, 4)[1:].requires_grad_(),
    "detached": lambda: torch.ones(4, 4, requires_grad=True).detach(),
    "result": lambda: torch.ones(4, 4, requires_grad=True) + 0,
    "view of a result": lambda: (torch.ones(5, 4, requires_grad=True) + 0)[1:],
    "one of several views": lambda: (torch.ones(8, 4, requires_grad=True) + 0).chunk(2)[0],
    "inference": inference_tensor,
}


@pytest.mark.parametrize("mode", [torch.enable_grad, torch.no_grad, torch.inference_mode])
@pytest.mark.parametrize("make", TARGETS.values(), ids=TARGETS)
def test_a_write_is_allowed_where_pytorch_allows_its_own(make, mode):
    ours, theirs = make(), make()
    with mode():
        try:
            theirs.zero_()
        except RuntimeError:
            with pytest.raises(RuntimeError):
                nk.tile.zero(ours)
            assert (ours.detach() == 1).all()
            return
        nk.tile.zero(ours)
    assert not ours.detach().any()
    assert ours.requires_grad == theirs.requires_grad
    assert ours.is_inference() or ours._version > 0


@pytest.mark.parametrize("rows", [slice(None), slice(1, 3)], ids=str)
def test_no_gradient_passes_through_a_write(rows):
    q = torch.ones(4, 2, 2, requires_grad=True) + 1  # a step that saves no tensor
    nk.rope(q[rows], *nk.rope_angles(range(4)[rows], 2))
    with pytest.raises(RuntimeError, match="no derivative"):
        q.sum().backward()
