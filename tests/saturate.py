"""Runs the saturation benchmark's driver, whose path is the argument, on good and bad workloads."""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

DRIVER = sys.argv.pop(1)
SUMS = """(let %0 (add a (add b (add c d))))
(rewrite commute (add ?a ?b) (add ?b ?a))
(rewrite regroup (add ?a (add ?b ?c)) (add (add ?a ?b) ?c))
(saturate)
"""


def run(contents):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "w.eqs").write_bytes(contents.encode())
        return subprocess.run([Path(DRIVER).resolve(), "w.eqs"], cwd=folder, capture_output=True, text=True)


class Saturate(unittest.TestCase):
    def assert_nodes(self, contents, nodes):
        done = run(contents)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stdout, rf"^nodes={nodes} seconds=[\d.]+\n$")

    def test_sums_have_a_node_for_each_ordered_split(self):
        self.assert_nodes(SUMS, 4 + 3**4 - 2**5 + 1)

    def test_spelling_does_not_matter(self):
        self.assert_nodes("\ufeff; sums\n\n" + SUMS.replace(" ", "\t").replace("\n", "\r\n").replace("let", "LET"), 54)

    def test_leaves_in_patterns_and_congruence(self):
        self.assert_nodes("(let %x (add x 0))\n(let %a (f %x))\n(let %b (f x))\n(let %c (f (add x 1)))\n"
                          "(rewrite zero (add ?a 0) ?a)\n(saturate)", 7)

    def test_deep_terms(self):
        self.assert_nodes(f"(let %0 {'(f ' * 100_000}x{')' * 100_000})\n(saturate)", 100_001)

    def test_errors_say_where_and_why(self):
        for contents, message in [
            ("", "1:1: error: the file has no (saturate)"),
            ("(let %0 (f x)", "1:14: error: expected ')'"),
            ("(let %0 (f %1))", "1:12: error: no earlier let"),
            ("(let %0 x)\n(let %0 y)", "2:6: error: an earlier let"),
            ("(let %0 (f (f x y)))", "1:10: error: this operator had another number"),
            ("(let %0 (f a b c d e))", "1:10: error: an operator has at most 4"),
            ("(rewrite r (f ?a) ?b)", "1:19: error: the pattern lacks"),
            (f"(rewrite r {'(f ' * 64}?a{')' * 64} ?a)", "a side of a rewrite has at most 64"),
            ("(saturate)\n(rewrite r (f ?a) ?a)", "2:10: error: rewrites come before"),
            ("(run)", "1:2: error: expected let, rewrite or saturate"),
        ]:
            with self.subTest(contents):
                done = run(contents)
                self.assertEqual((done.returncode, done.stdout), (1, ""))
                self.assertIn(message, done.stderr)


unittest.main()
