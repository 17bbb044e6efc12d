#!/usr/bin/env python3
"""`meson install` gives a program, its manual and a library that work outside the checkout."""

import unittest
from pathlib import Path

from runner.command import CommandTest
from runner.tools import EQSEL, ROOT


class Installed(CommandTest):
    def setUp(self):
        super().setUp()
        self.run_command("meson", "install", "-C", Path(EQSEL).parent, "--no-rebuild", "--destdir", self.folder)

    def installed(self, pattern):
        (path,) = self.folder.rglob(pattern)
        return path

    def build_example(self, name):
        self.environment["PKG_CONFIG_PATH"] = str(self.installed("eqsel.pc").parent)
        self.environment["LD_LIBRARY_PATH"] = str(self.installed("libeqsel.so").parent)
        prefix = self.installed("bin/eqsel").parents[1]
        flags = self.run_command("pkg-config", f"--define-variable=prefix={prefix}", "--cflags", "--libs", "eqsel")
        self.run_command("cc", "-Wall", "-Werror", ROOT / f"examples/library/{name}.c", *flags.stdout.split(), "-o", name)
        return f"./{name}"

    def test_the_program_and_its_manual(self):
        source = "define i32 @f(i32 %a) {\n  %b = mul i32 %a, 3\n  ret i32 %b\n}\n"
        done = self.run_command(self.installed("bin/eqsel"), "opt", "-mtriple=aarch64", "--fallback=none", stdin=source)
        self.assertIn("add\tw0, w0, w0, lsl #1", done.stdout)
        self.assertIn(r"\-\-fallback", self.installed("man1/eqsel.1").read_text())
        self.run_command("bash", "-n", self.installed("bash-completion/completions/eqsel.bash"))

    def test_the_program_finds_its_plugin(self):
        program = self.installed("bin/eqsel")
        self.assertEqual(self.run_command(program, "--print-plugin").stdout, f"{self.installed('eqsel-llvm.so')}\n")
        self.run_command(program, "cc", "--target=aarch64-linux-gnu", "--eqsel-stats=stats.json", "-c",
                         self.write("f.c", "int f(int a) { return a * 3; }"))
        self.assertIn('"selector": "eqsel"', self.read("stats.json"))

    def test_the_selector_as_a_library(self):
        program = self.build_example("select")
        self.assertIn("add\tx0, x0, x1, lsl #3", self.run_command(program).stdout)
        failed = self.run_command(program, "\nnonsense", status=1)
        self.assertEqual((failed.stdout, failed.stderr), ("example.ll:2:1: expected top-level entity\n", ""))

    def test_the_engine_as_a_library(self):
        self.assertEqual(self.run_command(self.build_example("simplify")).stdout, "cost 2, with shift\n")

    def test_the_library_neither_prints_nor_exits(self):
        needed = self.run_command("llvm-nm-22", "-Du", self.installed("libeqsel.so")).stdout
        self.assertNotRegex(needed, r" (stderr|printf|__printf_chk|puts|perror|exit)@")


class Reproducible(CommandTest):
    def test_the_rule_images_repeat(self):
        build = Path(EQSEL).parent
        if "clang" in self.run_command("llvm-readelf-22", "-p", ".comment", build / "make_images").stdout:
            self.skipTest("only GCC clears padding")
        for name in ("first", "second"):
            self.run_command(build / "make_images", name)
        for target in ("aarch64", "arm", "amdgpu"):
            self.run_command("cmp", f"first.{target}", f"second.{target}")


if __name__ == "__main__":
    unittest.main()
