"""Keeps torch.compile from tracing this package's Python, so that a call of ours is a plain break in its graph.

PyTorch's tracer, Dynamo, would replace NumPy with its own imitation, which has no views of foreign memory and none of
the narrow types. It has a list of the modules that it leaves alone. We never import PyTorch, so if that list is not
loaded yet, we wait until somebody loads it.
"""

import contextlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

_RULES = "torch._dynamo.trace_rules"


def _exempt(rules: ModuleType) -> None:
    """The layers of nkernels.torch are meant to be traced, and an entry for the whole package would include them."""
    # The list is private to PyTorch. If a later one has changed it, importing that must still succeed.
    with contextlib.suppress(Exception):
        for source in Path(__file__).parent.glob("*.py"):
            if source.stem != "__init__":
                rules.add(f"nkernels.{source.stem}")


class _RulesFinder:
    """Finds that one module as Python would, and has it exempt us once it has run."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, _target: ModuleType | None = None, /) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == _RULES else None
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_and_exempt(module: ModuleType) -> None:
                run(module)
                _exempt(module)

            spec.loader.exec_module = run_and_exempt  # type: ignore[method-assign]
        return spec


def exempt_from_tracing() -> None:
    if _RULES in sys.modules:
        _exempt(sys.modules[_RULES])
    else:
        sys.meta_path.insert(0, _RulesFinder)
