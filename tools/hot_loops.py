"""Estimates kernels from their object code, for x86-64 and AArch64 CPUs that are not at hand.

For each function whose demangled name matches, it finds the inner loop with the most multiplies and prints its
instructions, multiplies, vector loads from and stores to the stack, moves between vector registers, and multiply-adds.
For each CPU it adds llvm-mca's cycles for one turn and the multiply-adds per cycle. llvm-mca takes every load for a hit
in the first cache and every branch for predicted, so that is the most that its model of the CPU allows.

Only the multiplies of a loop's narrowest operands count as multiply-adds, since wider ones sum or scale their results.
A count of bits is a multiply of 1-bit operands, and an AMX tile is taken to be full. llvm-mca has only a placeholder
for the time of an AMX instruction, so its cycles for such a loop mean nothing.

example: hot_loops.py 'TileLoop<.*Int8Engine' --cpus neoverse-n1,neoverse-v2 libkernels_neondot.a
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass

Code = dict[int, str]  # a function's instructions, by rising address

ITERATIONS = 100  # enough to hide the cycles in which the pipeline fills
BRANCH = re.compile(r"^(j\w+|b|b\.\w+|[ct]bn?z) .*?0x([0-9a-f]+)$")
NEVER_FALLS_THROUGH = re.compile(r"(jmpq?|retq?|ud2|b|br|brk)( |$)")
VECTOR = re.compile(r"%[xyz]mm\d|^(ld|st)\w* (\{ v|[qds])\d")
STORE = re.compile(r"^st|\)( \{%k\d\})?$")
MOVE = re.compile(r"v?mov(ap[sd]|up[sd]|dq[au]\d*) %.mm\d+, %.mm\d+$|mov v\d+\.\d+b, v\d+\.\d+b$")

# The bits of an operand, by mnemonic.
X86_MULTIPLIES = {
    r"vpopcnt[bwdq]": 1,
    r"vpdpb[su]{2}ds?|v?pmaddubsw|tdpb[su]{2}d": 8,
    r"vpdpwssds?|v?pmaddwd|v?pmullw|[vt]dpbf16ps": 16,
    r"(vfn?m(add|sub)\d+|v?mul)ps|v?pmulld": 32,
    r"(vfn?m(add|sub)\d+|v?mul)pd|vpmullq|v?pmulu?dq": 64,
}
X86_REGISTER_BITS = {"x": 128, "y": 256, "z": 512, "t": 16 * 16 * 512}  # each of 16 rows meets each of 16 columns
ARM_MULTIPLY = re.compile(r"(cnt|f?(?:mul|ml[as])|(?:[su]|us|su|bf)dot|[su](?:mull|ml[as]l))(2?) v\S+ v\d+\.(\d+)(\w)")
ARM_LANE_BITS = {"b": 8, "h": 16, "s": 32, "d": 64}


@dataclass(frozen=True)
class Multiply:
    operand_bits: int
    products: int


def multiply_of(instruction: str) -> Multiply | None:
    if arm := ARM_MULTIPLY.match(instruction):
        mnemonic, upper_half, lanes, lane = arm.groups()
        bits = 1 if mnemonic == "cnt" else ARM_LANE_BITS[lane]
        return Multiply(bits, int(lanes) * ARM_LANE_BITS[lane] // bits // (2 if upper_half else 1))
    for mnemonics, bits in X86_MULTIPLIES.items():
        if x86 := re.search(rf"\b(?:{mnemonics}) .*%(?P<register>[xyzt])mm", instruction):
            return Multiply(bits, X86_REGISTER_BITS[x86["register"]] // bits)
    return None


def multiplies_in(loop: list[str]) -> list[Multiply]:
    return [multiply for multiply in map(multiply_of, loop) if multiply]


def multiply_adds(loop: list[str]) -> int:
    multiplies = multiplies_in(loop)
    narrowest = min(multiply.operand_bits for multiply in multiplies)
    return sum(multiply.products for multiply in multiplies if multiply.operand_bits == narrowest)


def functions(listing: str) -> Iterator[tuple[str, Code]]:
    for name, body in re.findall(r"^[0-9a-f]+ <(.*)>:\n((?:.+\n)+)", listing, re.MULTILINE):
        lines = re.findall(r"^ *([0-9a-f]+):\s+(.*?)(?:\s+(?:<|# |//).*)?$", body, re.MULTILINE)
        yield name, {int(address, 16): " ".join(text.split()) for address, text in lines}


def successors_in(code: Code) -> dict[int, list[int]]:
    successors = {}
    for address, following in zip(code, [*list(code)[1:], -1], strict=True):
        targets = [] if NEVER_FALLS_THROUGH.match(code[address]) else [following]
        if branch := BRANCH.match(code[address]):
            targets.append(int(branch[2], 16))
        successors[address] = [target for target in targets if target in code]
    return successors


def shortest_cycle(successors: dict[int, list[int]], start: int) -> list[int]:
    """The addresses from `start` until it comes again, or none if it never does."""
    before: dict[int, int] = {}
    queue = [start]
    for address in queue:
        for target in successors[address]:
            if target not in before:
                before[target] = address
                queue.append(target)
        if start in before:
            cycle = [before[start]]
            while cycle[-1] != start:
                cycle.append(before[cycle[-1]])
            return cycle[::-1]
    return []


def hottest_loop(code: Code) -> list[str]:
    """Follows the branches, because a compiler may scatter a loop's blocks. Empty if no loop multiplies."""
    successors = successors_in(code)
    multiplying = {address for address in code if multiply_of(code[address])}
    heads = {target for address in code for target in successors[address] if target <= address}
    inner: list[list[int]] = []
    taken: set[int] = set()
    for cycle in sorted((shortest_cycle(successors, head) for head in sorted(heads)), key=len):
        # One that has the multiplies of a shorter cycle goes around that loop.
        if multiplying.intersection(cycle) and taken.isdisjoint(cycle):
            inner.append(cycle)
            taken |= multiplying.intersection(cycle)
    hottest = max(inner, key=lambda cycle: len(multiplying.intersection(cycle)), default=[])
    return [code[address] for address in hottest]


def stack_traffic(loop: list[str], code: Code) -> tuple[int, int]:
    """The loads and the stores of vectors. The frame register counts only in a function that sets it up."""
    has_frame = any(text == "movq %rsp, %rbp" or re.match(r"(mov|add) x29, sp", text) for text in code.values())
    stack = r"\(%r[sb]p|\[(sp|x29)" if has_frame else r"\(%rsp|\[sp"
    accesses = [text for text in loop if VECTOR.search(text) and re.search(stack, text)]
    stores = sum(1 for text in accesses if STORE.search(text))
    return len(accesses) - stores, stores


def output_of(command: list[str], text: str = "") -> str:
    result = subprocess.run(command, input=text, capture_output=True, text=True)
    if result.returncode != 0 or "not a recognized processor" in result.stderr:
        complaint = result.stderr.partition("\n")[0]
        sys.exit(f"{' '.join(command)}\n{complaint}")
    return result.stdout


def cycles_per_turn(loop: list[str], mca: list[str]) -> float:
    source = "".join(re.sub(r"0x\w+$", "top", text) + "\n" if BRANCH.match(text) else text + "\n" for text in loop)
    report = output_of([*mca, f"--iterations={ITERATIONS}", "--all-views=false", "--summary-view"], "top:\n" + source)
    return int(re.findall(r"Total Cycles: +(\d+)", report)[0]) / ITERATIONS


def figures_of(loop: list[str], code: Code, models: list[list[str]]) -> str:
    loads, stores = stack_traffic(loop, code)
    moves = sum(1 for text in loop if MOVE.match(text))
    products = multiply_adds(loop)
    counts = f"{len(loop):6} {len(multiplies_in(loop)):5} {loads:7} {stores:6} {moves:5} {products:9}"
    turns = (cycles_per_turn(loop, mca) for mca in models)
    return counts + "".join(f" {cycles:9.1f} {products / cycles:6.1f}" for cycles in turns)


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pattern", type=re.compile, help="a regular expression, sought in names without namespaces")
    parser.add_argument("objects", nargs="+", help="object files or archives")
    parser.add_argument("--cpus", type=lambda text: text.split(","), default=[], help="LLVM's names, with commas")
    parser.add_argument("--llvm", default="22", help="the version of llvm-objdump and llvm-mca (default: 22)")
    parser.add_argument("--list", action="store_true", help="print each loop's instructions too")
    arguments = parser.parse_intermixed_args()

    print(f"{'':20}{'spills':^14}{'':15}" + "".join(f" {cpu:>16}" for cpu in arguments.cpus))
    print("instr.  mul.   loads stores moves mul.-adds" + "    cycles /cycle" * len(arguments.cpus))
    found = False
    for path in arguments.objects:
        listing = output_of([f"llvm-objdump-{arguments.llvm}", "-d", "--demangle", "--no-show-raw-insn", path])
        triple = "aarch64" if "file format elf64-littleaarch64" in listing else "x86_64"
        models = [[f"llvm-mca-{arguments.llvm}", f"--mtriple={triple}", f"--mcpu={cpu}"] for cpu in arguments.cpus]
        for full_name, code in functions(listing):
            name = re.sub(r"\bnk::([a-z]\w*::)?|\(anonymous namespace\)::", "", full_name)
            if arguments.pattern.search(name) and (loop := hottest_loop(code)):
                found = True
                print(f"{figures_of(loop, code, models)}  {name}")
                if arguments.list:
                    print("".join(f"        {text}\n" for text in loop))
    return None if found else "no function of that name has a loop that multiplies"


if __name__ == "__main__":
    sys.exit(main())
