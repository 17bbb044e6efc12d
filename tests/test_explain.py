#!/usr/bin/env python3
"""`eqsel explain`, and the graphs that `eqsel opt` exports."""

import json
import unittest
from html.parser import HTMLParser
from xml.etree import ElementTree

from runner.command import CommandTest
from runner.tools import ROOT

EXAMPLE = ROOT / "examples/scaled.ll"
TRIPLE = 'target triple = "aarch64-linux-gnu"\n'
ODD_NAME = '<script>"=1+1'
ODD = TRIPLE + r"""define i32 @"<script>\22=1+1"(i32 %"</td>&]\5CN", i32 %b) {
"<b>":
  %"<i>\22" = add i32 %"</td>&]\5CN", %b
  ret i32 %"<i>\22"
}
"""
LOOP = TRIPLE + """declare void @use(i64)
define void @other() {
  ret void
}
define void @count(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  call void @use(i64 %i)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
"""
MINE = """version 1
rule wants-shift
  from (add a (lshr (xor b #c) 7))
  to   (add a (lshr (xor b c) 7))
rule wants-partner
  from (udiv a b)
  with (urem a b)
  to   (udiv a b)
rule wants-feature
  needs optsize
  from (udiv a b)
  to   (udiv a b)
refine wants-flag
  from (add.nuw a b)
  to   (add a b)
"""


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("src", "href", "xlink:href")]

    def handle_data(self, data):
        self.text += data


class ExplainTest(CommandTest):
    def blocks(self, path, *flags):
        return json.loads(self.eqsel("explain", path, "--format=json", *flags).stdout)["blocks"]


class Choices(ExplainTest):
    def test_an_instruction_has_its_ir_rules_and_alternatives(self):
        add = self.blocks(EXAMPLE)[0]["instructions"][-1]
        self.assertEqual(add["meaning"], "%sum = (add %tenth (shl %bias 3))")
        self.assertEqual(add["covers"], ["%offset = mul i32 %bias, 8", "%sum = add i32 %tenth, %offset"])
        self.assertEqual([rule["name"] for rule in add["rules"]], ["mul-pow2"])
        extras = [other["extra"] for other in add["alternatives"]]
        self.assertEqual(extras, sorted(extras))
        self.assertTrue(any("(mul " in other["meaning"] and other["extra"] > 0 for other in add["alternatives"]))

    def test_costs_add_up_and_all_ir_is_covered(self):
        block = self.blocks(EXAMPLE)[0]
        self.assertAlmostEqual(sum(each["cost"] for each in block["instructions"]), block["cost"], places=4)
        covered = {line.split()[0] for each in block["instructions"] for line in each["covers"]}
        self.assertEqual(covered, {"%slot", "%item", "%tenth", "%offset", "%sum"})

    def test_the_extra_cost_is_what_disabling_the_winner_costs(self):
        path = self.write("in.ll", TRIPLE + "define i32 @f(i32 %a) {\n  %r = mul i32 %a, 8\n  ret i32 %r\n}\n")
        block = self.blocks(path)[0]
        (winner,) = block["instructions"]
        without = self.blocks(path, "--disable-rule", winner["name"])[0]
        self.assertAlmostEqual(without["cost"] - block["cost"], winner["alternatives"][0]["extra"], places=4)

    def test_chosen_nodes_are_marked(self):
        offset = next(value for value in self.blocks(EXAMPLE)[0]["classes"] if value["name"] == "%offset")
        marks = {node["op"]: node["chosen"] for node in offset["nodes"]}
        self.assertEqual((marks["shl"], marks["mul"]), (True, False))

    def test_a_block_by_label_or_number(self):
        path = self.write("in.ll", LOOP)
        self.assertEqual(len(self.blocks(path, "--function=count")), 3)
        for name in ("loop", "%loop", "bb.1"):
            (block,) = self.blocks(path, "--function=@count", "--block", name)
            self.assertIn("(call @use %i)", [each["meaning"] for each in block["instructions"]])

    def test_unknown_names(self):
        path = self.write("in.ll", LOOP)
        for flags, message in (([], "name a function with --function; it has 'other', 'count'"),
                               (["--function=lost"], "no function 'lost'"),
                               (["--function=count", "--block=lost"], "no block 'lost'"),
                               (["--function=count", "--why-not=lost"], "named 'lost'"),
                               (["--function=count", "-Xllc=-global-isel"], "is left to LLVM")):
            self.assertIn(message, self.eqsel("explain", path, "-o", "out.html", *flags, status=1).stderr)
        self.assertFalse((self.folder / "out.html").exists())


class WhyNot(ExplainTest):
    def why_not(self, rule, *flags):
        return self.eqsel("explain", EXAMPLE, "--rules", self.write("mine.rules", MINE), "--why-not", rule, *flags).stdout

    def test_a_guard(self):
        self.assertRegex(self.why_not("udiv-pow2"), r"at %tenth: guard `when \(pow2\? c\)` fails: .*c = 10")

    def test_the_deepest_subpattern(self):
        self.assertRegex(self.why_not("wants-shift"), r"at %sum: subpattern `\(xor b #c\)` does not match: found t\d+:i32")

    def test_a_missing_partner(self):
        self.assertIn("`(urem a b)` does not match: the block has no such value", self.why_not("wants-partner"))

    def test_a_missing_flag(self):
        self.assertIn("at %sum: subpattern `(add.nuw a b)` does not match", self.why_not("wants-flag"))

    def test_other_outcomes(self):
        self.assertIn("needs optsize", self.why_not("wants-feature"))
        self.assertIn("is used", self.why_not("mul-pow2"))
        self.assertIn("is disabled", self.why_not("mul-pow2", "--disable-rule=mul-pow2"))
        self.assertIn("the chosen code does without it", self.why_not("UDIVWr"))


class Formats(ExplainTest):
    def explain_odd(self, output):
        self.eqsel("explain", self.write("in.ll", ODD), "--function", ODD_NAME, "-o", output)
        return self.read(output)

    def test_names_stay_text_in_html(self):
        page = Page(self.explain_odd("out.html"))
        self.assertIn("svg", page.tags)
        self.assertFalse(page.tags & {"script", "i"} or page.links)
        for name in (ODD_NAME, '%"<b>"', r'%"<i>\22"', r'%"</td>&]\\N"'):
            self.assertIn(name, page.text)

    def test_names_stay_text_in_svg(self):
        words = "".join(ElementTree.fromstring(self.explain_odd("out.svg")).itertext())
        for name in (ODD_NAME, r'%"<i>\22"', r'%"</td>&]\\N"'):
            self.assertIn(name, words)

    def test_text_json_and_dot(self):
        self.assertIn(f"function {ODD_NAME}\n", self.explain_odd("out.txt"))
        self.assertEqual(json.loads(self.explain_odd("out.json"))["function"], ODD_NAME)
        self.explain_odd("out.dot")
        self.assertEqual(self.run_command("dot", "-Tplain", "out.dot").stderr, "")

    def test_an_exported_graph_extracts_to_the_same_cost(self):
        self.eqsel("opt", EXAMPLE, "--emit=egraph-json", "-o", "graph.json")
        extracted = json.loads(self.eqsel("extract", "graph.json", "--exact").stdout)
        self.assertAlmostEqual(extracted["cost"], self.blocks(EXAMPLE)[0]["cost"], places=4)


class Wins(CommandTest):
    def test_winners_are_told_from_rules_that_only_fire(self):
        body = "define i32 @{0}(i32 %x) {{\n  %y = {1}\n  ret i32 %y\n}}\n"
        functions = [("a", "mul i32 %x, 8"), ("c", "xor i32 %x, -2147483648")]
        self.write("a.ll", TRIPLE + "".join(body.format(*function) for function in functions))
        report = self.eqsel("wins", "a.ll", "a.ll").stdout
        for line in ["mul-pow2: fired 2, won 2", "add-sign-bit: fired 2, won 0", "udiv-pow2: fired 0, won 0"]:
            self.assertRegex(report, rf"(?m)^rules/generic/\w+.rules:\d+: {line}$")
        unused = self.eqsel("wins", "a.ll", "--unused").stdout
        self.assertNotIn(" mul-pow2:", unused)
        self.assertIn(" add-sign-bit:", unused)


class Assembly(CommandTest):
    def test_source_lines_that_differ_from_llc_are_quoted(self):
        self.write("pick.c", "int pick(int error) {\r\n\treturn error < 0 ? -7 : 6; // <b>\r\n}\r\n")
        self.run_command("clang-22", "--target=aarch64-linux-gnu", "-O2", "-g", "-S", "-emit-llvm", "pick.c")
        document = json.loads(self.eqsel("explain", "pick.ll", "--format=json").stdout)
        self.assertEqual(document["source"]["pick.c:2"], "return error < 0 ? -7 : 6; // <b>")
        for selector in "eqsel", "llc":
            self.assertEqual(document["assembly"][selector][-1], {"instruction": "ret", "source": "pick.c:2"})
        self.assertIn("eqsel and llc each take 3 instructions.", self.eqsel("explain", "pick.ll").stdout)
        slower = self.eqsel("explain", "pick.ll", "--disable-rule=select-by-negative-sign-as-xor",
                            "--disable-rule=select-by-non-negative-sign-as-xor").stdout
        self.assertRegex(slower, r"pick.c:\d takes \d, and \d with llc: \w+")


if __name__ == "__main__":
    unittest.main()
