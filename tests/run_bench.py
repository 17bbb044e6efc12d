#!/usr/bin/env python3
"""Tests `eqsel bench` as users run it. EQSEL names the program."""

import csv
import io
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

EQSEL = os.path.abspath(os.environ.get("EQSEL", "build/eqsel"))
ODD_NAME = '<script>"=1+1'
MODULE = r"""
define i32 @"<script>\22=1+1"(i32 %a, i32 %b) {
  %product = mul i32 %a, %b
  %sum = add i32 %product, %a
  ret i32 %sum
}
define float @"=scale"(float %x) {
  %y = fmul float %x, 0x3FB99999A0000000
  ret float %y
}
"""
PROGRAM = """
#include <stdio.h>
__attribute__((noinline)) unsigned step(unsigned x) { return x * 5 + 1; }
int main(int count, char **words) {
    unsigned x = count;
    for (int i = 0; i < 1000; i++)
        x = step(x);
    printf("%u\\n", x);
}
"""
VERSION_1_REPORT = """{"format": "eqsel-bench", "version": 1, "level": "-O2", "selectors": ["eqsel"], "skipped": [],
  "files": [{"name": "module.ll", "target": "aarch64 neoverse-n1", "selectors": {"eqsel": {
    "text_bytes": 4, "constant_bytes": 0, "functions": {"=scale": {
      "instructions": 1, "bytes": 4, "cycles": 2.3, "registers": 2, "spills": 0, "select_seconds": 0.0006}}}}}]}"""


class Bench(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "module.ll").write_text(MODULE)
        (self.folder / "program.c").write_text(PROGRAM)
        (self.folder / "tmp").mkdir()

    def tool(self, *words, status=0):
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True,
                              env={**os.environ, "TMPDIR": str(self.folder / "tmp")})
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])
        return done

    def bench(self, *words, status=0):
        return self.tool(EQSEL, "bench", *words, status=status)

    def cells(self, *words):
        return json.loads(self.bench(*words, "--json=-").stdout)["files"][0]["selectors"]

    def test_bytes_agree_with_llvm_size(self):
        targets = {"aarch64": "cortex-a53", "armv7a-linux-gnueabihf": "cortex-a9", "amdgcn-amd-amdhsa": "gfx900"}
        for triple, cpu in targets.items():
            flags = ["module.ll", f"-mtriple={triple}", f"-mcpu={cpu}", "-relocation-model=pic"]
            report = subprocess.run([EQSEL, "bench", *flags, "--baseline=none", "--json=-"], cwd=self.folder,
                                    capture_output=True)
            cells = json.loads(report.stdout)["files"][0]["selectors"]
            self.check_bytes(cells["selectiondag"], "llc-22", *flags)
            if triple == "aarch64":
                self.check_bytes(cells["eqsel"], EQSEL, "opt", *flags)

    def check_bytes(self, cell, *command):
        self.tool(*command, "-filetype=obj", "-o", "module.o")
        size = re.findall(r"^\.text +(\d+)", self.tool("llvm-size-22", "-A", "module.o").stdout, re.M)
        self.assertEqual([str(cell["text_bytes"])], size)
        symbols = re.findall(r"^\w+ (\w+) T (.*)", self.tool("llvm-nm-22", "-S", "module.o").stdout, re.M)
        self.assertEqual({name: each["bytes"] for name, each in cell["functions"].items()},
                         {name: int(size, 16) for size, name in symbols})
        self.assertGreater(cell["functions"][ODD_NAME]["cycles"], 1)

    def test_csv_has_every_selector_and_no_formula(self):
        rows = list(csv.DictReader(io.StringIO(self.bench("module.ll", "-mtriple=aarch64", "--csv=-").stdout)))
        self.assertEqual({row["selector"] for row in rows}, {"eqsel", "selectiondag", "globalisel", "greedy"})
        self.assertEqual({row["function"]: row["instructions"] for row in rows if row["selector"] == "selectiondag"},
                         {ODD_NAME: "2", "'=scale": "5"})

    def test_run_counts_blocks_and_libraries(self):
        cell = self.cells("program.c", "--run", "--baseline=none")["eqsel"]
        step, run = cell["functions"]["step"], cell["run"]
        self.assertEqual(step["executed"], 1000 * step["instructions"])
        self.assertEqual(run["executed"] - run["in_libraries"], step["executed"] + cell["functions"]["main"]["executed"])
        self.assertEqual([block["runs"] for block in run["hot_blocks"][:2]], [1000, 1000])

    def test_a_thumb_triple_gives_thumb_code(self):
        cell = self.cells("program.c", "-mtriple=thumbv7a-linux-gnueabihf", "--run", "--baseline=none")["eqsel"]
        step = cell["functions"]["step"]
        self.assertLess(step["bytes"], 4 * step["instructions"])
        self.assertEqual(step["executed"], 1000 * step["instructions"])

    def test_a_project_is_built_with_its_flags_and_run_as_one_program(self):
        (self.folder / "my include").mkdir()
        (self.folder / "my include/step.h").write_text("unsigned step(unsigned);\n")
        (self.folder / "step.cpp").write_text("unsigned step(unsigned x) { if (!x) throw x; return x * FACTOR; }\n")
        (self.folder / "unused.c").write_text("__attribute__((naked)) void bare(void) { __asm__(\"ret\"); }\n")
        (self.folder / "main.cc").write_text('#include "step.h"\nint main(int n, char **) { return step(n) != 7; }\n')
        (self.folder / "compile_commands.json").write_text(json.dumps([
            {"directory": ".", "file": "step.cpp", "arguments": ["g++", "-D", "FACTOR=7", "-msse4", "-fipa-pta"]},
            {"directory": ".", "file": "start.S", "command": "gcc -c start.S"},
            {"directory": ".", "file": "unused.c", "command": "gcc -c unused.c"},
            {"directory": str(self.folder), "file": "main.cc", "command": "g++ '-Imy include' -o main.o -c main.cc"}]))
        report = json.loads(self.bench("compile_commands.json", "--run", "--baseline=none", "--json=-").stdout)
        self.assertEqual([file["name"] for file in report["files"]], ["unused.c", "main.cc"])
        cell = report["files"][1]["selectors"]["eqsel"]
        self.assertEqual((cell["run"]["status"], sorted(cell["functions"])), (0, ["_Z4stepj", "main"]))
        self.assertEqual(report["coverage"][0]["fallbacks"], [{"reason": "the attribute naked", "functions": 1}])

    def test_outputs_must_match(self):
        self.bench("program.c", "--baseline=none", "--run-with=qemu-aarch64")
        differing = self.bench("program.c", "--baseline=none", "--run-with=echo", status=1)
        self.assertIn("its output differs from that under selectiondag at line 1", differing.stdout)
        endless = self.bench("program.c", "--baseline=none", "--run-with=tail -f", "--run-limit=0.1", status=1)
        self.assertIn("ran for more than 0.1 seconds", endless.stdout)

    def test_compare_fails_on_a_regression(self):
        flags = ["module.ll", "-mtriple=aarch64", "--baseline=none"]
        saved = json.loads(self.bench(*flags, "--json=-").stdout)
        old = self.folder / "old.json"
        old.write_text(json.dumps(saved))
        self.assertIn("Against previous", self.bench(*flags, "--compare=old.json", "--max-regression=0").stdout)
        saved["files"][0]["selectors"]["eqsel"]["functions"][ODD_NAME]["bytes"] -= 4
        old.write_text(json.dumps(saved))
        self.assertIn("bytes went from", self.bench(*flags, "--compare=old.json", "--max-regression=1", status=1).stderr)
        old.write_text(json.dumps({**saved, "version": 99}))
        self.assertIn("version 99", self.bench(*flags, "--compare=old.json", status=1).stderr)

    def test_a_version_1_report_opens(self):
        (self.folder / "old.json").write_text(VERSION_1_REPORT)
        cells = self.cells("module.ll", "-mtriple=aarch64", "--baseline=none", "--compare=old.json")
        self.assertEqual(cells["previous"]["functions"]["=scale"]["bytes"], 4)

    def test_bad_input_is_named(self):
        (self.folder / "broken.ll").write_text("\ndefine i32 @f() { ret i64 0 }\n")
        (self.folder / "commands.json").write_text('[{"file": "program.c"}]')
        for words, message in [
            (["missing.c"], "cannot read 'missing.c'"),
            (["tmp"], "holds none"),
            (["commands.json"], "commands.json: error: entry 1 needs"),
            (["broken.ll"], "broken.ll:2:"),
            (["module.ll"], "name one with -mtriple"),
            (["module.ll", "-mtriple=x86_64"], "unsupported target"),
            (["module.ll", "-mtriple=aarch64", "--run"], "nothing to run"),
        ]:
            self.assertIn(message, self.bench(*words, status=1).stderr)


if __name__ == "__main__":
    unittest.main()
