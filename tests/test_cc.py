#!/usr/bin/env python3
"""`eqsel cc` and `eqsel c++`: they behave as clang does, and build whole projects."""

import shlex
import shutil
import unittest

from runner.command import DROP_FLIP, CommandTest
from runner.tools import EQSEL, ROOT

CC = [EQSEL, "cc", "--target=aarch64-linux-gnu", "--eqsel-fallback=none"]
MAIN = "int answer(void);\nint main(void) { return answer(); }\n"
ANSWER = "int answer(void) { return ANSWER; }\n"


class CcTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.temporary = self.folder / "temporary"
        self.temporary.mkdir()
        self.environment["TMPDIR"] = str(self.temporary)

    def cc(self, *arguments, **options):
        done = self.run_command(*CC, *arguments, **options)
        self.assertEqual(list(self.temporary.iterdir()), [])
        return done


class Arguments(CcTest):
    def test_eqsel_does_the_selecting(self):
        self.write("false.rules", DROP_FLIP)
        arguments = ("-O2", "-S", "-o", "-", self.write("flip.c", "int flip(int a) { return a ^ 12345; }"))
        self.assertIn("eor", self.cc(*arguments).stdout)
        self.assertNotIn("eor", self.cc(*arguments, "--eqsel-rules=false.rules").stdout)

    def test_several_sources_with_odd_names_from_a_response_file(self):
        self.write('the "$main".c', MAIN)
        self.write("answer.txt", ANSWER)
        self.write("empty.s", "")
        self.write("arguments", "-O1 -DANSWER=42 'the \"$main\".c' empty.s -x c answer.txt -static")
        self.cc("@arguments")
        self.run_command("qemu-aarch64", "a.out", status=42)

    def test_standard_input_and_separate_steps(self):
        self.cc("-x", "c", "-", "-DANSWER=7", "-c", "-o", "answer.o", stdin=ANSWER)
        self.cc("-S", self.write("main.c", MAIN))
        self.cc("main.s", "answer.o", "-static", "-o", "program")
        self.run_command("qemu-aarch64", "program", status=7)

    def test_preprocessing_and_questions_are_clangs(self):
        self.write("answer.c", ANSWER)
        self.assertIn("return 5;", self.cc("-E", "-DANSWER=5", "answer.c").stdout)
        self.assertEqual(self.cc("-MM", "answer.c").stdout, "answer.o: answer.c\n")
        self.assertIn("clang version 22", self.cc("--version").stdout)
        self.assertEqual(self.cc("-dumpmachine").stdout, "aarch64-unknown-linux-gnu\n")

    def test_errors_and_warnings_come_through(self):
        self.assertIn("answer.c:1:27: error", self.cc("-c", self.write("answer.c", ANSWER), status=1).stderr)
        self.assertFalse((self.folder / "answer.o").exists())
        self.assertIn("unknown argument", self.cc("-fabacus", "answer.c", status=1).stderr)
        self.assertIn("undefined reference", self.cc(self.write("main.c", MAIN), status=1).stderr)
        self.assertIn("'linker' input unused", self.cc("-c", "main.c", "-lm").stderr)
        self.assertIn("unknown option", self.cc("--eqsel-abacus", "main.c", status=2).stderr)

    def test_code_generation_flags_carry_over(self):
        self.write("get.c", "extern int value;\nint own = 1;\nint get(void) { return value; }\n")
        assembly = self.cc("-O2", "-S", "-o", "-", "get.c", "-fPIC", "-ffunction-sections", "-fdata-sections").stdout
        for expected in (":got:value", ".text.get", ".data.own"):
            self.assertIn(expected, assembly)
        self.assertNotIn(":got:", self.cc("-O2", "-S", "-o", "-", "get.c", "-fno-pic").stdout)

    def test_a_function_keeps_its_own_features(self):
        source = '__attribute__((target("lse"))) int add(int *p) { return __atomic_fetch_add(p, 1, 0); }'
        done = self.cc("-O2", "-march=armv8.1-a+nolse", "-S", "-o", "-", self.write("add.c", source), "--eqsel-fallback=llvm")
        self.assertIn("\tldadd\t", done.stdout)

    def test_the_line_table_survives(self):
        source = "void first(void), second(void);\nvoid both(void) {\nfirst();\n\nsecond();\nfirst();\n}\n"
        self.cc("-O2", "-g", "-c", self.write("lines.c", source))
        listing = self.run_command("llvm-objdump-22", "-dlr", "lines.o").stdout
        self.assertRegex(listing, r"lines.c:3\n.*\tbl\t.*\n.*first\n.*lines.c:5\n.*\tbl\t.*\n.*second")

    def test_a_fallback_is_an_error_only_on_request(self):
        self.write("main.c", MAIN)
        self.assertIn("speculative_load", self.cc("-c", "main.c", "-mspeculative-load-hardening", status=1).stderr)
        done = self.cc("-c", "main.c", "-mspeculative-load-hardening", "-Werror", "--eqsel-fallback=llvm")
        self.assertRegex(done.stderr, "'main' is left to LLVM: .*speculative_load")

    def test_cxx_is_clangs_too(self):
        self.write("twice.cpp", "template <class T> T twice(T x) { return x + x; }\nint main() { return twice(21); }\n")
        self.run_command(EQSEL, "c++", *CC[2:], "-nostdlib++", "-static", "twice.cpp")
        self.run_command("qemu-aarch64", "a.out", status=42)


class Firmware(CcTest):
    def test_the_example_runs_on_bare_boards(self):
        example = ROOT / "examples/firmware"
        for processor, board in ("cortex-m0", "microbit"), ("cortex-m4", "mps2-an386"):
            with self.subTest(board):
                self.cc("--target=arm-none-eabi", f"-mcpu={processor}", "-Oz", "-nostdlib", "-fuse-ld=lld",
                        "-T", example / "firmware.ld", example / "firmware.c", "-o", "firmware")
                done = self.run_command("qemu-system-arm", "-M", board, "-nographic", "-semihosting", "-kernel", "firmware")
                self.assertIn("cbf43926\n", done.stderr)


class Projects(CcTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "tests/project", self.folder, dirs_exist_ok=True, copy_function=shutil.copy)

    def test_make_in_parallel_with_dependencies(self):
        make = ("make", "-j4", f"CC={shlex.join(CC)}")
        self.assertIn("sorted", self.run_command(*make).stdout)
        self.assertNotIn("queue.c", self.run_command(*make).stdout)
        self.assertIn("queue.c", self.run_command(*make, "--what-if=queue.h", "--dry-run").stdout)

    def test_ccache(self):
        self.environment = {name: value for name, value in self.environment.items() if not name.startswith("CCACHE")}
        self.environment["CCACHE_DIR"] = str(self.folder / "cache")
        for _ in range(2):
            self.assertIn("sorted", self.run_command("make", "-B", f"CC=ccache {shlex.join(CC)}").stdout)
        counts = dict(line.split() for line in self.run_command("ccache", "--print-stats").stdout.splitlines())
        self.assertEqual(int(counts["direct_cache_hit"]) + int(counts["preprocessed_cache_hit"]), 2)

    def test_meson(self):
        self.write("cross.ini", f"""[binaries]
c = {CC!r}
exe_wrapper = ['qemu-aarch64', '-L', '/usr/aarch64-linux-gnu']
[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
""")
        self.run_command("meson", "setup", "build", "--cross-file=cross.ini")
        self.assertRegex(self.run_command("meson", "test", "-C", "build").stdout, r"Ok: +1\b")


if __name__ == "__main__":
    unittest.main()
