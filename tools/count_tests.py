"""Sums up test logs as one line: "N passed, N failed", then ", N skipped" if any were. Fails if any test did.

usage: count_tests.py LOG...

A log's suffix says whose it is: .json Meson's, .xml pytest's, .cargo the output of `cargo test`, and .status one
script's exit status. A log that is missing or holds no result counts as a failure, since its tests never ran.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree


def meson_results(text: str) -> Iterator[str]:
    outcomes = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped"}
    for line in text.splitlines():
        yield outcomes.get(json.loads(line)["result"], "failed")


def pytest_results(text: str) -> Iterator[str]:
    for case in ElementTree.fromstring(text).iter("testcase"):
        tags = {child.tag for child in case}
        yield "failed" if tags & {"failure", "error"} else "skipped" if "skipped" in tags else "passed"


def cargo_results(text: str) -> Iterator[str]:
    results = []
    for passed, failed, ignored in re.findall(
        r"^test result: .* (\d+) passed; (\d+) failed; (\d+) ignored", text, re.M
    ):
        results += ["passed"] * int(passed) + ["failed"] * int(failed) + ["skipped"] * int(ignored)
    # A program that crashes or does not compile prints no summary.
    if "failed" not in results and re.search(r"^error\b", text, re.M):
        results.append("failed")
    yield from results


def status_results(text: str) -> Iterator[str]:
    yield "failed" if int(text) else "passed"


READERS = {".json": meson_results, ".xml": pytest_results, ".cargo": cargo_results, ".status": status_results}


def main() -> int:
    counts: Counter[str] = Counter()
    for log in map(Path, sys.argv[1:]):
        results = list(READERS[log.suffix](log.read_text(encoding="utf-8"))) if log.is_file() else []
        counts.update(results or ["failed"])
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
