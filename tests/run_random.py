#!/usr/bin/env python3
"""Compiles random IR functions and Csmith programs with eqsel at random budgets, and compares them with llc's code
under QEMU; GPU code is only interpreted. Each failure or fallback is saved as a file that shows it."""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from runner import execute
from runner.generate import PREAMBLE, random_function
from runner.loops import random_loops
from runner.testfile import read_test
from runner.tools import EQSEL, ROOT, TARGETS, THUMB_TARGETS, Failure, Target, link, run, run_all

FUNCTIONS_IN_A_MODULE = 200
FUNCTIONS_AT_O3 = 10  # exact extraction takes a fifth of a second on one
INPUTS = 24
CSMITH_SECONDS = 2
CPUS = {"aarch64": ("generic", "neoverse-n1", "cortex-a55"), "arm": ("generic", "cortex-a15", "cortex-a9"),
        "amdgpu": ("gfx700", "gfx900", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1151", "gfx1201"),
        "thumb": ("generic", "cortex-a15", "cortex-a9"), "cortex-m": ("cortex-m4", "cortex-m7", "cortex-m33"),
        "thumb1": ("cortex-m0", "cortex-m0plus", "cortex-m23")}


def random_flags(source: random.Random, target: Target, most_steps: int) -> list[str]:
    budget = source.choice(("-O1", "-O2", "-O2", "-O2", "-O3", "-Os", f"--bisect={source.randrange(most_steps)}"))
    return [budget, f"-mcpu={source.choice(CPUS[target.name])}"]


def for_gpu(function: str, source: random.Random) -> str:
    """Gives the function one of the address spaces, and makes some of its parameters uniform."""
    header, body = function.split("\n", 1)
    share = source.choice((0, 0.5, 1))
    header = re.sub(r"(?<=\w) (?=%(p|q|a[012])\b)", lambda _: " inreg " if source.random() < share else " ", header)
    space = "" if "@mix" in body else source.choice(("", *(f" addrspace({number})" for number in (1, 1, 3, 5))))
    alignment = source.choice(("align 1", "align 1", "align 4", "align 16"))
    return re.sub(r"\bptr\b", "ptr" + space, f"{header}\n{body}").replace("align 1\n", alignment + "\n")


class Campaign:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.fallbacks: list[str] = []

    def compile(self, source: Path, flags: list[str]) -> Path:
        output = source.with_suffix(".s")
        stats = run(EQSEL, "opt", source, "-j1", "-verify-machineinstrs", "--stats=-", "-o", output, *flags)
        for function in json.loads(stats)["functions"]:
            if "reason" in function:
                self.fallbacks.append(function["reason"])
                self.save(f"fallbacks/{function['name']}.ll", source.read_text())
        return output

    def save(self, name: str, contents: str) -> Path:
        path: Path = self.options.save / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(contents)
        return path

    def module_problems(self, target: Target, text: str) -> list[str]:
        path = Path(tempfile.mkdtemp(dir=self.scratch), "random.ll")
        path.write_text(text)
        test = read_test(path, target)
        try:
            harness = self.scratch / f"{target.name}.o"
            assembly = self.compile(path, test.flags)
            problems = execute.complaints(test, target, assembly, harness, INPUTS) if target.qemu else []
            run(EQSEL, "check", path, "-j1", f"--inputs={INPUTS}", *test.flags)
        except Failure as failure:
            return [str(failure)]
        return problems and [*problems, "`eqsel check` finds no difference: suspect import, a meaning, or llc itself"]

    def check_functions(self, target: Target, flags: list[str], functions: dict[str, str]) -> None:
        """Halves a module that fails for as long as one half still does."""
        header = f"; flags: {' '.join(flags)}\n{PREAMBLE}"
        names = list(functions)
        problems = self.module_problems(target, header + "".join(functions.values()))
        suspects = [name for name in names if any(f"{name}(" in each or f"{name}'" in each for each in problems)]
        while problems and len(names) > 1:
            for part in (suspects[:1], names[: len(names) // 2], names[len(names) // 2 :]):
                if part and (found := self.module_problems(target, header + "".join(map(functions.__getitem__, part)))):
                    names, problems, suspects = part, found, []
                    break
            else:
                break
        if problems:
            saved = self.save(f"{target.name}/{names[0]}.ll", header + "".join(map(functions.__getitem__, names)))
            raise Failure("\n".join([f"saved as {saved}", *problems])[:2000])

    def generate(self, name: str) -> str:
        source = random.Random(name)
        if random.Random(f"kind of {name}").random() < self.options.loops:
            return random_loops(name, source)
        return random_function(name, source, self.options.vectors)

    def check_module(self, target: Target, first: int, count: int) -> None:
        source = random.Random(f"module {self.options.seed} {first}")
        names = [f"f{self.options.seed}_{number}" for number in range(first, first + count)]
        functions = {name: self.generate(name) for name in names}
        if not target.qemu:
            functions = {name: for_gpu(function, random.Random(name)) for name, function in functions.items()}
        flags = random_flags(source, target, 30 * count)
        if flags[0] == "-O3" and count > FUNCTIONS_AT_O3:
            self.check_functions(target, flags, {name: functions.pop(name) for name in names[:FUNCTIONS_AT_O3]})
            flags[0] = "-O2"
        self.check_functions(target, flags, functions)

    def check_program(self, target: Target, number: int) -> None:
        source = random.Random(f"program {self.options.seed} {number}")
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        # Csmith takes the addresses of packed fields, which is undefined.
        program = run("csmith", "--seed", source.getrandbits(31), "--no-packed-struct", "--max-funcs", 5, cwd=folder)
        ir = folder / "program.ll"
        run("clang-22", *target.clang_arguments, source.choice(("-O1", "-O2", "-O2")), "-w", "-I/usr/include/csmith",
            "-S", "-emit-llvm", "-o", ir, "-xc", "-", stdin=program)
        run("llc-22", "-O1", "-filetype=obj", ir, "-o", folder / "reference.o")
        flags = random_flags(source, target, 2000)[:1]
        try:
            ours = link(target, [self.compile(ir, [*flags, *target.llc_flags])], folder / "ours")
            reference = [str(target.qemu), str(link(target, [folder / "reference.o"], folder / "reference"))]
            expected = subprocess.run(reference, capture_output=True, timeout=CSMITH_SECONDS, check=True).stdout
            if (found := run(target.qemu, ours)) != expected:
                raise Failure(f"it prints {found!r}, but llc's code prints {expected!r}")
        except subprocess.TimeoutExpired:
            print(f"program {number} ({target.name}) is compiled but not compared: llc's code runs too long")
        except subprocess.CalledProcessError:
            print(f"program {number} ({target.name}) is compiled but not compared: llc's code dies")
        except Failure as failure:
            saved = self.save(f"{target.name}/csmith{self.options.seed}_{number}.ll", ir.read_text())
            raise Failure(f"saved as {saved}, which fails with {flags[0]}\n{failure}"[:2000]) from failure


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--functions", type=int, default=40, help="how many random functions, for each target")
    parser.add_argument("--programs", type=int, default=1, help="how many Csmith programs, for each target")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--vectors", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--loops", type=float, default=0.25, help="the share that is mostly induction variables")
    parser.add_argument("--target", choices=[target.name for target in TARGETS + THUMB_TARGETS], help="test only this target")
    parser.add_argument("--save", type=Path, default=Path(EQSEL).parent / "failures", help="where to save failures")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        campaign = Campaign(options, Path(scratch))
        jobs: dict[str, Callable[[], None]] = {}
        for target in [target for target in TARGETS + THUMB_TARGETS if options.target in (None, target.name)]:
            harness = Path(scratch, f"{target.name}.o")
            if target.qemu:
                run("clang-22", *target.clang_arguments, "-O2", "-c", ROOT / "tests/runner/harness.c", "-o", harness)
            for first in range(0, options.functions, FUNCTIONS_IN_A_MODULE):
                count = min(FUNCTIONS_IN_A_MODULE, options.functions - first)
                jobs[f"functions from {first} ({target.name})"] = partial(campaign.check_module, target, first, count)
            for number in range(options.programs if target.qemu and not target.base else 0):
                jobs[f"program {number} ({target.name})"] = partial(campaign.check_program, target, number)
        status = run_all(lambda job: job(), jobs)
    for reason, count in Counter(campaign.fallbacks).most_common(10):
        print(f"{count} left to LLVM: {reason}")
    return status


if __name__ == "__main__":
    sys.exit(main())
