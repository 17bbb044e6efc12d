#!/usr/bin/env python3
"""`eqsel tune`: deriving from llvm-mca, timing on a board, fitting to measurements, and searching on a corpus."""

import json
import random
import re
import signal
import unittest

from runner.command import CommandTest
from runner.tools import CPU_TARGETS, ROOT

AARCH64 = "-mtriple=aarch64-linux-gnu"
KERNELS = (ROOT / "tests/corpus/kernels.c", "--cflag=-O1")
SCRAMBLED = "version 1\nweight instruction 0.02\nweight throughput 0\nweight latency 0\nweight byte 3\nweight invariant 0\n"


class TuneTest(CommandTest):
    def tune(self, *words):
        return json.loads(self.eqsel("tune", *words, "-o", "out.cost", "--json", "-").stdout)

    def refusal(self, *words, status=1):
        errors = self.eqsel("tune", *words, "-o", "out.cost", status=status).stderr
        self.assertFalse((self.folder / "out.cost").exists())
        return errors

    def timings(self):
        rows = re.findall(r"^timing (\S+) +latency (\S+) +throughput (\S+)", self.read("out.cost"), re.M)
        return {name: {"latency": float(latency), "throughput": float(rate)} for name, latency, rate in rows}

    def weights(self):
        return {name: float(value) for name, value in re.findall(r"^weight (\S+) +(\S+)", self.read("out.cost"), re.M)}

    def cycles(self, *flags):
        """As `search` scores the base model."""
        report = json.loads(self.eqsel("tune", "search", *KERNELS, *flags, "--steps=1", "-o", "scored.cost",
                                       "--json", "-").stdout)
        return report["training"]["before"], report["held_out"]["before"]


class Derive(TuneTest):
    def test_the_command_in_a_shipped_file_makes_it_again(self):
        commands = {path.parts[-3]: found[1] for path in sorted(ROOT.glob("targets/*/costs/*.cost"))
                    if (found := re.search(r"^; eqsel tune (.*)", path.read_text(), re.M))}
        self.assertIn("aarch64", commands)
        for command in commands.values():
            self.assertEqual(self.tune(*command.split())["changes"], [], command)

    def test_another_processor_keeps_the_weights_and_does_no_worse_than_generic(self):
        base = self.write("base.cost", "version 1\nweight recompute 0.31\n")
        report = self.tune("derive", AARCH64, "-mcpu=cortex-a57", "--cost-model", base)
        self.assertEqual(self.weights()["recompute"], 0.31)
        self.assertEqual(self.timings()["alu"], {"latency": 1, "throughput": 0.5})
        self.assertEqual(self.timings()["load-float"]["latency"], 5)
        self.assertIn("load latency", [change["figure"] for change in report["changes"]])
        derived = self.cycles("-mcpu=cortex-a57", "--cost-model=out.cost")
        generic = self.cycles("-mcpu=cortex-a57", "--cost-model", ROOT / "targets/aarch64/costs/generic.cost")
        self.assertLessEqual(derived[0] ** 2 * derived[1], generic[0] ** 2 * generic[1])

    def test_a_named_processor_gets_the_costs_that_derive_writes(self):
        self.tune("derive", AARCH64, "-mcpu=cortex-a72")
        self.write("times.ll", "define i64 @f(i64 %a, i64 %b) {\n  %r = mul i64 %a, %b\n  ret i64 %r\n}\n")
        partial = self.write("partial.cost", "version 1\nweight byte 0.05\n")

        def cost(*flags):
            report = self.eqsel("explain", "times.ll", AARCH64, "--format=json", *flags).stdout
            return json.loads(report)["blocks"][0]["cost"]

        self.assertEqual(cost("-mcpu=cortex-a72"), cost("--cost-model=out.cost"))
        self.assertEqual(cost("-mcpu=cortex-a72"), cost("-mcpu=cortex-a72", "--cost-model", partial))
        self.assertNotEqual(cost("-mcpu=cortex-a72"), cost())
        self.assertRegex(self.eqsel("opt", "-mcpu=help", AARCH64).stdout, r"cortex-a72 +LLVM's scheduling model")

    def test_an_unknown_processor_is_refused(self):
        self.assertIn("no model of 'cortex-z1'", self.refusal("derive", AARCH64, "-mcpu=cortex-z1"))


class Board(TuneTest):
    def test_every_class_runs_and_fits(self):
        for target in CPU_TARGETS:
            with self.subTest(target.name):
                self.eqsel("tune", "board", "-mtriple", target.triple, "-o", "board.c")
                self.run_command("clang-22", *target.clang_arguments, "-Wall", "-Werror", "-static", "-fuse-ld=lld",
                                 "board.c", "-o", "board")
                timed = self.run_command(target.qemu, "./board", 1)
                self.assertEqual(timed.stderr, "")
                report = self.tune("fit", self.write("board.csv", timed.stdout), "-mtriple", target.triple)
                self.assertEqual([name for name in report["unmeasured"] if name.endswith("throughput")], [])
                self.assertIn("store latency", report["unmeasured"])
                self.assertNotIn("load latency", report["unmeasured"])


class Fit(TuneTest):
    CLEAN = "block,kind,cycles,alu,load\na,latency,7.5,3,1\nb,latency,10.5,1,3\nc,throughput,2.5,2,1\nd,,4,0,2\n"

    def fit(self, contents):
        return self.tune("fit", self.write("in.csv", contents), AARCH64)

    def test_known_costs_come_back_from_noisy_blocks(self):
        known = {"latency": {"alu": 1.5, "shift": 2, "multiply64": 7, "load": 5, "float-add": 3},
                 "throughput": {"alu": 0.6, "shift": 1, "multiply64": 3, "load": 0.8, "float-add": 1.2}}
        generator = random.Random(1)
        rows = ["kind,cycles," + ",".join(known["latency"])]
        for kind, costs in list(known.items()) * 100:
            counts = [generator.choice([0, 0, 1, 3, 8]) + (name == "alu") for name in costs]
            cycles = sum(count * cost for count, cost in zip(counts, costs.values())) * generator.gauss(1, 0.05)
            rows.append(",".join(map(str, [kind, cycles, *counts])))
        report = self.fit("\n".join(rows))
        for kind, costs in known.items():
            for name, cost in costs.items():
                self.assertAlmostEqual(self.timings()[name][kind] / cost, 1, delta=0.1, msg=f"{name} {kind}")
        self.assertEqual(report["held_out_rows"], 40)
        self.assertTrue(0.02 < report["held_out_error"]["after"] < 0.06 < report["held_out_error"]["before"])

    def test_costs_that_only_occur_together_are_named_and_kept(self):
        report = self.fit("cycles,alu,load,store\n2,1,0,0\n12,1,1,2\n26,3,2,4\n")
        self.assertEqual(report["inseparable"], ["load throughput", "store throughput"])
        self.assertIn("alu latency", report["unmeasured"])
        self.assertEqual([(change["figure"], change["after"]) for change in report["changes"]], [("alu throughput", 2)])

    def test_no_cost_is_negative(self):
        self.fit("cycles,alu,load\n4,1,0\n3,1,1\n")
        self.assertEqual(self.timings()["load"]["throughput"], 0)
        self.assertEqual(self.timings()["alu"]["throughput"], 3.36)

    def test_files_as_people_save_them_give_the_same_model(self):
        expected = self.fit(self.CLEAN)
        self.assertEqual(self.timings()["load"], {"latency": 3, "throughput": 2})
        for saved in (self.CLEAN.replace(",", ";").replace(".", ","), self.CLEAN.replace(",", "\t"),
                      "\ufeff" + self.CLEAN.replace("\n", "\r\n"), "Board 3, cycles\n\n" + self.CLEAN + ",,,\nTotal,,24.5,6,7\n",
                      self.CLEAN.upper().replace(",", " , "), self.CLEAN.replace("a,l", '"<script>""=1+1",l')):
            self.assertEqual(self.fit(saved), expected, saved)

    def test_faults_have_a_line_and_a_cause(self):
        for contents, message in (("cycles,alu\n1,1\nfast,2\n", "in.csv:3: error: 'cycles' needs a number"),
                                  ("cycles,alu\r\n1,-1\r\n", "in.csv:2: error: 'alu' needs a number"),
                                  ("cycles,alu\n1,5,2\n", "3 cells, but the header has 2"),
                                  ("cycles,alu,ALU\n", "two columns named 'ALU'"),
                                  ("cycles,alu\n3,0\n", "no instructions"),
                                  ("time,alu\n1,1\n", "no header that names 'cycles'")):
            self.assertIn(message, self.refusal("fit", self.write("in.csv", contents), AARCH64))


class Released(TuneTest):
    def test_the_cost_files_of_the_first_release_load_whole(self):
        def figures(text):
            return {(kind, name): [float(each) for each in re.findall(r" ([\d.]+)", rest)]
                    for kind, name, rest in re.findall(r"^(weight|timing) (\S+)(.*)", text, re.M)}

        for triple, cpu in (("aarch64", "neoverse-n1"), ("armv7a", "cortex-a9"), ("amdgcn", "gfx900")):
            with self.subTest(cpu):
                stored = ROOT / f"tests/released/{cpu}.cost"
                sources = [self.write(f"{name}.ll", f'target triple = "{triple}"\n') for name in "ab"]
                self.tune("search", *sources, "--command=echo 1 #", "--steps=1", f"-mcpu={cpu}", "--cost-model", stored)
                self.assertGreater(len(figures(stored.read_text())), 15)
                self.assertLessEqual(figures(stored.read_text()).items(), figures(self.read("out.cost")).items())


class Search(TuneTest):
    # Of a cost file and a source: how far the latency weight is from the number in the source's first line.
    DISTANCE = """awk 'FNR == 1 { wanted = $2 } /^weight latency/ { got = $3 } END { print "off by", (got - wanted) ^ 2 }'"""

    def sources(self, *wanted):
        return [self.write(f"{index}.ll", f'; {number}\ntarget triple = "aarch64-linux-gnu"\n')
                for index, number in enumerate(wanted)]

    def test_scrambled_weights_come_back(self):
        shipped = self.cycles()[1]
        report = self.tune("search", *KERNELS, "--cost-model", self.write("bad.cost", SCRAMBLED), "--steps=10")
        self.assertGreater(report["held_out"]["before"], shipped * 1.01)
        self.assertLessEqual(self.cycles("--cost-model=out.cost")[1], shipped * 1.02)

    def test_bytes_are_summed(self):
        report = self.tune("search", *KERNELS, "--minimise=bytes", "--steps=1")
        measured = json.loads(self.eqsel("bench", *KERNELS, "--baseline=none", "--json=-").stdout)
        self.assertEqual(report["training"]["before"] + report["held_out"]["before"],
                         sum(each["bytes"] for each in measured["files"][0]["selectors"]["eqsel"]["functions"].values()))

    def test_runs_are_scored_by_what_they_execute(self):
        step = self.write("step.c", "unsigned step(unsigned x) { return x * 5 + 1; }")
        main = self.write("main.c", """int atoi(const char *); unsigned step(unsigned);
            int main(int count, char **words) { for (int i = atoi(words[1]); i; i--) count = step(count); }""")
        report = self.tune("search", main, step, "--train=1000", "--train=1000", "--test=20000", "--steps=1")
        self.assertAlmostEqual(report["held_out"]["before"] / report["training"]["before"], 10, delta=0.2)

    def test_a_command_is_minimised(self):
        report = self.tune("search", *self.sources(0.7, 0.7), "--command", self.DISTANCE)
        self.assertTrue(report["accepted"])
        self.assertAlmostEqual(self.weights()["latency"], 0.7, delta=0.05)

    def test_weights_that_lose_on_the_held_out_part_are_not_written(self):
        base = self.write("base.cost", "version 1\nweight latency 0.5\n")
        report = self.tune("search", *self.sources(0, 1), "--command", self.DISTANCE, "--cost-model", base, "--steps=9")
        self.assertLess(report["training"]["after"], report["training"]["before"])
        self.assertEqual((report["accepted"], report["changes"], self.weights()["latency"]), (False, [], 0.5))

    def test_an_interrupted_search_resumes_to_the_same_end(self):
        command = f'echo >> calls; [ $(wc -l < calls) = 11 ] && kill -TERM $PPID && sleep 600; {self.DISTANCE}'
        words = ["search", *self.sources(0.7, 0.7), "--command", command, "--steps=20", "-j1"]
        self.assertIn("resumes", self.refusal(*words, status=-signal.SIGTERM))
        resumed = self.tune(*words)
        calls = self.read("calls").count("\n")
        self.assertEqual(self.tune(*words), {**resumed, "resumed": 0})
        self.assertEqual(resumed["resumed"], 5)
        self.assertEqual(self.read("calls").count("\n") - calls, calls - 1)
        self.assertNotEqual(self.tune(*words, "--seed=2")["changes"], resumed["changes"])

    def test_faults_are_named(self):
        self.assertIn("must end with a number", self.refusal("search", *self.sources(0, 1), "--command=echo"))
        self.assertIn("at least two files", self.refusal("search", *self.sources(0), "--command", self.DISTANCE))


if __name__ == "__main__":
    unittest.main()
