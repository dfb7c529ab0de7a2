"""Runs the built examples as a user would: on small made-up data sets, and on missing and damaged files.

usage: test_examples.py FIRST_PRODUCT SAVED_SEARCH FASHION_MNIST
"""

import gzip
import random
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

FIRST_PRODUCT, SAVED_SEARCH, FASHION_MNIST = sys.argv[1:4]
TRAIN_IMAGES, TRAIN_LABELS = "train-images-idx3-ubyte.gz", "train-labels-idx1-ubyte.gz"


def idx(data, *shape):
    return gzip.compress(struct.pack(f">HBB{len(shape)}I", 0, 8, len(shape), *shape) + bytes(data))


def data_set():
    """Each training image comes twice, the second time mislabelled, so that ties count."""
    generator = random.Random(1)
    # An image of all 255 has the largest dot with every other, so it wins if the norms are forgotten.
    images = [generator.randbytes(784) for _ in range(39)] + [b"\xff" * 784]
    chosen = [generator.randrange(40) for _ in range(301)]
    return {
        TRAIN_IMAGES: idx(b"".join(images * 2), 80, 28, 28),
        TRAIN_LABELS: idx(range(80), 80),
        "t10k-images-idx3-ubyte.gz": idx((pixel ^ 1 for i in chosen for pixel in images[i]), 301, 28, 28),
        "t10k-labels-idx1-ubyte.gz": idx([255, *chosen[1:]], 301),
    }


def classify(files):
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            if content is not None:
                (Path(folder) / name).write_bytes(content)
        return subprocess.run([FASHION_MNIST, folder], capture_output=True, text=True)


class Examples(unittest.TestCase):
    def test_first_product(self):
        self.assertEqual(subprocess.check_output([FIRST_PRODUCT], text=True), "4 2\n10 5\n")

    def test_saved_search(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "points.pack"
            for _ in ("builds", "reopens"):
                output = subprocess.check_output([SAVED_SEARCH, path], text=True)
                self.assertEqual(output, "row 2 at 1\nrow 4 at 2\nrow 1 at 5\n")
            good = path.read_bytes()
            damaged = {
                "NK_ERROR_PACK_TRUNCATED": good[:-1],
                "NK_ERROR_PACK_CORRUPT": good[:130] + bytes([good[130] ^ 1]) + good[131:],
                "NK_ERROR_NOT_A_PACK": b"some text" * 100,
            }
            for status, content in damaged.items():
                with self.subTest(status):
                    path.write_bytes(content)
                    result = subprocess.run([SAVED_SEARCH, path], capture_output=True, text=True)
                    self.assertEqual((result.returncode, result.stdout), (1, ""))
                    self.assertIn(status, result.stderr)

    def test_nearest_image(self):
        result = classify(data_set())
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("300 of 301 right", result.stdout)
        self.assertTrue(result.stderr.endswith("searched  100%\n"), result.stderr)

    def test_bad_files(self):
        files = data_set()
        good = files[TRAIN_IMAGES]
        cases = {
            "missing": (None, "cannot open"),
            "empty": (b"", "damaged"),
            "not gzip": (gzip.decompress(good), "damaged"),
            "cut in the data": (good[: len(good) // 2], "damaged"),
            "cut in the trailer": (good[:-3], "damaged"),
            "wrong checksum": (good[:-8] + bytes([good[-8] ^ 1]) + good[-7:], "damaged"),
            "too few pixels": (idx(bytes(784), 80, 28, 28), "damaged"),
            "too many pixels": (idx(bytes(784 * 81), 80, 28, 28), "damaged"),
            "not IDX": (gzip.compress(b"some text"), "other data"),
            "labels for images": (files[TRAIN_LABELS], "other data"),
            "no images": (idx(b"", 0, 28, 28), "other data"),
            "huge": (idx(b"", *[2**32 - 1] * 3), "other data"),
            "fewer images than labels": (idx(bytes(784), 1, 28, 28), "one label for each image"),
        }
        for case, (content, message) in cases.items():
            with self.subTest(case):
                result = classify(files | {TRAIN_IMAGES: content})
                self.assertEqual((result.returncode, result.stdout), (1, ""))
                self.assertIn(message, result.stderr)
                self.assertNotIn("Sanitizer", result.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
