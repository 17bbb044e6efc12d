#!/usr/bin/env python3
"""What every command shares: response files, limits on inputs, safe outputs, signals, and the libraries it loads."""

import json
import os
import signal
import subprocess
import unittest
from pathlib import Path

from runner.command import CommandTest
from runner.tools import EQSEL

SAME = 'target triple = "aarch64-linux-gnu"\ndefine i32 @f(i32 %x) {\n  ret i32 %x\n}\n'
GRAPH = '{"nodes": {%s}, "root_eclasses": ["R"]}'
NODE = '"%s": {"op": "f", "eclass": "R", "cost": %s}'


class ResponseFiles(CommandTest):
    def test_they_nest_and_quote(self):
        self.write("a b.ll", SAME)
        self.write("inner", "\ufeff-o 'out put.s'\r\n")
        self.eqsel("opt", "@" + self.write("folder/outer", "a\\ b.ll @inner @inner"))
        self.assertIn("f:", self.read("out put.s"))

    def test_a_cycle_is_refused(self):
        self.write("one", "@two")
        self.write("two", "@./one")
        self.assertIn("includes itself", self.eqsel("prove", "@one", status=1).stderr)

    def test_endless_doubling_is_refused(self):
        for level in range(40):
            self.write(f"r{level}", f"@r{level + 1} @r{level + 1}")
        self.assertIn("over the limit", self.eqsel("opt", "@r0", status=1).stderr)

    def test_a_word_that_names_no_file_stays(self):
        self.assertIn("f:", self.eqsel("opt", self.write("@odd.ll", SAME)).stdout)


class Files(CommandTest):
    def test_a_huge_input_is_refused_unread(self):
        with open(self.folder / "huge", "wb") as huge:
            huge.truncate(1 << 32)
        self.write("a.ll", SAME)
        for words in ("opt huge", "extract huge", "prove huge", "opt a.ll --rules=huge", "opt a.ll --cost-model=huge"):
            with self.subTest(words=words):
                done = self.run_command("sh", "-c", f'ulimit -t 5; exec "$0" {words}', EQSEL, status=1)
                self.assertRegex(done.stderr, "^huge: error: it is over the limit")

    def test_an_output_may_have_the_longest_name(self):
        name = "a" * 253 + ".s"
        self.eqsel("opt", self.write("a.ll", SAME), "-o", name)
        self.assertCountEqual(os.listdir(self.folder), ["a.ll", name])

    def test_a_full_standard_output_is_one_error(self):
        self.write("a.ll", SAME)
        self.write("g.json", GRAPH % (NODE % ("n", 1)))
        self.write("none.rules", "version 1\n")
        for words in ("--version", "--help", "opt --help", "manual", "opt a.ll", "check a.ll", "explain a.ll",
                      "extract g.json", "prove none.rules --target=arm"):
            with self.subTest(words=words):
                done = self.run_command("sh", "-c", f'"$0" {words} > /dev/full', EQSEL, status=1)
                self.assertEqual(done.stderr.count("<stdout>: error: cannot write"), 1, done.stderr)


class Graphs(CommandTest):
    def extract(self, *nodes, status=0):
        return self.eqsel("extract", self.write("g.json", GRAPH % ",".join(NODE % node for node in nodes)), status=status)

    def test_a_repeated_node_is_named(self):
        name = 'a rather long name, with a \\" in it'
        self.assertIn(f'"{name}" appears twice', self.extract((name, 1), (name, 5), status=1).stderr)

    def test_a_null_cost_is_infinite(self):
        self.assertEqual(json.loads(self.extract(("a", "null"), ("b", 9)).stdout)["choices"], {"R": "b"})
        self.assertIn("null", self.extract(("a", "null"), status=1).stderr)


class Signals(CommandTest):
    def test_children_and_files_go_and_the_output_stays(self):
        """A stand-in for clang starts a child of its own, names it through a pipe, and waits."""
        self.write("a.c", "int f(int x) { return x + 1; }")
        self.write("old.json", "old")
        os.mkfifo(self.folder / "started")
        (self.folder / "tmp").mkdir()
        self.write("bin/clang-22", "#!/bin/sh\nsleep 600 &\necho $! > started\nwait\n")
        (self.folder / "bin/clang-22").chmod(0o755)
        self.environment.update(TMPDIR=str(self.folder / "tmp"), PATH=f"{self.folder}/bin:{os.environ['PATH']}")
        triple = "-mtriple=aarch64-linux-gnu"
        for number, words in ((signal.SIGTERM, ["bench", "a.c", triple, "--json=old.json"]),
                              (signal.SIGHUP, ["tune", "search", "a.c", triple, "-o", "old.json"]),
                              (signal.SIGINT, ["prove", "--instructions", "--target=aarch64", "--only=copy-zero"])):
            with self.subTest(words=words), subprocess.Popen(
                    ["env", "--default-signal", EQSEL, *words, "-j1"], cwd=self.folder, env=self.environment,
                    stderr=subprocess.DEVNULL) as command:
                grandchild = subprocess.check_output(["cat", "started"], cwd=self.folder, text=True, timeout=120)
                command.send_signal(number)
                self.assertEqual(command.wait(120), -number)
                self.assertIn(state_of(int(grandchild)), ("Z", None))
                self.assertEqual(os.listdir(self.folder / "tmp"), [])
                self.assertEqual(self.read("old.json"), "old")


def state_of(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().split()[2]
    except OSError:
        return None


class Libraries(CommandTest):
    def test_solvers_are_loaded_only_where_needed(self):
        self.environment["LD_DEBUG"] = "files"
        self.assertNotRegex(self.eqsel("opt", self.write("a.ll", SAME)).stderr, "libCbc|liblapack|libnlopt")
        self.assertIn("libCbc", self.eqsel("extract", "--exact", self.write("g.json", GRAPH % (NODE % ("n", 1)))).stderr)


if __name__ == "__main__":
    unittest.main()
