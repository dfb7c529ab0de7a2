"""Every release must open the pickles that earlier ones wrote, so those files and `objects` may only gain entries.

To write the file of a new release, run this module with its name.
"""

import pickle
import sys
from pathlib import Path

import nkernels as nk
import numpy as np
import pytest

FIXTURES = Path(__file__).parents[3] / "tests" / "fixtures"
ROWS = (np.arange(6 * 64) ** 2 % 61 - 30).reshape(6, 64).astype(np.float32)


def objects(release):
    made = {
        "pack": nk.pack(ROWS, "bf16"),
        "gguf": nk.view_gguf(np.abs(ROWS[:, :34]).astype(np.uint8), "Q8_0"),
        "scaled": nk.quantize(ROWS, "nvfp4"),
        "experts": nk.pack(nk.quantize(ROWS.reshape(2, 3, 64), "mxfp4")),
        "codebook": nk.from_codebook(np.abs(ROWS[:, :8]).astype(int) % 6, ROWS[:, :2]),
        "attention": nk.AttentionPackedMatrix(ROWS.reshape(6, 2, 32), -ROWS.reshape(6, 2, 32), "f16"),
        "filters": nk.FilterPack(ROWS.astype(np.int8).reshape(6, 16, 2, 2), groups=2),
        "layout": nk.Layout(2).with_dimension(10, {1: nk.Bound("step", 4)}, offset=-1).split(0, 4),
    }
    if release != "1.0":
        made["codes"] = nk.compress(ROWS, 4)
    return made


def contents(thing):
    if hasattr(thing, "to_bytes"):
        return repr(thing), thing.to_bytes()
    return thing if isinstance(thing, nk.Layout) else (thing.format, nk.dequantize(thing).tolist())


@pytest.mark.parametrize("release", ["1.0", "1.1"])
def test_a_releases_pickles_hold_what_they_held(release):
    opened, fresh = pickle.loads((FIXTURES / f"python-{release}.pickle").read_bytes()), objects(release)
    assert opened.keys() == fresh.keys()
    for name, thing in opened.items():
        assert type(thing) is type(fresh[name])
        assert contents(thing) == contents(fresh[name]), name
    assert (nk.dots(ROWS, opened["pack"]) == ROWS @ ROWS.T).all()
    assert opened["experts"].experts == 2


if __name__ == "__main__":
    with (FIXTURES / f"python-{sys.argv[1]}.pickle").open("xb") as file:
        pickle.dump(objects(sys.argv[1]), file)
