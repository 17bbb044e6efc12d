#!/usr/bin/env python3
"""Builds C and C++ programs with `eqsel cc` and with clang, runs both under QEMU, and compares what they print."""

import re
import sys
import tempfile
from pathlib import Path

from runner.tools import CPU_TARGETS, EQSEL, ROOT, Failure, Target, argument_parser, find_files, run, run_all

COMMON_FLAGS = ("-static", "-fuse-ld=lld", "-ffp-contract=off", "-lm")


def output_of(compiler: list[str], source: Path, target: Target) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program")
        libraries = ["-lstdc++"] if source.suffix == ".cpp" else []
        run(*compiler, *target.clang_arguments, source, *libraries, *COMMON_FLAGS, "-o", program)
        return run(target.qemu, program).decode(errors="replace").splitlines()


def check(job: tuple[Path, Target]) -> None:
    source, target = job
    text = source.read_text()
    fallback = "llvm" if re.search(rf"^// fallback(\({target.name}\))?:", text, re.M) else "none"
    expected = output_of(["clang-22", "-O0"], source, target)
    if not expected:
        raise Failure("it prints nothing")
    for flags in re.findall(rf"^// flags(?:\({target.name}\))?: (.*)", text, re.M) or ["-O2"]:
        compiler = [EQSEL, "cc", f"--eqsel-fallback={fallback}", "--eqsel-verify-machineinstrs", *flags.split()]
        for ours, theirs in zip([*output_of(compiler, source, target), "nothing more"], [*expected, "nothing more"]):
            if ours != theirs:
                raise Failure(f"with {flags}, it printed\n    {ours}\nwhere clang's build printed\n    {theirs}")


def main() -> int:
    options = argument_parser(__doc__, ROOT / "tests/programs").parse_args()
    return run_all(check, {f"{path} ({target.name})": (path, target) for path in find_files(options.paths, "*.c*")
                           for target in CPU_TARGETS if options.target in (None, target.name)})


if __name__ == "__main__":
    sys.exit(main())
