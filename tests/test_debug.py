#!/usr/bin/env python3
"""Debug information: it leaves the code as it is, and gdb prints the right values."""

import itertools
import re
import subprocess
import time
import unittest
import zlib
from pathlib import Path

from runner.command import CommandTest
from runner.tools import CPU_TARGETS, EQSEL, ROOT, TIMEOUT_SECONDS, Target

CHECKSUM = ROOT / "examples/checksum.c"
VARIABLES = ROOT / "tests/debug/variables.c"
BUILDS = list(itertools.product(CPU_TARGETS, ("-O0", "-O2")))
MISSING = "<optimized out>"


class DebugTest(CommandTest):
    def cc(self, target: Target, *arguments: object) -> None:
        self.run_command(EQSEL, "cc", *target.clang_arguments, "--eqsel-fallback=none", *arguments)

    def run_gdb(self, target: Target, level: str, source: Path, commands: list[str]) -> list[str]:
        """Runs gdb's commands on the program, and gives what those made by `show` printed."""
        self.cc(target, level, "-g", "-mllvm", "-verify-machineinstrs", "-c", source, "-o", "program.o")
        self.cc(target, "-static", "-fuse-ld=lld", "program.o", "-o", "program")
        socket = self.folder / "socket"
        socket.unlink(missing_ok=True)
        with subprocess.Popen([str(target.qemu), "-g", socket, "program"], cwd=self.folder,
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as emulator:
            try:
                deadline = time.monotonic() + TIMEOUT_SECONDS
                while not socket.exists() and emulator.poll() is None and time.monotonic() < deadline:
                    time.sleep(0.02)
                script = [f"target remote {socket}", *commands, "echo"]
                said = self.run_command("gdb-multiarch", "-nx", "-batch", "-iex", "set debuginfod enabled off",
                                        *(f"-ex={command}" for command in script), "program").stdout
            finally:
                emulator.kill()
        return [value.split(" '")[0] for value in re.findall(r"^@(.*)@$", said, re.M)]


def show(expression: str) -> list[str]:
    return ["echo @", f"output {expression}", "echo @\\n"]


class Code(DebugTest):
    def code(self, target: Target, *arguments: object) -> str:
        self.cc(target, *arguments, "-c", "-o", "code.o")
        return self.run_command("llvm-objdump-22", "-dr", "code.o").stdout

    def test_debug_information_changes_no_instruction(self) -> None:
        sources = [CHECKSUM, VARIABLES, ROOT / "tests/programs/structs.c", ROOT / "tests/programs/switches.c"]
        for (target, level), source in itertools.product(BUILDS, sources):
            with self.subTest(target=target.name, level=level, source=source.name):
                self.assertEqual(self.code(target, level, source, "-g"), self.code(target, level, source))

    def test_a_label_has_an_address(self) -> None:
        for target, level in BUILDS:
            with self.subTest(target=target.name, level=level):
                self.cc(target, level, "-g", "-c", VARIABLES, "-o", "code.o")
                self.assertIn("DW_AT_low_pc", self.run_command("llvm-dwarfdump-22", "--name=again", "code.o").stdout)


class Gdb(DebugTest):
    def test_variables_of_every_kind(self) -> None:
        stops = [re.findall(r" ?(.+?) (\??)= ([^;]+);?", comment)
                 for comment in re.findall(r"stop\(\); /\* (.*) \*/", VARIABLES.read_text())]
        commands = ["break stop"]
        for stop in stops:
            commands += ["continue", "up", *(command for name, _, _ in stop for command in show(name))]
        for target, level in BUILDS:
            values = self.run_gdb(target, level, VARIABLES, commands)
            for (name, may_lack, expected), value in zip(itertools.chain(*stops), values, strict=True):
                with self.subTest(target=target.name, level=level, variable=name):
                    self.assertIn(value, [expected, MISSING, ""] if may_lack and level != "-O0" else [expected])

    def test_stepping_through_a_loop(self) -> None:
        sentence = b"The quick brown fox jumps over the lazy dog"
        steps = 24
        sums = [zlib.adler32(sentence[:length]) for length in range(steps)]
        each_step = ["next", *show("bytes[0]"), *show("low"), *show("high")]
        for target, level in BUILDS:
            with self.subTest(target=target.name, level=level):
                values = self.run_gdb(target, level, CHECKSUM, ["break checksum.c:10", "continue", *each_step * steps])
                self.assertEqual(set(values[0::3]) - {MISSING}, {str(sentence[0])})
                for seen, shift in (values[1::3], 0), (values[2::3], 16):
                    changes = [int(value) for value, _ in itertools.groupby(each for each in seen if each != MISSING)]
                    expected = [both >> shift & 0xffff for both in sums]
                    self.assertGreater(len(changes), 2)
                    self.assertIn(changes, (expected[:len(changes)], expected[1:len(changes) + 1]))


if __name__ == "__main__":
    unittest.main()
