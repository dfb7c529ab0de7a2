"""Sums up Meson's testlog.json as one line: "N passed, N failed", then ", N skipped" if any were."""

import json
import sys
from pathlib import Path


def main() -> None:
    with Path(sys.argv[1]).open(encoding="utf-8") as log:
        results = [json.loads(line)["result"] for line in log]
    passed = results.count("OK") + results.count("EXPECTEDFAIL")
    skipped = results.count("SKIP")
    print(f"{passed} passed, {len(results) - passed - skipped} failed" + (f", {skipped} skipped" if skipped else ""))


if __name__ == "__main__":
    main()
