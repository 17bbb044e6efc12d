#!/usr/bin/env python3
"""Runs the file tests: compiles each with eqsel, and checks the instructions and what they compute."""

import json
import re
import sys
import tempfile
from pathlib import Path

from runner import assembly, execute
from runner.testfile import Function, TestFile, read_test
from runner.tools import (ARM, CPU_TARGETS, EQSEL, ROOT, TARGETS, THUMB, THUMB_TARGETS, Failure, Target, argument_parser,
                          find_files, run, run_all)


def fallback_complaints(function: Function, reason: str | None) -> list[str]:
    wanted = next((directive.text for directive in function.directives if directive.kind == "fallback"), None)
    if reason is None:
        return [] if wanted is None else [f"'{function.name}' was not left to LLVM"]
    return [] if wanted is not None and re.search(wanted, reason) else [f"'{function.name}' was left to LLVM: {reason}"]


def compile_and_inspect(test: TestFile, output: Path) -> list[str]:
    stats = run(EQSEL, "opt", test.path, "-j1", "-verify-machineinstrs", "--stats=-", "-o", output, *test.flags)
    reasons = {function["name"]: function.get("reason") for function in json.loads(stats)["functions"]}
    bodies = assembly.instructions_by_function(output.read_text())
    if test.only_pass:
        printout = run(EQSEL, "opt", test.path, f"--print-after={test.only_pass}", *test.flags, want_stderr=True)
        bodies = assembly.nodes_by_function(printout.decode())
    problems = []
    for function in test.functions:
        problems += fallback_complaints(function, reasons.get(function.name))
        body = bodies.get(function.name, [])
        found = [f"line {directive.line}: {function.name}: {problem}" for directive in function.directives
                 if (problem := assembly.complaint(directive, body))]
        problems += [*found, *(f"    {line}" for line in body if found)]
    return problems


def targets_of(path: Path, wanted: str | None) -> list[Target]:
    """The target that the nearer of its two folders names, and Thumb with ARM; else every one whose code can run."""
    for folder in path.resolve().parents[:2]:
        if named := [target for target in TARGETS + THUMB_TARGETS if target.name == folder.name]:
            return [ARM, THUMB] if named == [ARM] else named
    return CPU_TARGETS + [target for target in THUMB_TARGETS if target.name == wanted]


def main() -> int:
    parser = argument_parser(__doc__, ROOT / "tests/files")
    parser.add_argument("--inputs", type=int, default=100, help="how many inputs each comparison tries")
    options = parser.parse_args()
    jobs = {f"{path} ({target.name})": (path, target) for path in find_files(options.paths, "*.ll")
            for target in targets_of(path, options.target) if options.target in (None, target.name)}

    with tempfile.TemporaryDirectory() as scratch:
        harnesses = {target: Path(scratch, f"{target.name}.o") for target in TARGETS + THUMB_TARGETS}
        for target in {target for _, target in jobs.values() if target.qemu}:
            run("clang-22", *target.clang_arguments, "-O2", "-c", ROOT / "tests/runner/harness.c", "-o", harnesses[target])

        def check(job: tuple[Path, Target]) -> None:
            path, target = job
            test = read_test(path, target)
            output = Path(tempfile.mkdtemp(dir=scratch), "ours.s")
            problems = compile_and_inspect(test, output)
            problems += execute.complaints(test, target, output, harnesses[target], options.inputs)
            if not target.qemu:
                run(EQSEL, "check", path, "-j1", f"--inputs={options.inputs}",
                    *(flag for flag in test.flags if not flag.startswith("--only-pass")))
            if problems:
                raise Failure("\n".join(problems))

        return run_all(check, jobs)


if __name__ == "__main__":
    sys.exit(main())
