#!/usr/bin/env python3
"""The plugin in llc, clang and lld, and what becomes of the functions that it leaves to LLVM."""

import json
import re
import unittest
from pathlib import Path

from runner.command import CommandTest
from runner.tools import CPU_TARGETS, EQSEL, ROOT

AARCH64 = "--target=aarch64-linux-gnu"
TRIPLED = "define i32 @tripled(i32 %a) {\n  %b = mul i32 %a, 3\n  ret i32 %b\n}\n"
# Each is refused at another stage, most of them after LLVM's target has lowered something for eqsel.
REFUSED = """@shared = external global i32
@own = thread_local global i32 0
declare i32 @many(i32, i32, i32, i32, i32, i32, i32, i32, i32, double)
define i32 @by_attribute(i32 %a) "unheard-of" {
  %b = udiv i32 %a, 7
  ret i32 %b
}
define i32 @after_calls(ptr %p, i32 %a, [9 x i64] %spilt, ptr byval([5 x i32]) %copy, ...) {
  %list = alloca [4 x i64]
  call void @llvm.va_start(ptr %list)
  %back = call ptr @llvm.returnaddress(i32 0)
  store ptr %back, ptr %copy
  %b = load i32, ptr @shared
  %c = load i32, ptr @own
  %d = call i32 @many(i32 %a, i32 %b, i32 %c, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, double 1.0)
  %huge = load volatile i8200, ptr %p
  ret i32 %d
}
define i32 @after_a_switch(ptr %p, i32 %a) {
entry:
  switch i32 %a, label %last [i32 0, label %b i32 1, label %c i32 2, label %d i32 3, label %e i32 4, label %b]
b:
  %x = load i32, ptr @shared
  ret i32 %x
c:
  store i32 1, ptr %p
  br label %last
d:
  store i32 %a, ptr @own
  br label %last
e:
  ret i32 9
last:
  %huge = load volatile i8200, ptr %p
  ret i32 0
}
"""
HUGE = "__typeof__(long __attribute__((vector_size(2048))))"
MAIN = "int other(int);\nint main(int count, char **words) { return other(count) * 3; }\n"
OTHER = "__attribute__((noinline)) int other(int a) { return a + 13; }\n"


class PluginTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.plugin = self.eqsel("--print-plugin").stdout.strip()
        (self.folder / "stats").mkdir()
        self.environment["EQSEL_FLAGS"] = f"--stats={self.folder}/stats/"

    def selectors(self):
        """Who selected each function since the last call."""
        found = {}
        for path in (self.folder / "stats").iterdir():
            found.update({each["name"]: each["selector"] for each in json.loads(path.read_text())["functions"]})
            path.unlink()
        return found


class Llc(PluginTest):
    def llc(self, *arguments, **options):
        return self.run_command("llc-22", "-load", self.plugin, *arguments, "-o", "-", **options)

    def test_it_gives_what_opt_gives(self):
        source = ROOT / "tests/files/common/scalar-combines.ll"
        for target in CPU_TARGETS:
            flags = (source, f"-mtriple={target.triple}", *target.llc_flags)
            self.assertEqual(self.llc(*flags).stdout, self.eqsel("opt", *flags).stdout)
            self.assertEqual(set(self.selectors().values()), {"eqsel"})

    def test_what_is_left_to_llvm_is_as_without_eqsel(self):
        self.write("in.ll", REFUSED)
        for target in CPU_TARGETS:
            for model in ("static", "pic"):
                with self.subTest(target=target.name, model=model):
                    flags = ("in.ll", "-O2", f"-mtriple={target.triple}", f"-relocation-model={model}", "-filetype=obj",
                             *target.llc_flags)
                    expected = self.run_command("llc-22", *flags, "-o", "-").stdout
                    self.assertEqual(self.llc(*flags).stdout, expected)
                    self.assertEqual(list(self.selectors().values()), ["llvm"] * 3)
                    self.assertEqual(self.eqsel("opt", *flags).stdout, expected)

    def test_a_neighbour_does_not_change_it(self):
        flags = (self.write("in.ll", TRIPLED + REFUSED), "-mtriple=aarch64-linux-gnu")
        ours, theirs = self.llc(*flags).stdout, self.run_command("llc-22", *flags, "-o", "-").stdout
        self.assertEqual(self.selectors()["tripled"], "eqsel")
        self.assertEqual(ours.split("by_attribute", 1)[1], theirs.split("by_attribute", 1)[1])

    def test_another_target_is_left_alone(self):
        flags = (self.write("in.ll", TRIPLED), "-mtriple=riscv64")
        self.assertEqual(self.llc(*flags).stdout, self.run_command("llc-22", *flags, "-o", "-").stdout)

    def test_its_flags_are_obeyed_and_checked(self):
        flags = (self.write("in.ll", REFUSED), "-mtriple=aarch64-linux-gnu")
        self.environment["EQSEL_FLAGS"] = "--fallback=none"
        self.assertIn("cannot select function 'by_attribute'", self.llc(*flags, status=1).stderr)
        self.environment["EQSEL_FLAGS"] = "--abacus"
        self.assertIn("--abacus", self.llc(*flags, status=2).stderr)


class Clang(PluginTest):
    def test_every_level_is_selected(self):
        for level in "012sz":
            self.run_command("clang-22", AARCH64, f"-fpass-plugin={self.plugin}", f"-O{level}", "-c", self.write("a.c", MAIN))
            self.assertEqual(self.selectors(), {"main": "eqsel"})

    def test_its_own_level_may_be_above_the_hosts(self):
        source = self.write("a.c", "unsigned f(unsigned x, unsigned y) { return (x * 45 + 7) / 3 + y % 10 * 6; }")

        def nodes(level):
            self.environment["EQSEL_FLAGS"] = f"--stats=sizes.json {level}"
            self.run_command("clang-22", AARCH64, f"-fpass-plugin={self.plugin}", "-O1", "-c", source)
            return json.loads(self.read("sizes.json"))["saturation"]["nodes"]

        self.assertLess(nodes("-O0"), nodes(""))
        self.assertLess(nodes(""), nodes("-O3"))

    def test_fallbacks_are_grouped_and_remarked_on(self):
        source = OTHER + "".join(f"\nvoid {name}(volatile {HUGE} *p) {{ p[0] = p[1]; }}\n" for name in "fg")
        words = ("clang-22", AARCH64, f"-fpass-plugin={self.plugin}", "-O2", "-c", self.write("a.c", source))
        self.assertRegex(self.run_command(*words).stderr, r"\A.*a.c: functions 'f' and 'g' are left to LLVM: .*8192 bits.*\n\Z")
        said = self.run_command(*words, "-Rpass-missed=eqsel").stderr
        self.assertEqual(re.findall(r"^a.c:(\d+):\d+: remark: (\w+) is left to LLVM: .*8192 bits", said, re.M),
                         [("3", "f"), ("5", "g")])


class Rustc(PluginTest):
    def test_a_crate_is_selected(self):
        """Without `core`, which Debian has only for its own architecture."""
        source = self.write("a.rs", """
            #![feature(no_core, lang_items)]
            #![no_core]
            #[lang = "pointee_sized"] trait PointeeSized {}
            #[lang = "meta_sized"] trait MetaSized: PointeeSized {}
            #[lang = "sized"] trait Sized: MetaSized {}
            #[lang = "copy"] trait Copy {}
            impl Copy for u64 {}
            #[no_mangle] pub extern "C" fn second(_first: u64, second: u64) -> u64 { second }
            """)
        self.environment["RUSTC_BOOTSTRAP"] = "1"
        self.run_command("/usr/bin/rustc", "-O", "--crate-type=lib", "--target=aarch64-unknown-linux-gnu", "--emit=asm",
                         f"-Zllvm-plugins={self.plugin}", source)
        self.assertEqual(self.selectors(), {"second": "eqsel"})


class CMake(PluginTest):
    def test_the_toolchain_file_builds_and_tests_a_project(self):
        self.write("main.cpp", "int main() { try { throw 42; } catch (int thrown) { return thrown - 42; } }")
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(thrown CXX)\nenable_testing()\n"
                                     "add_executable(thrown main.cpp)\nadd_test(NAME thrown COMMAND thrown)\n")
        self.environment["PATH"] = f"{Path(EQSEL).parent}:{self.environment['PATH']}"
        self.run_command("cmake", "-S.", "-Bbuild", "-GNinja", "--toolchain", ROOT / "examples/cmake/aarch64.cmake")
        self.run_command("cmake", "--build", "build")
        self.assertEqual(self.selectors()["main"], "eqsel")
        self.assertIn("100% tests passed", self.run_command("ctest", "--test-dir", "build").stdout)


class Lld(PluginTest):
    def test_link_time_optimisation(self):
        sources = (self.write("main.c", MAIN), self.write("other.c", OTHER))
        for flags in (["-flto=full"], ["-flto=full", "-Wl,--lto-partitions=2"], ["-flto=thin", "-Wl,--thinlto-jobs=2"]):
            with self.subTest(flags=flags):
                self.run_command("clang-22", AARCH64, "-O2", "-static", "-fuse-ld=lld", *flags, *sources,
                                 f"-Wl,--load-pass-plugin={self.plugin}")
                self.assertEqual(self.selectors(), {"main": "eqsel", "other": "eqsel"})
                self.run_command("qemu-aarch64", "a.out", status=42)

    def test_cc_hands_the_plugin_to_lld(self):
        self.eqsel("cc", AARCH64, "-O2", "-static", "-fuse-ld=lld", "-flto", self.write("a.c", MAIN + OTHER))
        self.assertEqual(self.selectors(), {"main": "eqsel", "other": "eqsel"})


if __name__ == "__main__":
    unittest.main()
