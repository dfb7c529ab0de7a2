"""What surrounds the functions: stubs, docstrings, the command line and the examples."""

import ast
import doctest
import os
from pathlib import Path

import nkernels as nk
import pytest
from nkernels import _core
from support import DOCS, output_of, run_manual, run_python

PACKAGE = Path(nk.__file__).parent


def public_names(owner):
    return {name for name in dir(owner) if not name.startswith("_")}


def stub_members(body):
    named = {getattr(getattr(node, "target", None), "id", getattr(node, "name", "_")): node for node in body}
    return {name: node for name, node in named.items() if not name.startswith("_")}


def parameters(function):
    """Each parameter's name, and the defaults, for those that may be positional and for the others."""
    given = function.args
    return [
        ([argument.arg for argument in names], [default and ast.unparse(default) for default in defaults])
        for names, defaults in ((given.args, given.defaults), (given.kwonlyargs, given.kw_defaults))
    ]


@pytest.mark.parametrize(
    ("module", "stub", "offered"),
    [(_core, "_core.pyi", nk), (nk.tile, "tile.pyi", nk.tile), (nk.blas, "blas.pyi", nk.blas)],
)
def test_the_stubs_match_the_module(module, stub, offered):
    assert (PACKAGE / "py.typed").is_file()
    members = stub_members(ast.parse((PACKAGE / stub).read_text(encoding="utf-8")).body)
    assert set(members) == public_names(module)
    for name, node in members.items():
        if isinstance(node, ast.ClassDef):
            assert set(stub_members(node.body)) == public_names(getattr(module, name))
        elif isinstance(node, ast.FunctionDef) and name in public_names(offered):
            signature = getattr(module, name).__doc__.splitlines()[0]
            assert parameters(ast.parse(f"def {signature}: ...").body[0]) == parameters(node), name


def test_everything_public_has_a_docstring():
    members = [getattr(nk, name) for name in nk.__all__] + [getattr(nk.linalg, name) for name in nk.linalg.__all__]
    members += [getattr(nk.blas, name) for name in public_names(nk.blas)]
    for owner in (nk.Pack, nk.AttentionPackedMatrix, nk.PagedCache, nk.Encoded, nk.FilterPack, nk.Layout, nk.tile):
        members += [getattr(owner, name) for name in public_names(owner)]
    for member in members:
        if not isinstance(member, str):
            # nanobind writes a signature even where there is no text.
            assert [line for line in (member.__doc__ or "").splitlines() if line and ") -> " not in line], member


def test_the_command_line_describes_the_library():
    report = output_of("-m", "nkernels")
    assert report == nk.describe()
    assert all(part in report for part in (nk.__version__, nk.isa, "bf16"))
    assert run_python("-m", "nkernels", "--wrong").returncode == 2


def test_nk_isa_caps_the_path_and_no_optional_package_is_imported():
    program = "import sys, nkernels; print(nkernels.isa, {'dask', 'jax', 'ml_dtypes', 'torch'} & set(sys.modules))"
    assert output_of("-c", program, env=os.environ | {"NK_ISA": "portable"}) == "portable set()\n"


def test_a_python_that_refuses_the_gil_is_refused():
    result = run_python("-c", "import sys; sys._is_gil_enabled = lambda: False; import nkernels")
    assert "ImportError: nkernels needs the GIL" in result.stderr


def test_the_first_example():
    assert output_of(DOCS / "examples/first_search.py").startswith("nearest rows: [42, 7000]\n")


def test_the_examples_of_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_manual(with_dask=False)


def test_the_examples_of_the_docstrings():
    runner = doctest.DocTestRunner()
    for owner in (nk, nk.Layout):
        runner.run(doctest.DocTestParser().get_doctest(owner.__doc__, vars(nk).copy(), owner.__name__, None, 0))
    assert runner.tries and not runner.failures


def test_the_exceptions_have_one_base():
    errors = (nk.CacheFullError, nk.MisfitError, nk.PackError, nk.RangeError, nk.linalg.LinAlgError)
    assert all(issubclass(error, nk.Error) for error in errors)
