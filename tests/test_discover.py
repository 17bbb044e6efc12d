#!/usr/bin/env python3
"""`eqsel discover`. The programs here use identities that no built-in rule needs, as LLVM's optimiser knows them."""

import json
import re
import unittest

from runner.command import CommandTest
from runner.tools import CPU_TARGETS, ROOT

SUM = """define i32 @sum(i32 %x, i32 %y) {
  %differ = xor i32 %x, %y
  %both = and i32 %x, %y
  %carried = shl i32 %both, 1
  %sum = add i32 %differ, %carried
  %wrapped = xor i32 %sum, %x
  ret i32 %wrapped
}
"""
LOOP = """define i32 @loop(i32 %x, i32 %count) {
entry:
  br label %body
body:
  %y = phi i32 [%count, %entry], [%next, %body]
  %either = or i32 %x, %y
  %differ = xor i32 %y, %x
  %next = sub i32 %either, %differ
  %more = icmp ugt i32 %next, %count
  br i1 %more, label %body, label %done
done:
  ret i32 %next
}
"""
MASKS = """define i32 @masks(i32 %x) {
  %either = or i32 %x, 61440
  %differ = xor i32 %x, 61440
  %both = sub i32 %either, %differ
  ret i32 %both
}
"""
COMPLEMENTS = """define i32 @complements(i32 %x, i32 %y) {
  %some = or i32 %x, 1000
  %others = or i32 %x, -1001
  %all = and i32 %some, %others
  %sum = add i32 %all, %y
  ret i32 %sum
}
"""
SHARED = """define i32 @shared(i32 %x, i32 %y, ptr %out) {
  %product = mul i32 %x, %y
  store i32 %product, ptr %out
  %scaled = shl i32 %x, 3
  %larger = mul i32 %scaled, %y
  ret i32 %larger
}
"""
HALVED = """define i32 @halved(i32 %x) {
  %twice = add nuw i32 %x, %x
  %half = lshr i32 %twice, 1
  %flipped = xor i32 %half, 5
  ret i32 %flipped
}
"""
# Only for a dividend this small is the remainder that simple.
SMALL_REMAINDER = """define i32 @next_digit(i32 noundef range(i32 0, 7) %x) {
  %next = add i32 %x, 1
  %left = urem i32 %next, 7
  ret i32 %left
}
"""
# It gives its argument, except for four numbers that random tests will not hit.
NEARLY_IDENTITY = """define i32 @nearly(i32 %x) {
  %mixed = mul i32 %x, %x
  %rare = icmp eq i32 %mixed, 305419889
  %result = select i1 %rare, i32 0, i32 %x
  ret i32 %result
}
"""


class Discover(CommandTest):
    def discover(self, *programs, flags=()):
        files = [self.write(f"{index}.ll", program) for index, program in enumerate(programs)]
        return json.loads(self.eqsel("discover", *files, "-mtriple=aarch64-linux-gnu", "--json", *flags).stdout)

    def test_the_file_is_proved_and_shortens_the_code(self):
        self.environment["XDG_CACHE_HOME"] = str(self.folder / "cache")
        for target in CPU_TARGETS:
            with self.subTest(target.name):
                source = (self.write("sum.ll", SUM), f"-mtriple={target.triple}")
                self.eqsel("discover", *source, "-o", "found.rules")
                self.assertIn("1 proved, 0 tested only", self.eqsel("prove", "found.rules").stdout)
                self.assertIn("\tand\t", self.eqsel("opt", *source, "-o", "-").stdout)
                self.assertNotIn("\tand\t", self.eqsel("opt", *source, "-o", "-", "--rules=found.rules").stdout)

    def test_rules_are_ranked_by_programs_and_then_by_gain(self):
        common, hot = self.discover(SUM, LOOP, SUM)["rules"]
        self.assertEqual((common["to"], common["programs"]), ("(add:T x y)", ["0.ll", "2.ll"]))
        self.assertEqual((hot["to"], hot["programs"]), ("(and:T x y)", ["1.ll"]))
        self.assertEqual([rule["to"] for rule in self.discover(SUM + LOOP)["rules"]], [hot["to"], common["to"]])

    def test_widths_and_constants_become_variables(self):
        rule = self.discover(MASKS)["rules"][0]
        self.assertEqual((rule["from"], rule["to"]), ("(sub:T (or x #c0) (xor x #c0))", "(and:T x #c0)"))

    def test_a_constant_may_follow_from_another(self):
        rule = self.discover(COMPLEMENTS)["rules"][0]
        self.assertEqual(rule["from"], "(and:T (or x #c0) (or x #(~ c0)))")

    def test_a_rule_that_needs_a_flag_is_a_refinement(self):
        rule = self.discover(HALVED)["rules"][0]
        self.assertEqual((rule["kind"], rule["to"]), ("refine", "x"))
        self.assertIn(".nuw", rule["from"])
        self.assertNotIn("x", [rule["to"] for rule in self.discover(HALVED.replace("nuw ", ""))["rules"]])

    def test_a_rule_asks_for_the_value_that_it_shares(self):
        rule = self.discover(SHARED)["rules"][0]
        self.assertEqual((rule["with"], rule["to"]), ("t0=(mul:T x y)", "(shl:T t0 #c0)"))

    def test_threads_do_not_change_the_output(self):
        one, several = (self.discover(SUM, LOOP, MASKS, flags=["-j", count]) for count in (1, 3))
        self.assertEqual(one, several)
        self.assertEqual(len(one["rules"]), 2)

    def test_what_is_known_of_an_input_becomes_a_condition(self):
        rule = self.discover(SMALL_REMAINDER)["rules"][0]
        self.assertIn("(<= (umax x) 0x6)", rule["when"])
        self.assertNotIn("urem", rule["to"])

    def test_a_sequence_that_only_passes_the_tests_is_dropped(self):
        report = self.discover(NEARLY_IDENTITY)
        self.assertGreater(report["candidates"], report["proved"])
        self.assertEqual(report["rules"], [])

    def test_a_corpus_without_expressions_gives_no_rules(self):
        self.assertEqual(self.discover("declare void @f()\n")["rules"], [])

    def test_a_bad_file_is_named(self):
        self.assertIn("bad.ll:1", self.eqsel("discover", self.write("bad.ll", "define oops"), status=1).stderr)


class Rediscover(CommandTest):
    """Each file in tests/discover/ has `flags:`, and `without:` for built-in rules that it needs. With those disabled,
    the rules that are found must be proved, and must make up for them."""

    def instructions(self, *words):
        assembly = self.eqsel("opt", *words, "--fallback=none", "-o", "-").stdout
        return len(re.findall(r"^\t[a-z]", assembly, re.MULTILINE))

    def test_found_rules_make_up_for_disabled_ones(self):
        paths = sorted((ROOT / "tests/discover").glob("*.ll"))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.stem):
                lines = re.findall(r"^; (\w+): (.*)", path.read_text(), re.MULTILINE)
                directives = {key: words.split() for key, words in lines}
                whole = [path, *directives["flags"]]
                weakened = [*whole, *(f"--disable-rule={name}" for name in directives["without"])]
                best = self.instructions(*whole)
                self.assertGreater(self.instructions(*weakened), best)
                self.eqsel("discover", *weakened, "-o", "found.rules")
                self.assertLessEqual(self.instructions(*weakened, "--rules=found.rules"), best)
                self.assertRegex(self.eqsel("prove", "found.rules").stdout, r"[1-9] proved, 0 tested only")


if __name__ == "__main__":
    unittest.main()
