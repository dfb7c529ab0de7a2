"""Prints the version, the CPU, the path chosen for it and the kernels. NK_ISA=name caps the path."""

import argparse

from . import describe

if __name__ == "__main__":
    argparse.ArgumentParser(prog="python -m nkernels", description=__doc__).parse_args()
    print(describe(), end="")
