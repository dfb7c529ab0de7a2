"""The operators and layers of nkernels.torch beside PyTorch's own, in float64.

pytest takes this file only when it is named, as `tools/dev check torch` does.
"""

import copy
import os
import time

import gguf
import nkernels as nk
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from nkernels.torch import LayerNorm, Linear, RMSNorm, scaled_dot_product_attention
from support import output_of
from torch.nn import functional

pytestmark = pytest.mark.filterwarnings("ignore:the weights of a packed layer")

# The most that rounding a result to the type can change it, relative to its size, with room for float32's sums.
ROUNDING = {torch.float32: 1e-5, torch.bfloat16: 2**-8, torch.float16: 2**-11}
# The error of a product over its size. Rounding normal values to 8 bits in blocks of 32 costs 0.55% on each side, one
# scale for a row a little more, and 4 bits 9%. bf16 rounds each side by up to 0.4%.
PRODUCT_ERROR = {"f32": 1e-6, "bf16": 0.004, "Q8_0": 0.01, "i8": 0.012, "Q4_0": 0.11}


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def assert_near(actual, expected, error):
    assert actual.shape == expected.shape
    assert (actual.double() - expected).norm() <= error * expected.norm()


@pytest.mark.parametrize("dtype", ROUNDING)
@pytest.mark.parametrize("weights", PRODUCT_ERROR)
@pytest.mark.parametrize("rows", [(), (1,), (70,), (2, 3, 5), (0,), (3, 0)])
def test_linear_takes_any_rank_and_type(weights, dtype, rows):
    weight, bias, x = torch.randn(75, 96).to(dtype), torch.randn(75).to(dtype), torch.randn(*rows, 96).to(dtype)
    y = Linear(weight, bias, weights)(x)
    assert type(y) is torch.Tensor and y.dtype == dtype
    expected = functional.linear(x.double(), weight.double(), bias.double())
    assert_near(y, expected, PRODUCT_ERROR[weights] + ROUNDING[dtype])


def test_linear_reads_any_view():
    layer, x = Linear(torch.randn(20, 64), torch.randn(40)[::2]), torch.randn(64, 6, 128)
    negated = torch.randn(3, 64, dtype=torch.complex64).conj().imag
    for view in (x.transpose(0, 2), x[..., ::2], x[..., 1:65], x[:1, :1, :1].expand(2, 3, 64), negated):
        assert torch.equal(layer(view), layer(view.resolve_neg().clone(memory_format=torch.contiguous_format)))


@pytest.mark.parametrize("weights", ["Q8_0", "Q4_0"])
def test_a_layers_weight_is_what_gguf_would_store(weights):
    weight, kind = torch.randn(10, 64), gguf.GGMLQuantizationType[weights]
    stored = torch.from_numpy(gguf.dequantize(gguf.quantize(weight.numpy(), kind), kind))
    assert torch.equal(Linear(weight, None, weights).weight + 0, stored)
    assert torch.equal(Linear(weight.T, None, weights, transposed=True).weight + 0, stored.T)


def test_a_weight_is_assigned_but_not_changed_in_place():
    layer, weight, x = Linear(torch.randn(8, 32)), torch.randn(8, 32), torch.randn(32)
    for change in (
        lambda weight: weight.mul_(2),
        lambda weight: weight.data.zero_(),
        lambda weight: weight.detach().add_(1),
        lambda weight: setattr(weight, "data", x),
        lambda weight: weight.__setitem__(0, x),
    ):
        with pytest.raises(RuntimeError, match="cannot be changed in place"):
            change(layer.weight)
    old, expected = layer.weight, layer(x)
    layer.weight = weight
    assert torch.equal(layer(x), Linear(weight)(x))
    layer.weight = old
    assert torch.equal(layer(x), expected)


def test_reading_a_weight_warns_and_can_be_compiled():
    layer, x = Linear(torch.randn(8, 32)), torch.randn(32)
    with pytest.warns(UserWarning, match="from 32 features to 8 are being unpacked"):
        expected = layer.weight @ x
    assert torch.equal(torch.compile(lambda: layer.weight @ x, fullgraph=True, backend="aot_eager")(), expected)


@pytest.mark.parametrize("dtype", ROUNDING)
def test_rms_norm(dtype):
    weight, x = torch.randn(50).to(dtype), torch.randn(2, 50, 7).to(dtype).mT
    y = RMSNorm(torch.nn.Parameter(weight, False), 1e-3)(x)
    assert y.dtype == dtype
    assert_near(y, functional.rms_norm(x.double(), (50,), weight.double(), 1e-3), ROUNDING[dtype])


@pytest.mark.parametrize("options", [{}, {"bias": False}, {"elementwise_affine": False}])
def test_layer_norm_with_any_residual(options):
    original, x = torch.nn.LayerNorm(50, 1e-3, **options), torch.randn(2, 50, 7).mT + 3
    with torch.no_grad():
        for parameter in original.parameters():
            parameter.normal_()
        norm, reference = LayerNorm.like(original), copy.deepcopy(original).double()
        assert_near(norm(x), reference(x.double()), 1e-6)
        for residual in (torch.randn(2, 7, 50), torch.randn(50), torch.randn(2, 7, 50).bfloat16()):
            assert_near(norm(x, residual), reference(x.double() + residual), 1e-6)
    assert norm.state_dict().keys() == original.state_dict().keys()
    assert torch.equal(*(torch.autograd.grad(each(x.requires_grad_())[0, 0, 0], x)[0] for each in (norm, original)))


@st.composite
def laid_out(draw, shape, dtype):
    """A random tensor whose axes lie in any order in memory, with or without gaps."""
    order = draw(st.permutations(range(len(shape))))
    step = draw(st.sampled_from([1, 1, 1, 2]))
    stored = torch.randn([step * shape[axis] for axis in order]).to(dtype)[(slice(None, None, step),) * len(shape)]
    return stored.permute([order.index(axis) for axis in range(len(shape))])


@st.composite
def attention_calls(draw):
    dtype = draw(st.sampled_from(list(ROUNDING)))
    queries, keys = draw(st.sampled_from([1, 2, 9, 40])), draw(st.sampled_from([1, 5, 9, 70]))
    depth, value_depth = draw(st.sampled_from([(1, 1), (8, 8), (32, 32), (24, 7)]))
    leading = draw(st.lists(st.integers(1, 3), max_size=3))
    group = draw(st.sampled_from([1, 1, 3])) if leading else 1

    def broadcast(shape):
        return [1 if draw(st.integers(0, 4)) == 0 else extent for extent in shape]

    kv_leading = broadcast(leading[:-1]) + leading[-1:]
    leading[-1:] = [group * heads for heads in leading[-1:]]
    tensors = [
        draw(laid_out(shape, dtype))
        for shape in ([*leading, queries, depth], [*kv_leading, keys, depth], [*kv_leading, keys, value_depth])
    ]
    options = {"enable_gqa": group > 1, "scale": draw(st.sampled_from([None, None, 0.3, 0.0]))}
    kind = draw(st.sampled_from(["none", "causal", "bool", "added"]))
    if kind == "causal":
        options["is_causal"] = True
    elif kind != "none":
        mask = draw(laid_out(broadcast([*leading, queries, keys])[draw(st.integers(0, len(leading))) :], dtype))
        options["attn_mask"] = mask > -0.5 if kind == "bool" else mask.masked_fill(mask < -1, -torch.inf)
    return tensors, options


@settings(max_examples=600)
@given(attention_calls(), st.sampled_from([1, 2]))
def test_attention_takes_pytorchs_arguments_and_alignment(call, threads):
    tensors, options = call
    torch.set_num_threads(threads)
    actual = scaled_dot_product_attention(*tensors, **options)
    if "attn_mask" in options and options["attn_mask"].is_floating_point():
        options["attn_mask"] = options["attn_mask"].double()
    with torch.nn.attention.sdpa_kernel(torch.nn.attention.SDPBackend.MATH):
        expected = functional.scaled_dot_product_attention(*(each.double() for each in tensors), **options)
    assert actual.dtype == tensors[0].dtype
    # A bf16 engine also rounds the weights of the values, and those have a size of about 3.
    rounding = ROUNDING[actual.dtype]
    torch.testing.assert_close(actual.double(), expected, rtol=rounding, atol=3 * rounding)


def test_attention_over_nothing_and_over_repeated_rows():
    x, none = torch.randn(2, 3, 4, 8), torch.randn(2, 3, 0, 8)
    assert scaled_dot_product_attention(none, x, x).shape == none.shape
    assert torch.equal(scaled_dot_product_attention(x, none, none), torch.zeros_like(x))
    for index in ((0,), (slice(None), slice(1)), (..., slice(1), slice(None)), (..., slice(1))):
        same = x[index].expand_as(x)
        for tensors in ((same, x, x), (x, same, same)):
            expected = functional.scaled_dot_product_attention(*(each.double().contiguous() for each in tensors))
            assert_near(scaled_dot_product_attention(*tensors), expected, 1e-5)


def test_attention_leaves_dropout_and_float64_to_pytorch():
    x = torch.randn(1, 2, 4, 8)
    assert not scaled_dot_product_attention(x, x, x, dropout_p=1.0).any()
    x = x.double()
    assert torch.equal(scaled_dot_product_attention(x, x, x), functional.scaled_dot_product_attention(x, x, x))


def operator_calls(requires_grad=False):
    x, weight = torch.randn(2, 3, 5, 32, requires_grad=requires_grad), torch.randn(32)
    packed, operators = Linear(torch.randn(32, 32)).packed, torch.ops.nkernels
    return [
        (operators.linear.default, (x, packed, weight, 32, "gelu")),
        (operators.linear.default, (x.transpose(0, 2).bfloat16(), packed, None, 32, None)),
        (operators.normalize.default, (x.transpose(0, 1), None, weight, None, 1e-5, False)),
        (operators.normalize.default, (x, torch.randn_like(x), weight, -weight, 1e-5, True)),
        (operators.attention.default, (x, x[:, :1], x[:, :1, :, :8], None, True, None)),
        (operators.attention.default, (x, x, x, torch.rand(2, 1, 5, 5) > 0.3, False, 0.5)),
    ]


def test_opcheck():
    torch.library.opcheck(torch.ops.nkernels.unpack.default, (Linear(torch.randn(8, 32)).packed, 8, 32))
    for operator, arguments in operator_calls():
        torch.library.opcheck(operator, arguments)
    for operator, arguments in operator_calls(requires_grad=True):
        torch.library.opcheck(operator, arguments, test_utils="test_autograd_registration")


def test_gradients_are_refused_when_they_are_asked_for():
    x = torch.randn(1, 2, 4, 32, requires_grad=True)
    layer = Linear(torch.randn(8, 32))
    results = [operator(*arguments) for operator, arguments in operator_calls(requires_grad=True)]
    results += [layer(x), scaled_dot_product_attention(x.detach(), x.detach(), x)]
    results += [torch.compile(layer, backend="aot_eager")(x)]
    for result in results:
        with pytest.raises(RuntimeError, match="for inference"):
            result.sum().backward()
    with pytest.raises(RuntimeError, match="for inference"):
        torch.func.jvp(layer, (x,), (x,))


def test_bad_input_is_named():
    layer, x = Linear(torch.randn(8, 32)), torch.randn(2, 4, 5, 32)
    for error, message, call in [
        (RuntimeError, r"from 32 features to 8 cannot take x of the shape \(2, 31\)", lambda: layer(torch.ones(2, 31))),
        (TypeError, "x must be float32, bfloat16 or float16, not torch.float64", lambda: layer(x.double())),
        (ValueError, "at least 1 axis", lambda: layer(torch.tensor(1.0))),
        (ValueError, "weights must be one of", lambda: Linear(x[0, 0], None, "Q3")),
        (nk.Error, "pack", lambda: torch.ops.nkernels.linear(x, layer.packed[:100], None, 8, None)),
        (ValueError, "bias", lambda: torch.ops.nkernels.linear(x, layer.packed, torch.ones(7), 8, None)),
        (RuntimeError, "enable_gqa", lambda: scaled_dot_product_attention(x, x[:, :2], x[:, :2])),
        (RuntimeError, "one dtype", lambda: scaled_dot_product_attention(x, x.bfloat16(), x)),
        (RuntimeError, "do not fit", lambda: scaled_dot_product_attention(x, x, x[:, :, :4])),
        (RuntimeError, "attn_mask", lambda: scaled_dot_product_attention(x, x, x, torch.ones(3, 5))),
    ]:
        with pytest.raises(error, match=message):
            call()


def test_calls_run_on_pytorchs_own_threads():
    """A thread of our own pool would spin beside PyTorch's, so there must be none."""
    program = """if True:
        import os, torch, nkernels.torch
        torch.set_num_threads(3)
        x = torch.randn(1024, 1024)
        torch.nn.functional.gelu(x)
        before = len(os.listdir("/proc/self/task"))
        torch.set_num_threads(1)
        layer = nkernels.torch.Linear(x)
        alone = layer(x)
        torch.set_num_threads(3)
        print(torch.equal(layer(x), alone), len(os.listdir("/proc/self/task")) - before)
    """
    assert output_of("-c", program) == "True 0\n"


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="the caller's thread could take all the tasks")
def test_calls_follow_get_num_threads():
    layer, x = Linear(torch.randn(1024, 1024), None, "f32"), torch.randn(2048, 1024)

    def share_of_other_threads(threads):
        torch.set_num_threads(threads)
        time.sleep(0.5)  # until the team has stopped spinning
        process, thread = time.process_time(), time.thread_time()
        for _ in range(4):
            layer(x)
        return 1 - (time.thread_time() - thread) / (time.process_time() - process)

    assert share_of_other_threads(1) < 0.05 < share_of_other_threads(2)


@pytest.mark.parametrize("imports", ["nkernels as nk, torch", "torch._dynamo, nkernels as nk"])
def test_plain_calls_work_inside_a_compiled_function(imports):
    program = f"""if True:
        import {imports}
        pack, x = nk.pack(nk.quantize(torch.randn(48, 64), "Q8_0")), torch.randn(5, 64)
        def function(x):
            out = torch.empty(48, 5).T
            nk.matmul(x * 2, pack, out=out)
            return out + torch.from_numpy(nk.activate(nk.matmul(x.bfloat16(), pack), "gelu"))
        print(torch.equal(torch.compile(function, backend="aot_eager")(x), function(x)))
    """
    assert output_of("-c", program) == "True\n"


def test_autocast_and_vmap():
    layer, x = Linear(torch.randn(8, 32)), torch.randn(4, 3, 32)
    assert torch.equal(torch.vmap(copy.deepcopy(layer))(x), layer(x))
    with torch.autocast("cpu"):
        assert_near(layer(x.bfloat16()), layer(x).double(), 0.02)
        assert scaled_dot_product_attention(x, x.bfloat16(), x).dtype == torch.bfloat16
