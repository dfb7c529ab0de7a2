"""Writing to memory that another library owns. with_torch.py has the real PyTorch and JAX."""

import sys
from types import SimpleNamespace

import nkernels as nk
import numpy as np
import pytest
from dlpack_tensor import IS_COPIED, READ_ONLY, Flagged, Tensor
from support import Lent, assert_same
from writing_calls import WRITING_CALLS, A, written_by


def frozen(array):
    view = array.view()
    view.flags.writeable = False
    return view


class Old(Lent):
    """A producer from before DLPack 1.0, whose capsules have no flags."""

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()


class OldWithArray(Old):
    def __array__(self, dtype=None, copy=None):
        return frozen(self.array)


class OldWithInterface(Old):
    __array_interface__ = property(lambda self: frozen(self.array).__array_interface__)


class OldWithFlags(Old):
    flags = SimpleNamespace(writeable=False)


class OldWithBuffer(bytes):
    def __new__(cls, array):
        made = super().__new__(cls, array.tobytes())
        made.array = array
        return made

    __dlpack__ = Old.__dlpack__


class OldCopier(Lent):
    def __dlpack__(self, stream=None):
        return self.array.copy().__dlpack__()


class Copier(Lent):
    def __dlpack__(self, *, copy=None, **options):
        if copy is False:
            raise BufferError("only a copy can be exported")
        return self.array.__dlpack__(copy=True, **options)


REFUSED = {
    "read-only flag": (lambda array: Flagged(array, READ_ONLY), "read-only"),
    "__array__": (OldWithArray, "read-only"),
    "__array_interface__": (OldWithInterface, "read-only"),
    "flags": (OldWithFlags, "read-only"),
    "buffer": (OldWithBuffer, "read-only"),
    "copied flag": (lambda array: Flagged(array, IS_COPIED), "only a copy"),
    "silent copy": (OldCopier, "only a copy"),
    "needs a copy": (Copier, "writable"),
}


@pytest.mark.parametrize("name", WRITING_CALLS)
def test_a_target_is_written_only_if_it_is_writable_and_no_copy(name):
    shape, dtype, call = WRITING_CALLS[name]
    for lend, cause in REFUSED.values():
        array = np.ones(shape, dtype)
        with pytest.raises(TypeError, match=cause):
            call(lend(array))
        assert (array == 1).all()
    for lend in (Lent, Old, lambda array: Flagged(array, 0)):
        array = np.ones(shape, dtype)
        call(lend(array))
        assert_same(array, written_by(name))


@pytest.mark.parametrize("kind", REFUSED)
def test_what_cannot_be_written_can_be_read(kind):
    assert_same(nk.convert(REFUSED[kind][0](A.copy())), A)


def test_a_target_is_given_back():
    tensor = Tensor(A.copy(), "f32")
    nk.tile.zero(tensor)
    assert tensor.loans == 0


class TorchTensor(Lent):
    """As much of a PyTorch leaf tensor as a write needs."""

    is_leaf = True

    def __init__(self, array, *, requires_grad=False, inference=False):
        super().__init__(array)
        self.requires_grad, self.is_inference, self.was_written = requires_grad, lambda: inference, False

    def detach(self):
        return TorchTensor(self.array)


@pytest.fixture
def torch(monkeypatch):
    graph = SimpleNamespace(increment_version=lambda tensor: setattr(tensor, "was_written", True))
    module = SimpleNamespace(Tensor=TorchTensor, autograd=SimpleNamespace(graph=graph))
    module.is_grad_enabled, module.is_inference_mode_enabled = lambda: True, lambda: False
    monkeypatch.setitem(sys.modules, "torch", module)
    return module


@pytest.mark.parametrize("name", WRITING_CALLS)
def test_autograd_hears_of_a_write_and_may_forbid_it(torch, name):
    shape, dtype, call = WRITING_CALLS[name]
    parameter = TorchTensor(np.ones(shape, dtype), requires_grad=True)
    for tensor, cause in ((parameter, "no_grad"), (TorchTensor(parameter.array, inference=True), "inference_mode")):
        with pytest.raises(RuntimeError, match=cause):
            call(tensor)
    assert (parameter.array == 1).all()
    assert not parameter.was_written
    torch.is_grad_enabled = lambda: False
    call(parameter)
    assert parameter.was_written
    assert_same(parameter.array, written_by(name))
