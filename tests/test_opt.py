#!/usr/bin/env python3
"""`eqsel opt`: its options, odd inputs and bad inputs."""

import json
import re
import unittest

from runner.command import DROP_FLIP, CommandTest
from runner.tools import ROOT

TRIPLE = 'target triple = "aarch64-linux-gnu"\n'
SCALE = """define i64 @scale(i64 %a, i64 %b) {
  %scaled = mul i64 %b, 8
  %sum = add i64 %a, %scaled
  ret i64 %sum
}
"""
SCALED = "add\tx0, x0, x1, lsl #3"
SEVENTH = "define i32 @seventh(i32 %a) {\n  %q = udiv i32 %a, 7\n  ret i32 %q\n}\n"
FLIP = "define i32 @flip(i32 %a) {\n  %b = xor i32 %a, 12345\n  ret i32 %b\n}\n"
CLEAR = "define void @clear(ptr %p) {\n  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 0)\n  ret void\n}\n"
FILL = """define void @fill(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %at = getelementptr [3 x i32], ptr %p, i64 %i
  store i32 1, ptr %at
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
"""
REFUSED = """define void @scalable(ptr %p) "target-features"="+sve" {
  store volatile <vscale x 16 x i1> zeroinitializer, ptr %p
  ret void
}
"""


class OptTest(CommandTest):
    def opt(self, source, *flags, status=0):
        return self.eqsel("opt", self.write("in.ll", TRIPLE + source), *flags, status=status)


class Inputs(OptTest):
    def test_text_bitcode_and_standard_input_agree(self):
        expected = self.opt('source_filename = "a.c"\n' + SCALE, "--fallback=none").stdout
        self.assertIn(SCALED, expected)
        self.run_command("llvm-as-22", "in.ll")
        self.assertEqual(self.eqsel("opt", "in.bc").stdout, expected)
        self.assertEqual(self.eqsel("opt", stdin=self.read("in.ll")).stdout, expected)

    def test_byte_order_mark_crlf_and_tabs(self):
        source = "\ufeff; target triple = \"x86_64\"\n" + (TRIPLE + SCALE).replace(" ", "\t")
        self.assertIn(SCALED, self.eqsel("opt", self.write("in.ll", source.replace("\n", "\r\n"))).stdout)

    def test_compiled_rules_select_as_their_text_does(self):
        more = self.write("none.rules", "version 1\n")
        for flags in (["-mtriple=aarch64-linux-gnu"], ["-mtriple=armv7a-linux-gnueabihf"],
                      ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900"]):
            words = ["opt", ROOT / "tests/files/common/scalar-combines.ll", "--emit=mir", *flags]
            self.assertEqual(self.eqsel(*words).stdout, self.eqsel(*words, "--rules", more).stdout)

    def test_a_module_without_functions(self):
        self.assertIn("answer:", self.opt("@answer = global i32 42\n").stdout)

    def test_odd_paths(self):
        for name in ("a b;$(c)'.ll", "-dash.ll", "@at.ll", "line\nbreak.ll", "ü\udcff.ll", "named.mir"):
            with self.subTest(name=name):
                self.eqsel("opt", f"-o={name}.s", "--", self.write(name, TRIPLE + SCALE))
                self.assertIn(SCALED, self.read(f"{name}.s"))

    def test_output_goes_through_a_link(self):
        (self.folder / "link.s").symlink_to(self.write("real.s", ""))
        self.opt(SCALE, "-o", "link.s")
        self.assertIn(SCALED, self.read("real.s"))

    def test_odd_symbol_names(self):
        names = [b'<script>"=1+1', b"it's: #{a} \\", b"line\nbreak", "π".encode(), b"\xff", b"true", b"0"]
        spellings = ['@"' + "".join(f"\\{byte:02X}" for byte in name) + '"' for name in names]
        source = "".join(f"define void {name}() {{\n  call void {callee}()\n  ret void\n}}\n"
                         for name, callee in zip(spellings, spellings[1:] + spellings[:1]))
        for flags, selector in (("--fallback=none", "eqsel"), ("-Xllc=-global-isel", "llvm")):
            self.opt(source, flags, "-filetype=obj", "-o", "out.o", "--stats=stats.json")
            functions = json.loads(self.read("stats.json"))["functions"]
            self.assertEqual([function["selector"] for function in functions], [selector] * len(names))
            self.assertEqual(functions[0]["name"], names[0].decode())
            for name in names:
                self.assertIn(name + b"\0", (self.folder / "out.o").read_bytes())

    def test_unnamed_and_unemitted_functions(self):
        source = """define internal i32 @0() { ret i32 7 }
define available_externally i32 @elsewhere() { ret i32 8 }
define i32 @user() {
  %a = call i32 @0()
  %b = call i32 @elsewhere()
  ret i32 %b
}"""
        assembly = self.opt(source, "-verify-machineinstrs").stdout
        self.assertIn("#7", assembly)
        self.assertNotIn("elsewhere:", assembly)


class Options(OptTest):
    def slow(self, operation):
        names = re.findall(rf"^timing (\S*{operation}\S*)", (ROOT / "targets/aarch64/costs/generic.cost").read_text(), re.M)
        costs = "version 1\nname slow\n" + "".join(f"timing {name} latency 40 throughput 40\n" for name in names)
        return "--cost-model=" + self.write("slow.cost", costs)

    def test_the_triple_flag_overrides_the_file(self):
        self.write("in.ll", 'target triple = "x86_64-linux-gnu"\n' + SCALE)
        self.assertIn(SCALED, self.eqsel("opt", "in.ll", "--mtriple", "aarch64-linux-gnu").stdout)

    def test_every_level(self):
        self.assertIn("scale:", self.opt(SCALE, "-O0", "--fallback=none", "-verify-machineinstrs").stdout)
        for level in "123sz":
            self.assertIn(SCALED, self.opt(SCALE, f"-O{level}", "--fallback=none", "-verify-machineinstrs").stdout)

    def test_size_prefers_the_short_division(self):
        self.assertNotIn("udiv", self.opt(SEVENTH, self.slow("divide")).stdout)
        self.assertIn("udiv", self.opt(SEVENTH, self.slow("divide"), "-Os").stdout)

    def test_size_goes_with_exact_extraction_in_either_order(self):
        for levels, is_short in (("s3", True), ("3s", True), ("s2", False), ("3", False)):
            flags = [f"-O{level}" for level in levels]
            self.assertEqual("udiv" in self.opt(SEVENTH, self.slow("divide"), *flags).stdout, is_short, levels)

    def test_functions_are_aligned_as_by_llc(self):
        for flags in ((), ("-mcpu=neoverse-n1",)):
            ours = self.opt(SCALE + REFUSED, *flags).stdout
            theirs = self.run_command("llc-22", "in.ll", *flags, "-o", "-").stdout
            self.assertEqual(re.findall(r"\.p2align.*", ours), re.findall(r"\.p2align.*", theirs))

    def test_flags_reach_llc(self):
        assembly = self.opt(SCALE, "-function-sections", "-frame-pointer=all").stdout
        self.assertIn(".text.scale", assembly)
        self.assertIn("x29", assembly)

    def test_an_unknown_processor_is_reported_once(self):
        self.assertEqual(self.opt(SCALE, "-mcpu=abacus").stderr.count("'abacus' is not a recognized processor"), 1)
        said = self.opt(SCALE, "-mattr=+lse,+beads").stderr
        self.assertEqual(re.findall("'(.*)' is not a recognized feature", said), ["+beads"])

    def test_machine_ir_goes_back_into_llc(self):
        self.opt(SCALE, "--emit=mir", "-o", "out.mir")
        self.assertRegex(self.read("out.mir"), "selected: +true")
        self.assertIn(SCALED, self.run_command("llc-22", "-start-before=aarch64-isel", "out.mir", "-o", "-").stdout)

    def test_the_dag_names_the_instruction(self):
        self.assertRegex(self.opt(SCALE, "--emit=dag").stdout, r"ADD.*\(add .*\(shl ")

    def test_threads_do_not_change_the_output(self):
        source = REFUSED + "".join(SEVENTH.replace("seventh", f"f{n}").replace("7\n", f"{n}\n") for n in range(1, 200))
        one, many = self.opt(source, "-j1"), self.opt(source, "-j", "7")
        self.assertEqual((one.stdout, one.stderr), (many.stdout, many.stderr))

    def test_stats(self):
        stats = json.loads(self.opt(SCALE + REFUSED, "--stats=-", "-o", "out.s").stdout)
        self.assertEqual([(each["name"], each["selector"], each["ir_instructions"]) for each in stats["functions"]][0],
                         ("scale", "eqsel", 3))
        self.assertEqual(stats["functions"][1]["selector"], "llvm")
        self.assertEqual(stats["saturation"]["share_saturated"], 1)
        self.assertGreaterEqual(stats["saturation"]["nodes_per_class"], 1)
        self.assertGreater(stats["seconds"]["select"], 0)
        self.assertGreater(stats["seconds"]["phases"]["saturate"], 0)

    def test_a_fallback_is_reported(self):
        done = self.opt(SCALE + REFUSED)
        self.assertRegex(done.stderr, r"^eqsel: warning: in.ll: function 'scalable' is left to LLVM: .*\n$")
        self.assertIn("scalable:", done.stdout)
        self.assertIn("-global-isel", self.opt(SCALE, "-Xllc=-global-isel").stderr)

    def test_llvm_reduces_strength_only_where_eqsel_does_not(self):
        def is_reduced(source, *flags):
            return "lsr.iv" in self.opt(source, "--emit=mir", *flags).stdout
        self.assertFalse(is_reduced(FILL))
        self.assertTrue(is_reduced(FILL, "--disable-pass=choose-induction"))
        self.assertTrue(is_reduced(FILL, "-Xllc=-lsr-complexity-limit=1000"))
        hardened = FILL.replace(") {", ") speculative_load_hardening {")
        self.assertTrue(is_reduced(hardened))
        ours = self.opt(hardened).stdout
        self.assertEqual(ours, self.run_command("llc-22", "-O2", "in.ll", "-o", "-").stdout)

    def test_a_rule_can_be_added_and_disabled(self):
        rules = ("--rules", self.write("mine.rules", DROP_FLIP))
        self.assertNotIn("eor", self.opt(FLIP, *rules).stdout)
        self.assertIn("eor", self.opt(FLIP, *rules, "--disable-rule=drop-flip").stdout)

    def test_bisection_finds_the_rule(self):
        rules = ("--rules", self.write("mine.rules", DROP_FLIP))
        runs = (self.opt(FLIP, *rules, f"--bisect={steps}") for steps in range(20))
        culprit = next(done for done in runs if "eor" not in done.stdout)
        self.assertRegex(culprit.stderr, r"step \d+ is rule 'drop-flip' \(mine.rules:4\)")

    def test_passes_can_be_shown_and_skipped(self):
        self.assertRegex(self.opt(CLEAR, "--print-after=all").stderr, r"(?s); after import\n.*store.*; after legalize\n")
        self.assertNotIn("memset", self.opt(CLEAR).stdout)
        self.assertNotIn("memset", self.opt(CLEAR, "--only-pass=inline-moves").stdout)
        self.assertIn("memset", self.opt(CLEAR, "--only-pass=widen").stdout)
        self.assertIn("memset", self.opt(CLEAR, "--disable-pass=inline-moves").stdout)
        self.assertIn("takes split-conditions,", self.opt(CLEAR, "--disable-pass=import", status=2).stderr)

    def test_a_cost_file_without_estimates_keeps_the_default_ones(self):
        shipped = (ROOT / "targets/aarch64/costs/generic.cost").read_text()

        def compiled(costs):
            return self.eqsel("opt", ROOT / "tests/files/aarch64/across-blocks.ll", "-mtriple=aarch64-linux-gnu",
                              "--cost-model", self.write("mine.cost", costs)).stdout
        self.assertEqual(compiled(re.sub(r"estimate .*", "", shipped)), compiled(shipped))
        self.assertNotEqual(compiled(re.sub(r"(estimate \S+) .*", r"\1 0", shipped)), compiled(shipped))

    def test_a_cost_model_changes_the_choice(self):
        self.assertNotIn("udiv", self.opt(SEVENTH, self.slow("divide")).stdout)
        self.assertIn("udiv", self.opt(SEVENTH, self.slow("multiply")).stdout)


class BadInput(OptTest):
    def refuses(self, message, source, *flags, status=1):
        self.write("out.s", "precious")
        done = self.eqsel("opt", self.write("in.ll", source), "-o", "out.s", *flags, status=status)
        self.assertRegex(done.stderr, message)
        self.assertEqual(self.read("out.s"), "precious")
        self.assertEqual([path.name for path in self.folder.glob("out.s*")], ["out.s"])

    def test_malformed_ir(self):
        self.refuses(r"^in.ll:3:13: error: .*\n +3 \|   %scaled = mull", TRIPLE + SCALE.replace("mul", "mull"))
        self.refuses(r"^in.ll:1:1: error: ", "int main() {}")
        self.refuses(r"^in.ll:3:13: error: ", TRIPLE + SCALE.replace("mul", "mull"), "-Os")
        self.refuses("UTF-16", (TRIPLE + SCALE).encode("utf-16"))

    def test_ir_that_does_not_verify(self):
        self.refuses(r"^in.ll:3: error: invalid IR: .*dominate", TRIPLE + SCALE.replace("%b, 8", "%sum, 8"))

    def test_truncated_bitcode(self):
        self.run_command("llvm-as-22", self.write("whole.ll", TRIPLE + SCALE))
        self.refuses("^in.ll: error: ", (self.folder / "whole.bc").read_bytes()[:400])

    def test_triples(self):
        self.refuses("unsupported target 'riscv64.*aarch64", 'target triple = "riscv64"\n' + SCALE)
        self.refuses("unsupported target 'sparc", TRIPLE + SCALE, "-mtriple=sparc")

    def test_missing_files(self):
        self.assertIn("absent.ll: error: cannot read", self.eqsel("opt", "absent.ll", status=1).stderr)
        self.assertIn("no/out.s: error: cannot write", self.opt(SCALE, "-o", "no/out.s", status=1).stderr)
        self.refuses("^absent.rules: error: cannot read", TRIPLE + SCALE, "--rules=absent.rules")

    def test_broken_rule_and_cost_files(self):
        self.write("bad.rules", DROP_FLIP.replace("to (my-flip x)", "to y"))
        self.refuses(r"^bad.rules:6:6: error: .*'y'", TRIPLE + SCALE, "--rules=bad.rules")
        self.write("bad.cost", "version 1\nname bad\ntiming abacus latency 1 throughput 1\n")
        self.refuses(r"^bad.cost:3:.*abacus", TRIPLE + SCALE, "--cost-model=bad.cost")
        self.refuses("no rule named 'abacus'", TRIPLE + SCALE, "--disable-rule=abacus")

    def test_a_forbidden_fallback(self):
        self.refuses("cannot select function 'scalable': ", TRIPLE + REFUSED, "--fallback=none")

    def test_what_ends_llc_is_an_error(self):
        self.environment["LSAN_OPTIONS"] = "detect_leaks=0"  # what LLVM abandons halfway cannot be freed
        foreign = "define i32 @f() {\n%r = call i32 @llvm.amdgcn.workitem.id.x()\nret i32 %r\n}"
        self.refuses("^in.ll: error: ", TRIPLE + foreign)

    def test_no_other_program_is_needed(self):
        self.environment["PATH"] = str(self.folder)
        self.assertIn(SCALED, self.opt(SCALE).stdout)

    def test_mistaken_arguments(self):
        for flag, message in (("-output=x", "unknown option"), ("-O4", r"takes 0\|1"), ("-j0", "whole number"),
                              ("--fallback=maybe", r"llvm\|none"), ("more.ll", "unexpected"), ("--stats", "needs a")):
            self.refuses(message, TRIPLE + SCALE, flag, status=2)
        self.assertIn("unknown command 'op'", self.eqsel("op", status=2).stderr)


class Help(CommandTest):
    def test_every_command_has_examples(self):
        commands = re.findall(r"^  (\w+) ", self.eqsel("--help").stdout, re.M)
        self.assertIn("opt", commands)
        for command in commands:
            self.assertIn("Examples:", self.eqsel(command, "--help").stdout)

    def test_completion(self):
        self.write("completion", self.eqsel("manual", "--bash-completion").stdout)
        for words, expected in (("op", "opt"), ("opt --fall", "--fallback"), ("opt --emit = m", "mir")):
            script = f"source ./completion; COMP_WORDS=(eqsel {words}); COMP_CWORD={len(words.split())}; _eqsel"
            self.assertEqual(self.run_command("bash", "-c", script + '; echo "${COMPREPLY[@]}"').stdout.strip(), expected)


if __name__ == "__main__":
    unittest.main()
