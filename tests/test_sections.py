#!/usr/bin/env python3
"""Sections of a cost file, for single functions: selecting with them, and finding them with `eqsel tune search --train`."""

import json
import re
import shutil
import signal
import unittest

from runner.command import CommandTest
from runner.tools import ROOT

AARCH64 = "--target=aarch64-linux-gnu"
SLOW_SHIFTS = "timing short-shift latency 100 throughput 0\n"
OPTIONAL_PASSES = ("split-conditions", "split-edges", "inline-moves", "choose-induction", "mark-repeats",
                   "mark-neighbours", "widen", "reuse-counters", "refine", "fold-branches")


def bodies(assembly):
    """Each function's instructions."""
    return {name: re.findall(r"^\t([a-z].*?)(?:\s*//.*)?$", body, re.M)
            for name, body in re.findall(r"-- Begin function (.*?)\n(.*?)-- End function", assembly, re.S)}


class Selecting(CommandTest):
    TWINS = "int plain(int x) { return x * 5; }\nint odd(int) __asm__(\"odd#1\");\nint odd(int x) { return x * 5; }\n"

    def compilers(self, source, costs):
        """The code that each way in gives."""
        self.run_command("clang-22", AARCH64, "-O2", "-emit-llvm", "-S", source, "-o", "in.ll")
        yield bodies(self.eqsel("opt", "in.ll", "--cost-model", costs).stdout)
        yield bodies(self.eqsel("cc", AARCH64, "-O2", "-S", "-o", "-", source, f"--eqsel-cost-model={costs}").stdout)
        plugin = self.eqsel("--print-plugin").stdout.strip()
        yield bodies(self.run_command("env", f"EQSEL_FLAGS=--cost-model={costs}", "llc-22", "-load", plugin,
                                      "in.ll", "-o", "-").stdout)

    def test_a_section_changes_only_its_function(self):
        costs = self.write("own.cost", "version 2\nfunction odd\\231\n" + SLOW_SHIFTS)
        for code in self.compilers(self.write("twins.c", self.TWINS), costs):
            self.assertEqual(code["plain"], ["add\tw0, w0, w0, lsl #2", "ret"])
            self.assertEqual(len(code["odd#1"]), 3)

    def test_llvm_reduces_strength_where_a_section_disables_our_pass(self):
        loop = "(long *a, long *b, int n) { for (int i = 0; i < n; i++) a[7 * i] ^= b[3 * i + n] + i; }\n"
        source = self.write("loops.c", f"void ours{loop}void theirs{loop}")
        costs = self.write("own.cost", "version 2\nfunction theirs\ndisable choose-induction\n")
        for code in self.compilers(source, costs):
            self.assertEqual(code["ours"], bodies(self.eqsel("opt", "in.ll").stdout)["ours"])
            disabled = bodies(self.eqsel("opt", "in.ll", "--disable-pass=choose-induction").stdout)
            self.assertEqual(code["theirs"], disabled["theirs"])
            self.assertNotEqual(code["ours"], disabled["ours"])

    def test_a_section_disables_each_pass_as_the_option_does(self):
        self.run_command("clang-22", AARCH64, "-O2", "-emit-llvm", "-S", "-w", "-idirafter", "/usr/include",
                         ROOT / "bench/suite/synth.c", "-o", "in.ll")
        usual = self.eqsel("opt", "in.ll").stdout
        changed = set()
        for name in OPTIONAL_PASSES:
            self.write("own.cost", "version 2\n" + "".join(f"function {each}\ndisable {name}\n" for each in bodies(usual)))
            code = self.eqsel("opt", "in.ll", "--cost-model=own.cost").stdout
            self.assertEqual(code, self.eqsel("opt", "in.ll", f"--disable-pass={name}").stdout, name)
            changed |= {name} if code != usual else set()
        self.assertLessEqual({"choose-induction", "widen"}, changed)

    def test_a_fault_fails_the_build_with_its_place(self):
        self.write("bad.cost", "version 2\r\nfunction sum\r\n\r\ndisable import\r\n")
        source = self.write("sum.c", "int sum(int *a, int n) { int s = 0; while (n--) s += *a++; return s; }")
        errors = self.eqsel("cc", AARCH64, "-O2", "-c", source, "--eqsel-cost-model=bad.cost", status=1).stderr
        self.assertEqual(errors.count("bad.cost:4:9: the pass 'import' is not optional"), 1, errors)


class Searching(CommandTest):
    PROGRAM = """int atoi(const char *); int printf(const char *, ...);
        __attribute__((noinline)) unsigned hot(unsigned x) { return (x * 5 ^ 77) * 9; }
        __attribute__((noinline)) unsigned cold(unsigned x) { return x * 5; }
        int main(int count, char **words) {
            unsigned x = cold(count);
            for (int i = atoi(words[1]); i; i--) x = hot(x);
            printf("%u", x);
            return count > 2;
        }"""

    def words(self, *more, source=PROGRAM):
        return ("tune", "search", self.write("program.c", source), "-mcpu=neoverse-n1", "-o", "out.cost", "--json=-", *more)

    def search(self, *more, **source):
        return json.loads(self.eqsel(*self.words(*more, **source)).stdout)

    def sections(self):
        found = re.findall(r"^function (\S+)\n((?:  .*\n)*)", self.read("out.cost"), re.M)
        return {name: lines.splitlines() for name, lines in found}

    def test_a_hot_function_gets_a_short_section_that_a_build_can_use(self):
        runs = ("--train=3000", "--test=9000")
        base = self.write("bad.cost", f"version 2\n{SLOW_SHIFTS}function elsewhere\nweight byte 1\n")
        report = self.search(*runs, "--cost-model", base, "--steps=12")
        self.assertLess(report["held_out"]["after"], report["held_out"]["before"] * 0.95)
        self.assertEqual([each["name"] for each in report["functions"]], ["hot", "main"])
        self.assertEqual(self.sections().keys() - {"main"}, {"hot", "elsewhere"})
        self.assertEqual(len(self.sections()["hot"]), 1)
        shutil.copy(self.folder / "out.cost", self.folder / "kept.cost")
        code = bodies(self.eqsel("cc", AARCH64, "-mcpu=neoverse-n1", "-O2", "-S", "-o", "-", "program.c",
                                 "--eqsel-cost-model=kept.cost").stdout)
        self.assertRegex(code["hot"][0], "add.*lsl #2")
        self.assertNotRegex(code["cold"][0], "add.*lsl #2")
        again = self.search(*runs, "--cost-model=kept.cost", "--steps=1")
        self.assertEqual(again["held_out"]["before"], report["held_out"]["after"])

    def test_lines_that_gain_nothing_are_dropped(self):
        base = self.write("idle.cost", "version 2\nfunction hot\nestimate trips 9\ndisable widen\n")
        self.search("--train=3000", "--test=10", "--cost-model", base, "--steps=1")
        self.assertNotIn("hot", self.sections())

    def test_cycles_are_those_of_the_path_that_ran(self):
        """The first argument counts iterations. A second puts four more multiplications in the chain of each."""
        source = """int atoi(const char *); volatile unsigned sink;
            int main(int count, char **words) {
                unsigned x = sink;
                for (int i = atoi(words[1]); i; i--) {
                    x *= x + 3;
                    if (sink + count > 2) { sink = 0; x *= x, x *= x, x *= x, x *= x; }
                }
                sink = x;
            }"""
        for triple, cpu, multiply in (("aarch64-linux-gnu", "neoverse-n1", 2), ("thumbv7a-linux-gnueabihf", "cortex-a57", 3)):
            with self.subTest(cpu):
                report = self.search(f"-mtriple={triple}", f"-mcpu={cpu}", "--train=10000", "--test=10000 more",
                                     "--steps=1", source=source)
                added = (report["held_out"]["before"] - report["training"]["before"]) / 10000
                self.assertAlmostEqual(added, 4 * multiply, delta=0.5)

    def test_an_interrupted_search_resumes_to_the_same_end(self):
        words = self.words("--train=3000", "--test=10", "--cost-model", self.write("bad.cost", "version 1\n" + SLOW_SHIFTS),
                           "--steps=3")
        whole = json.loads(self.eqsel(*words).stdout), self.read("out.cost")
        self.write("bin/llvm-mc-22", f"""#!/bin/sh
            echo >> calls; [ $(wc -l < calls) = 5 ] && kill -TERM $PPID && sleep 600
            exec {shutil.which("llvm-mc-22")} "$@" """)
        (self.folder / "bin/llvm-mc-22").chmod(0o755)
        self.environment["PATH"] = f"{self.folder}/bin:{self.environment['PATH']}"
        self.assertIn("resumes", self.eqsel(*words, status=-signal.SIGTERM).stderr)
        self.assertEqual((json.loads(self.eqsel(*words).stdout), self.read("out.cost")), ({**whole[0], "resumed": 4}, whole[1]))

    def test_a_failing_run_is_named(self):
        errors = self.eqsel(*self.words("--train=10", "--test=10 fail"), status=1).stderr
        self.assertIn("program.c: error: it exits with 1 on the arguments '10 fail'", errors)
        self.assertFalse((self.folder / "out.cost").exists())

    def test_output_that_varies_is_not_checked(self):
        source = self.PROGRAM.replace('"%u", x', '"%u %d", x, getpid()').replace("int atoi", "int getpid(void); int atoi")
        done = self.eqsel(*self.words("--train=10", "--test=20", "--steps=1", source=source))
        self.assertIn("the output differs from run to run", done.stderr)


if __name__ == "__main__":
    unittest.main()
