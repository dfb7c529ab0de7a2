"""Draws made-up runs, and reads the bars back from the SVG."""

import unittest
from xml.etree import ElementTree

from draw_chart import Axis, Bar, bars_by_peer, draw, merged


def case(name, ratio, peer="oneDNN brg", inexact=False):
    return {"name": name, "ratio": ratio, "baseline": {"name": peer, "inexact": inexact}}


def run(*results, cpu="A & B", quick=False):
    return {"cpu": cpu, "path": "avx2", "quick": quick, "results": list(results)}


class Chart(unittest.TestCase):
    def test_a_later_case_replaces_an_earlier_one(self):
        first = run(case("conv-nchw/a/t1", 1), case("conv-nchw/b/t1", 2))
        _, results = merged([first, run(case("conv-nchw/a/t1", 3, inexact=True))])
        self.assertEqual(bars_by_peer(results), {"oneDNN": [Bar("i8 convolution, NCHW", [3, 2], True)]})

    def test_only_one_thread_beside_the_peer_counts(self):
        others = [
            case("gguf-int8/Q4_0/1x8x8/t2", 5, "ggml"),
            case("gguf-in-place/Q4_0/512x8x8/t1", 5, "packed"),
            case("blas/f32-numpy/8x8x8/t1", 5, "NumPy"),
            {"name": "linalg/f32-lu/8x8/t1"},
        ]
        groups = bars_by_peer([*others, case("gguf-int8/Q4_0/16x8x8/t1", 2, "ggml")])
        self.assertEqual(groups, {"ggml": [Bar("GGUF matmul, more rows", [2], False)]})
        self.assertRaisesRegex(ValueError, "no case", bars_by_peer, others)

    def test_runs_that_cannot_share_a_chart_are_refused(self):
        self.assertRaisesRegex(ValueError, "different machines", merged, [run(), run(cpu="C")])
        self.assertRaisesRegex(ValueError, "quick", merged, [run(quick=True)])

    def test_bars_go_from_one_to_the_geometric_mean(self):
        ratios = {"conv-nchw/a/t1": 2, "conv-nchw/b/t1": 8, "conv-nhwc/a/t1": 0.25, "conv-nhwc/b/t1": 1}
        machine, results = merged([run(*(case(name, ratio) for name, ratio in ratios.items()))])
        svg = ElementTree.fromstring(draw(machine, bars_by_peer(results)))
        place = Axis(-2, 3).place
        self.assertEqual(place(8) - place(4), place(1) - place(0.5))
        for style, left, right in [("win", 1, 4), ("loss", 0.5, 1)]:
            (bar,) = svg.findall(f"*[@class='{style}']")
            self.assertEqual(float(bar.get("x")), place(left))
            self.assertEqual(float(bar.get("width")), place(right) - place(left))
        self.assertLessEqual({"One thread of A & B, avx2 path", "4.00", "0.25 to 1.00"}, set(svg.itertext()))


if __name__ == "__main__":
    unittest.main()
