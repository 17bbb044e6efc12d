#!/usr/bin/env python3
"""`eqsel prove`: rewrites, the cache, instructions under QEMU, and rules that no test fires."""

import unittest

from runner.command import CommandTest

HALVE = "version 1\n\nrule my-halving\n  from (udiv x:i16 #c)\n{guard}  to (lshr x #(log2 c))\n"
RIGHT = HALVE.format(guard="  when (pow2? c)\n")
WRONG = HALVE.format(guard="")
INSTRUCTION = """version 1
inst my-instruction
  in   n:gpr m:gpr
  out  {output}
  emit "{line}"
  cost alu
"""


class ProveTest(CommandTest):
    def prove(self, rules, *flags, status=0):
        self.environment["XDG_CACHE_HOME"] = str(self.folder / "cache")
        return self.eqsel("prove", self.write("mine.rules", rules), *flags, status=status)


class Rewrites(ProveTest):
    def test_a_true_rule_is_proved_once_for_all_targets(self):
        self.assertEqual(self.prove(RIGHT).stdout, "1 proved, 0 tested only, 0 refuted\n")

    def test_a_false_rule_has_a_place_and_a_counterexample(self):
        report = self.prove(WRONG, status=1).stdout
        self.assertRegex(report, r"^mine.rules:3: refuted: my-halving\n  x: i16 = 0x\w+\n  c: i16 = 0x\w+\n")
        self.assertTrue(report.endswith("0 proved, 0 tested only, 1 refuted\n"))

    def test_the_cache_follows_content(self):
        self.prove(RIGHT)
        (saved,) = (self.folder / "cache/eqsel/proofs").iterdir()
        saved.write_text("version 1\ntested\nfrom the cache")
        self.assertIn("from the cache", self.prove(RIGHT.replace("\n\n", "\n; Moved.\n\n")).stdout)
        self.assertNotIn("from the cache", self.prove(RIGHT, "--no-cache").stdout)
        self.prove(WRONG, status=1)
        saved.write_text("damaged")
        self.assertIn("1 proved", self.prove(RIGHT).stdout)

    def test_mistakes_are_named(self):
        self.assertIn("mine.rules:4:", self.prove(RIGHT.replace("udiv", "divide"), status=1).stderr)
        self.assertIn("no-such-rule", self.prove(RIGHT, "--only", "no-such-rule", status=2).stderr)

    def test_rules_that_no_test_fires(self):
        self.write("aarch64/a.ll", "define i32 @f(i32 %x) {\n  %y = xor i32 %x, 77\n  ret i32 %y\n}\n")
        rule = "rule my-{0}\n  from ({0} x 77:i32)\n  to (not ({1} x -78))\n"
        rules = "version 1\n" + rule.format("xor", "xor") + rule.format("and", "or")
        report = self.prove(rules, "--target", "aarch64", "--unfired", ".").stdout
        self.assertEqual(report, "mine.rules:5: not fired: my-and\n1 fired, 1 not fired\n")


class UserRules(ProveTest):
    def opt(self, rules, *flags, status=0):
        self.environment["XDG_CACHE_HOME"] = str(self.folder / "cache")
        self.write("a.ll", "define i16 @f(i16 %x) {\n  %y = udiv i16 %x, 6\n  ret i16 %y\n}\n")
        return self.eqsel("opt", "a.ll", "-mtriple=aarch64-linux-gnu", "--rules", self.write("mine.rules", rules),
                          *flags, status=status)

    def refined(self, rule, body):
        self.environment["XDG_CACHE_HOME"] = str(self.folder / "cache")
        self.write("a.ll", f"define i32 @f(i32 %x, i32 %y, ptr %p) {{\n{body}\n  ret i32 %r\n}}\n")
        rules = self.write("mine.rules", f"version 1\nrefine mine\n{rule}\n")
        self.eqsel("check", "a.ll", "-mtriple=aarch64-linux-gnu", "--rules", rules)
        return self.eqsel("opt", "a.ll", "-mtriple=aarch64-linux-gnu", "--rules", rules, "--print-after=legalize").stderr

    def test_a_refinement_may_use_what_it_matched(self):
        self.assertIn("xor", self.refined("  from sum=(add:i32 x y)\n  to (xor (xor sum 5) 5)", "%r = add i32 %x, %y"))

    def test_a_refinement_fires_only_beside_its_with(self):
        rule = "  from (or:i32 x y)\n  with both=(and x y)\n  to (add (xor x y) both)"
        self.assertNotIn("xor", self.refined(rule, "%r = or i32 %x, %y"))
        self.assertIn("xor", self.refined(rule, "%b = and i32 %x, %y\nstore i32 %b, ptr %p\n%r = or i32 %x, %y"))

    def test_a_false_rule_is_refused_with_a_counterexample(self):
        errors = self.opt(WRONG, "-o", "a.s", status=1).stderr
        self.assertRegex(errors, r"^mine.rules:3:\d+: error: rule 'my-halving' is wrong.*\n  x: i16 = 0x\w+\n  c: i16 = ")
        self.assertFalse((self.folder / "a.s").exists())

    def test_a_disabled_rule_needs_no_proof(self):
        self.opt(WRONG, "--disable-rule=my-halving")

    def test_a_true_rule_is_proved_once_and_in_silence(self):
        self.assertEqual(self.opt(RIGHT).stderr, "")
        (saved,) = (self.folder / "cache/eqsel/proofs").iterdir()
        first = saved.stat().st_ino
        self.opt(RIGHT)
        self.assertEqual(saved.stat().st_ino, first)

    def test_a_rule_for_another_target_is_left_out(self):
        other = HALVE.format(guard="  when (= (word) i32)\n")
        self.assertEqual(self.opt(other).stdout, self.opt("version 1\n").stdout)


class Firing(ProveTest):
    def verdict(self, entry, status):
        return self.prove("version 1\n" + entry, "--fire", "--target", "aarch64", status=status).stdout

    def test_conditions_on_constants_facts_and_loops_are_met(self):
        entry = """rule mine
  from (umax:i32 (xor x #c) y)
  when (= (popcount c) 3) (> (leading-zeros x) 20) (invariant? x) (not (invariant? y))
  to (not (umin (xor x (not c)) (not y)))
"""
        self.assertEqual(self.verdict(entry, 0), "1 fired, 0 not fired\n")

    def test_useless_rules_are_named(self):
        for verdict, entry in [
            ("no test found", "rule mine\n  from (add x:i32 #c)\n  when (< c 3) (> c 5)\n  to x\n"),
            ("not fired", "rule mine\n  from (and x:i32 0)\n  to 0:i32\n"),
            ("not fired", "expand mine\n  from (add x:i32 y)\n  to (sub x (neg y))\n"),
            ("result not selected", "define (odd:i32 x:i32)\nrule mine\n  from (ctlz x:i32)\n  to (odd x)\n"),
        ]:
            with self.subTest(entry=entry):
                self.assertRegex(self.verdict(entry, 1), rf"^mine.rules:\d: {verdict}: mine\n0 fired, 1 not fired\n$")


class Instructions(ProveTest):
    def verdict(self, output, line, status):
        rules = INSTRUCTION.format(output=output, line=line)
        return self.prove(rules, "--instructions", "--target", "aarch64", status=status).stdout

    def test_a_true_meaning_agrees(self):
        report = self.verdict("d:gpr (and:i32 n (not m))", "{d} = BICWrr {n}, {m}", 0)
        self.assertEqual(report, "1 agree with QEMU, 0 not run, 0 wrong\n")

    def test_wrong_meanings_are_caught(self):
        for output, line in [
            ("d:gpr (and:i32 (not n) m)", "{d} = BICWrr {n}, {m}"),
            ("d:gpr (udiv:i8 n m)", "{d} = UDIVWr {n}, {m}"),
            ("f:flags (sub-flags n:i32 m)", "$wzr = ADDSWrr {n}, {m}, implicit-def {f}"),
            ("after:state (store s n:i64 m:i16 #a)", "STRWui {m}, {n}, 0"),
            ("after:state (branch s (eq (and n:i32 m) 0))", "CBZW {n}, {@taken}"),
        ]:
            with self.subTest(output=output):
                self.assertRegex(self.verdict(output, line, 1), r"(?s)^mine.rules:2: wrong: my-instruction.*QEMU gives")

    def test_an_instruction_that_llc_rejects_is_wrong(self):
        self.assertIn("NOSUCH", self.verdict("d:gpr (add:i32 n m)", "{d} = NOSUCH {n}, {m}", 1))


if __name__ == "__main__":
    unittest.main()
