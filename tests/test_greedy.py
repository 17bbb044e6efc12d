#!/usr/bin/env python3
"""`eqsel opt --greedy`: what it finds, what it gives up, and that its code is right."""

import unittest

from runner.command import CommandTest
from runner.tools import ROOT

SHARED_SHIFT = """  %s = shl i64 %a, 3
  %x = add i64 %b, %s
  %y = sub i64 %c, %s
  %r = mul i64 %x, %y
"""


class Greedy(CommandTest):
    def chosen(self, body, *flags):
        source = f"define i64 @f(i64 %a, i64 %b, i64 %c) {{\n{body}  ret i64 %r\n}}\n"
        output = self.eqsel("opt", "-mtriple=aarch64", "--fallback=none", *flags, stdin=source).stdout
        return [line.split()[0] for line in output.splitlines() if line.startswith("\t") and line[1] != "."][:-1]

    def test_takes_the_largest_instruction(self):
        self.assertEqual(self.chosen("  %m = mul i64 %a, %b\n  %r = add i64 %m, %c\n", "--greedy"), ["madd"])

    def test_applies_a_rewrite_that_pays(self):
        self.assertEqual(self.chosen("  %s = add i64 %a, %b\n  %r = sub i64 %s, %b\n", "--greedy"), [])
        self.assertNotIn("udiv", self.chosen("  %r = udiv i64 %a, 10\n", "--greedy"))

    def test_does_not_fold_a_value_with_two_users(self):
        self.assertIn("lsl", self.chosen(SHARED_SHIFT, "--greedy"))
        self.assertNotIn("lsl", self.chosen(SHARED_SHIFT))

    def test_expands_what_no_instruction_covers(self):
        self.assertEqual(self.chosen("  %r = urem i64 %a, %b\n", "--greedy"), ["udiv", "msub"])

    def test_rewrites_at_a_loss_what_cannot_be_expanded(self):
        rules = self.write("mine.rules", "version 1\ndefine (mystery:T a:T b:T)\n  means (udiv a b)\n"
                           "refine hide\n  from (udiv a b)\n  to (mystery a b)\n"
                           "rule show\n  from (mystery a b)\n  to (udiv a b)\n")
        body = "  %s = udiv i64 %a, %b\n  %r = add i64 %s, %c\n"
        self.assertEqual(self.chosen(body, "--greedy", "--rules", rules), ["udiv", "add"])

    def test_takes_back_a_result_that_nothing_covers(self):
        rules = self.write("mine.rules", "version 1\ndefine (mystery:T a:T b:T)\n  means (udiv a b)\n"
                           "rule hide\n  from (udiv a b)\n  to (mystery a b)\n")
        self.assertEqual(self.chosen("  %r = udiv i64 %a, %b\n", "--greedy", "--rules", rules), ["udiv"])

    def test_the_file_tests_compute_the_same(self):
        for name in ("carries", "division", "memory-combines", "scalar-combines", "traps", "widths"):
            path = ROOT / f"tests/files/common/{name}.ll"
            with self.subTest(file=path.name):
                checked = self.eqsel("check", path, "-mtriple=aarch64-linux-gnu", "--greedy", "--inputs=20")
                self.assertRegex(checked.stdout, r"(?m)^[1-9]\d* agree, .* 0 differ$")


if __name__ == "__main__":
    unittest.main()
