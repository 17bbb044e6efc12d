#!/usr/bin/env python3
"""The AMDGPU target beside LLVM: kernel descriptors, emulated code, and what `eqsel check` notices."""

import itertools
import json
import math
import os
import random
import re
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from emulator.compare import differences
from emulator.mixtures import random_mixture
from emulator.operations import encoded, number, quotient
from emulator.wave import Program, Wave
from run_random import for_gpu
from runner.command import CommandTest
from runner.generate import PREAMBLE, random_function
from runner.testfile import read_test
from runner.tools import EQSEL, KNOWN_TARGETS, ROOT

AMDGPU = next(target for target in KNOWN_TARGETS if target.name == "amdgpu")
COUNT = int(os.environ.get("EQSEL_EMULATED_FUNCTIONS", "25"))
FILES = ROOT / "tests/files/amdgpu"
HSA = "-mtriple=amdgcn-amd-amdhsa"
MISCOMPILED_BY_LLC = ["two_strides", "carry_out_used_illegal", "nan_operand_illegal", "legacy_signed_zeros_illegal", "shared_default"]
# Only some inputs show that llc divides these wrongly.
MISDIVIDED_BY_LLC = {
    "quotient_of_24_bits",
    "remainder_of_24_bits",
    "most_negative_nibble_over_minus_one",
    "most_negative_lanes_over_minus_one",
    "most_negative_word_over_minus_one",
}
DESCRIBED = re.compile(
    r"^\s*(\.amdhsa_(?:kernel|user_sgpr|system_|kernarg|group_segment|float_|enable_private).*"
    r"|(?:- )?\.(?:offset|size|value_kind|kernarg_segment\w+|group_segment\w+|wavefront_size):.*"
    r"|; COMPUTE_PGM_RSRC2:(?:USER|T[GI]).*|; LDSByteSize.*)",
    re.M,
)


class Descriptors(CommandTest):
    def test_they_are_those_of_llc(self):
        for flags in (
            [HSA, "-mcpu=gfx700"],
            [HSA, "-mcpu=gfx900"],
            [HSA, "-mcpu=gfx1100"],
            [HSA, "-mcpu=gfx942"],
            [HSA, "-mcpu=gfx1201", "-mattr=+wavefrontsize64"],
            ["-mtriple=amdgcn--", "-mcpu=gfx600"],
        ):
            for name in ("kernels.ll", "left-to-llvm.ll"):
                with self.subTest(flags=flags, name=name):
                    ours = self.eqsel("opt", FILES / name, "-verify-machineinstrs", *flags)
                    theirs = self.run_command("llc-22", FILES / name, "-o", "-", *flags).stdout
                    self.assertTrue(name != "kernels.ll" or HSA not in flags or not ours.stderr, ours.stderr)
                    self.assertGreater(len(DESCRIBED.findall(theirs)), 5)
                    self.assertEqual(DESCRIBED.findall(ours.stdout), DESCRIBED.findall(theirs))

    def test_every_level_compiles(self):
        for level in ("-O0", "-O1", "-O3", "-Os"):
            with self.subTest(level=level):
                output = self.eqsel("opt", FILES / "kernels.ll", level, "-verify-machineinstrs", HSA, "-mcpu=gfx900")
                self.assertEqual(output.stdout.count("s_endpgm"), 5)

    def test_inputs_are_in_the_registers_where_llc_has_them(self):
        def inputs(mir):
            return [
                sorted(re.findall(r"(?!first)\b(\w+): +\{ reg: '(\S+)'", document))
                for document in mir.split("\n---\n")
                if "isEntryFunction: true" in document
            ]

        for cpu in ("-mcpu=gfx700", "-mcpu=gfx900", "-mcpu=gfx90a", "-mcpu=gfx1100", "-mcpu=gfx1101"):
            with self.subTest(cpu=cpu):
                ours = self.eqsel("opt", FILES / "kernels.ll", "--emit=mir", HSA, cpu).stdout
                theirs = self.run_command(
                    "llc-22", FILES / "kernels.ll", "-stop-after=amdgpu-isel", "-o", "-", HSA, cpu
                )
                self.assertEqual(len(inputs(ours)), 5)
                self.assertCountEqual(inputs(ours), inputs(theirs.stdout))


class Costs(CommandTest):
    def test_latencies_are_those_of_llvm_mca(self):
        def latencies(costs, scale=1):
            return {name: scale * float(cycles) for name, cycles in re.findall(r"timing (\S+) +latency (\S+)", costs)}

        for cpu in ("gfx600", "gfx700", "gfx900", "gfx90a", "gfx1030", "gfx1100", "gfx1150", "gfx1200"):
            cycles_in_slot = 1 if cpu.startswith("gfx1") else 4
            with self.subTest(cpu=cpu):
                self.eqsel("tune", "derive", HSA, f"-mcpu={cpu}", "-o", "derived.cost")
                shipped = (ROOT / f"targets/amdgpu/costs/{cpu}.cost").read_text()
                self.assertEqual(latencies(shipped), latencies(self.read("derived.cost"), cycles_in_slot))

    def test_only_a_register_that_would_cost_a_wave_is_dear(self):
        self.write("f.ll", "define i64 @f(i64 %a, i64 %b) {\n%c = add i64 %b, 1\n%p = mul i64 %a, %c\nret i64 %p\n}\n")

        def registers(free, price):
            self.write("c.cost", f"version 1\nestimate free-registers {free}\nestimate scarce-register {price}\n")
            code = self.eqsel("opt", HSA, "-mcpu=gfx900", "--cost-model=c.cost", "f.ll", "-o", "-").stdout
            return int(re.search(r"NumVgprs: (\d+)", code)[1])

        self.assertLess(registers(1, 2), registers(1, 0))
        self.assertEqual(registers(200, 2), registers(1, 0))


class Emulated(CommandTest):
    def differing(self, path, flags, inputs):
        ours = self.eqsel("opt", path, "-j1", "-verify-machineinstrs", *flags).stdout
        theirs = self.run_command("llc-22", path, "-o", "-", *flags).stdout
        names, tally = differences(path.read_text(), ours, theirs, inputs, "-mattr=+wavefrontsize64" in flags)
        self.agreeing.append(tally["agree"])
        return names

    def test_file_tests_compute_what_llc_makes_them(self):
        self.agreeing = []
        paths = [path for path in sorted(FILES.rglob("*.ll")) if path.name != "left-to-llvm.ll"]
        flags = {path: read_test(path, AMDGPU).llc_flags for path in paths}
        with ThreadPoolExecutor() as pool:
            names = [
                name for names in pool.map(lambda path: self.differing(path, flags[path], 6), paths) for name in names
            ]
        self.assertCountEqual(set(names) - MISDIVIDED_BY_LLC, MISCOMPILED_BY_LLC)
        self.assertGreater(sum(self.agreeing), 220)

    def test_random_functions_compute_what_llc_makes_them(self):
        self.agreeing = []
        for cpu in ("gfx700", "gfx900", "gfx1100"):
            names = [f"{cpu}_{number}" for number in range(COUNT)]
            self.write(
                "random.ll",
                PREAMBLE
                + "".join(
                    for_gpu(random_function(name, random.Random(name), True), random.Random(name)) for name in names
                ),
            )
            flags = [HSA, f"-mcpu={cpu}"]
            if differing := self.differing(self.folder / "random.ll", flags, 2):
                self.eqsel("check", "random.ll", "--inputs=24", *flags)
                blamed = self.eqsel("check", "random.ll", "--inputs=24", "--llvm-selection", *flags, status=1).stdout
                self.assertLessEqual(set(differing), set(re.findall(r"'(\w+)' differs", blamed)))
        self.assertGreater(sum(self.agreeing), 2.7 * COUNT)

    def test_random_mixtures_of_operands_verify_and_agree(self):
        self.agreeing = []
        for cpu, *features in (["gfx950"], ["gfx1030"], ["gfx1151", "-mattr=+wavefrontsize64"], ["gfx1201"]):
            flags = [HSA, f"-mcpu={cpu}", *features]
            self.write("mixed.ll", "".join(random_mixture(f"{cpu}_{number}", cpu) for number in range(COUNT // 2)))
            self.eqsel("check", "mixed.ll", "-j1", "--inputs=4", "--fallback=none", *flags)
            self.assertEqual(self.differing(self.folder / "mixed.ll", flags, 2), [])
        self.assertGreater(sum(self.agreeing), 1.8 * COUNT)


class LooseQuotients(CommandTest):
    """OpenCL's division, which may err by 2.5 units in the last place."""

    EDGES = [0, 1, 0x7FFFFF, 0x800000, 0x800001, 0x3F800000, 0x3FFFFFFF, 0x7E800001, 0x7F7FFFFF, 0x7F800000, 0x7FC00000]

    def divider(self, divisor):
        self.write("quotient.ll", f"define float @f(float %x, float %y) {{\n  %q = fdiv float %x, {divisor}, !fpmath !0\n"
                                  "  ret float %q\n}\n!0 = !{float 2.5}\n")
        return self.eqsel("opt", "quotient.ll", "--fallback=none", HSA, "-mcpu=gfx1030").stdout

    def assert_close(self, assembly, x, y):
        wave = Wave(Program(assembly, False), 1, lambda address: 0)
        wave.v[0][:2] = x, y
        wave.run("f", 100)
        exact, found = quotient(number(x, 32), number(y, 32)), number(wave.v[0][0], 32)
        if math.isnan(exact) or math.isinf(number(encoded(exact, 32), 32)):
            self.assertEqual(repr(found), repr(number(encoded(exact, 32), 32)), f"{x:#x} / {y:#x}")
        else:
            unit = 2.0 ** max(math.frexp(exact)[1] - 24 if exact else -149, -149)
            self.assertLessEqual(abs(found - exact), 2.5 * unit, f"{x:#x} / {y:#x}")

    def test_only_the_divisor_is_split(self):
        assembly, source = self.divider("%y"), random.Random(1)
        self.assertEqual(assembly.count("v_frexp_mant"), 1)
        operands = self.EDGES + [source.getrandbits(32) for _ in range(30)] + [source.getrandbits(24) for _ in range(9)]
        for x, y in itertools.product(operands, repeat=2):
            self.assert_close(assembly, x, y)

    def test_a_constant_with_a_normal_reciprocal_is_one_product(self):
        for divisor, is_product in ((3.0, True), (-2.0**-126, True), (1.5 * 2.0**126, False), (2.0**-140, False)):
            assembly = self.divider(f"0x{encoded(divisor, 64):016X}")
            self.assertEqual("v_ldexp" not in assembly, is_product)
            for x in self.EDGES:
                self.assert_close(assembly, x, encoded(divisor, 32))


class Unmodelled(CommandTest):
    """Nothing runs these instructions, so each must be spelt as llc spells it, with its sources in the same order."""

    def assert_same(self, calls, *flags):
        """Each call is a result's type, an intrinsic, and its arguments: a bare type is a parameter."""
        source = ""
        for number, (result, name, arguments) in enumerate(calls):
            named = [each if re.search(r" \d+$", each) else f"{each} %p{at}" for at, each in enumerate(arguments)]
            passed = ", ".join(named).replace(" inreg", "")
            source += (f"define {result} @f{number}({', '.join(each for each in named if '%' in each)}) {{\n"
                       f"  %r = call {result} @llvm.amdgcn.{name}({passed})\n  ret {result} %r\n}}\n")
        self.write("calls.ll", source)
        ours = self.eqsel("opt", "calls.ll", "--fallback=none", "-verify-machineinstrs", HSA, *flags).stdout
        theirs = self.run_command("llc-22", "calls.ll", "-o", "-", HSA, *flags).stdout
        self.assertEqual(len(self.spellings(ours)), len(calls))
        self.assertEqual(self.spellings(ours), self.spellings(theirs))

    @staticmethod
    def spellings(assembly):
        """An MFMA's accumulator may be in either file of registers."""
        lines = re.findall(r"\t((?:v_(?:mfma|wmma|perml|dot|\w+_dpp|lerp|m?sad|trig)|ds_).*)", assembly)
        return [re.sub(r"^(v_mfma\w+) \S+ (\S+ \S+) \S+", r"\1 \2", line) for line in lines]

    @staticmethod
    def matrix_products(pattern):
        def spelt(name):
            count, lane = re.fullmatch(r"(?:v(\d+))?(\w+)", name).groups()
            lane = {"f16": "half", "f32": "float", "f64": "double", "bf16": "bfloat"}.get(lane, lane)
            return f"<{count} x {lane}>" if count else lane

        headers = subprocess.check_output(["llvm-config-22", "--includedir"], text=True).strip()
        declared = re.findall(r"int_amdgcn_(mfma\w+) +: AMDGPUMfmaIntrinsic<llvm_(\w+)_ty, +llvm_(\w+)_ty>",
                              Path(headers, "llvm/IR/IntrinsicsAMDGPU.td").read_text())
        return [(spelt(total), name.replace("_", "."), [spelt(factor)] * 2 + [spelt(total), "i32 1", "i32 2", "i32 3"])
                for name, total, factor in declared if re.search(pattern, name)]

    def test_mfma(self):
        for cpu, pattern in (("gfx908", r"32_.*\d(f32|b?f16|i8)$"), ("gfx90a", r"\d(f32|f64|b?f16|i8|bf16_1k)$"),
                             ("gfx942", r"_xf32|x(32x16|16x32)_i8"), ("gfx950", r"\d_(b?f16|i8)$")):
            with self.subTest(cpu=cpu):
                self.assert_same(self.matrix_products(pattern), f"-mcpu={cpu}")

    def test_wmma(self):
        for cpu, wave in itertools.product(("gfx1100", "gfx1201"), (32, 64)):
            count, is_old = 256 // wave, cpu == "gfx1100"
            halves, floats, words = f"<{16 if is_old else count} x half>", f"<{count} x float>", f"<{count} x i32>"
            narrow = f"<{count * (1 + is_old)} x half>"
            packed = "<4 x i32>" if is_old else "<2 x i32>" if wave == 32 else "i32"
            with self.subTest(cpu=cpu, wave=wave):
                self.assert_same([
                    (floats, "wmma.f32.16x16x16.f16", [halves, halves, floats]),
                    (floats, "wmma.f32.16x16x16.bf16", [*[halves.replace("half", "i16")] * 2, floats]),
                    (narrow, "wmma.f16.16x16x16.f16", [halves, halves, narrow, f"i1 {is_old:d}"]),
                    (words, "wmma.i32.16x16x16.iu8", ["i1 1", packed, "i1 0", packed, words, "i1 1"]),
                    *[(floats, "wmma.f32.16x16x16.fp8.bf8", [packed, packed, floats])] * (not is_old),
                ], f"-mcpu={cpu}", f"-mattr=+wavefrontsize{wave}")

    def test_exchanges_and_bytes(self):
        self.assert_same([
            ("i32", "update.dpp", ["i32", "i32", "i32 321", "i32 3", "i32 5", "i1 1"]),
            ("i32", "permlane16", ["i32", "i32", "i32 inreg", "i32 inreg", "i1 1", "i1 0"]),
            ("i32", "permlanex16", ["i32", "i32", "i32 inreg", "i32 inreg", "i1 0", "i1 1"]),
            ("i32", "ds.swizzle", ["i32", "i32 32799"]),
            ("i32", "ds.permute", ["i32", "i32"]),
            ("i32", "sdot2", ["<2 x i16>", "<2 x i16>", "i32", "i1 1"]),
            ("float", "fdot2", ["<2 x half>", "<2 x half>", "float", "i1 1"]),
            ("double", "trig.preop", ["double", "i32"]),
            *(("i32", name, ["i32"] * 3) for name in ("lerp", "msad.u8", "sad.hi.u8")),
        ], "-mcpu=gfx1030")


class Generations(CommandTest):
    """LLVM's verifier accepts an opcode that the processor lacks: only encoding it fails."""

    FLOATS = {"half": 16, "float": 32, "double": 64}
    INTEGERS = ("i8", "i16", "i32", "i64")

    @staticmethod
    def call(result, name, *arguments):
        return result, f"call {result} @llvm.{name}({', '.join(arguments)})"

    def on_floats(self, t):
        a, b, c = (f"{t} %{name}" for name in "abc")
        for op, flags in itertools.product(("fadd", "fsub", "fmul", "fdiv", "frem"), ("", "fast")):
            yield t, f"{op} {flags} {a}, %b"
        for name in "sqrt floor ceil trunc rint round canonicalize amdgcn.rcp amdgcn.rsq amdgcn.fract amdgcn.frexp.mant".split():
            yield self.call(t, name, a)
        for name in ("minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum", "copysign"):
            yield self.call(t, name, a, b)
        for name in ("fma", "fmuladd"):
            yield self.call(t, name, a, b, c)
        yield self.call(t, "ldexp", a, "i32 %n")
        yield self.call("i1", "amdgcn.class", a, "i32 %n")
        yield self.call("i1", "is.fpclass", a, "i32 519")
        yield from (("i1", f"fcmp {test} {a}, %b") for test in ("olt", "oeq", "une", "uno"))
        yield from ((to, f"{op} {a} to {to}") for op in ("fptosi", "fptoui") for to in self.INTEGERS)
        for to in self.FLOATS.keys() - {t}:
            yield to, f"{'fpext' if self.FLOATS[to] > self.FLOATS[t] else 'fptrunc'} {a} to {to}"

    def on_integers(self, t):
        a, b, c = (f"{t} %{name}" for name in "abc")
        yield from ((t, f"{op} {a}, %b") for op in "add sub mul udiv sdiv urem srem shl lshr ashr xor".split())
        for name in "smin smax umin umax sadd.sat ssub.sat uadd.sat usub.sat".split():
            yield self.call(t, name, a, b)
        yield from (self.call(t, name, a) for name in ("ctpop", "bitreverse"))
        yield from (self.call(t, name, a, "i1 0") for name in ("ctlz", "cttz", "abs"))
        yield from (self.call(t, name, a, b, c) for name in ("fshl", "fshr"))
        yield from ((to, f"{op} {a} to {to}") for op in ("sitofp", "uitofp") for to in self.FLOATS)

    def test_every_operation_is_encoded_for_every_processor(self):
        operations = [(t, *each) for t in self.FLOATS for each in self.on_floats(t)]
        operations += [(t, *each) for t in self.INTEGERS for each in self.on_integers(t)]
        self.write("all.ll", "".join(
            f"define {result} @f{number}{how}({t} {how} %a, {t} {how} %b, {t} {how} %c, i32 {how} %n) {{\n"
            f"  %r = {line}\n  ret {result} %r\n}}\n"
            for number, (t, result, line) in enumerate(operations) for how in ("", "inreg")))
        for cpu in ("gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1151", "gfx1201"):
            with self.subTest(cpu=cpu):
                self.eqsel("opt", "all.ll", HSA, f"-mcpu={cpu}", "--fallback=none", "-verify-machineinstrs",
                           "-filetype=obj", "-o", "all.o")


class Hip(CommandTest):
    SOURCE = """
        extern "C" __attribute__((global)) void scale(float *x, float by) {
            extern __attribute__((shared)) float held[];
            unsigned item = __builtin_amdgcn_workitem_id_x();
            held[item] = x[item] * by;
            __builtin_amdgcn_s_barrier();
            x[item] = held[item ^ 1];
        }
    """

    def test_clang_selects_with_the_plugin(self):
        self.write("scale.hip", self.SOURCE)
        self.run_command("env", "EQSEL_FLAGS=--fallback=none --stats=stats.json", "clang-22", "--cuda-device-only",
                         "--offload-arch=gfx942", "-nogpuinc", "-nogpulib", "-O2", "-S", "scale.hip", "-o", "scale.s",
                         f"-fpass-plugin={Path(EQSEL).with_name('eqsel-llvm.so')}")
        self.assertEqual([each["selector"] for each in json.loads(self.read("stats.json"))["functions"]], ["eqsel"])
        self.assertIn("ds_read_b32", self.read("scale.s"))

    def test_bench_takes_the_source(self):
        self.write("scale.hip", self.SOURCE)
        self.assertIn("scale", self.eqsel("bench", "scale.hip", "-mcpu=gfx1201").stdout)


class Check(CommandTest):
    def differences(self, rules, name="control.ll"):
        self.write("mine.rules", "version 1\n" + rules)
        output = self.eqsel("check", FILES / name, HSA, "-mcpu=gfx900", "--rules=mine.rules", "--skip-proofs",
                            status=1).stdout
        return re.findall(r"'(\w+)' differs", output)

    def test_a_divergent_value_in_a_scalar_register_is_found(self):
        rules = (
            'inst guess\n  in x:v\n  out d:s x\n  when (divergent? x) (= (type x) i32)\n  emit "{d} = COPY {x}"\n'
            'inst times-three\n  in x:s\n  out d:v (mul:i32 x 3)\n  emit "{d} = COPY {x}"\n'
        )
        self.assertIn("two_sided", self.differences(rules))

    def test_a_mask_that_loses_its_waiting_lanes_is_found(self):
        rules = "rule forget\n  from (merge-lanes _ active)\n  to active\n"
        self.assertIn("conditions_from_both_sides", self.differences(rules))

    def test_a_missing_barrier_is_found(self):
        self.assertIn("reverse", self.differences("rule skip\n  from (barrier m)\n  to m\n", "kernels.ll"))


class LlvmSelection(CommandTest):
    def check(self, path, *flags, status=0):
        return self.eqsel("check", path, "-j1", "--inputs=100", *flags, status=status).stdout

    def test_it_agrees_with_the_ir_except_where_llc_is_wrong(self):
        wrong = {"carry.add-absorb.ll", "division.ll", "fneg-med3.ll", "fneg-mul.ll", "joins.ll", "strides.ll"}
        paths = [path for path in sorted(FILES.rglob("*.ll")) if path.name != "left-to-llvm.ll"]
        flags = {path: [*read_test(path, AMDGPU).llc_flags, "--llvm-selection"] for path in paths}
        with ThreadPoolExecutor() as pool:
            output = "".join(pool.map(lambda path: self.check(path, *flags[path], status=path.name in wrong), paths))
        differing = set(re.findall(r"'(\w+)' differs", output))
        self.assertCountEqual(differing - MISDIVIDED_BY_LLC, MISCOMPILED_BY_LLC)
        self.assertLessEqual({"quotient_of_24_bits", "most_negative_nibble_over_minus_one"}, differing)
        self.assertLessEqual(output.count("is not checked"), 15)
        self.assertGreater(sum(map(int, re.findall(r"(\d+) agree", output))), 230)

    def test_a_wrong_meaning_is_found_only_this_way(self):
        self.write("less.ll", "define i1 @less(i32 %a, i32 %b) {\n  %c = icmp slt i32 %a, %b\n  ret i1 %c\n}\n")
        self.write(
            "mine.rules",
            "version 1\ninst unsigned\n  in a:v b:v\n  out d:mask (ult a:i32 b)\n"
            '  emit "{d} = V_CMP_LT_I32_e64 {a}, {b}, implicit $exec"\n',
        )
        flags = [HSA, "-mcpu=gfx900", "--rules=mine.rules"]
        self.assertIn("1 agree", self.check("less.ll", *flags))
        self.assertIn("'unsigned' match one instruction", self.check("less.ll", *flags, "--llvm-selection", status=1))

    def test_an_opcode_without_a_meaning_is_named_until_it_gets_one(self):
        self.write("down.ll", "define half @down(i16 %x) {\n  %y = uitofp i16 %x to half\n  ret half %y\n}\n")
        flags = [HSA, "-mcpu=gfx1100", "--llvm-selection"]
        output = self.check("down.ll", *flags)
        self.assertIn("no meaning is declared for V_CVT_F16_U16_t16_e64", output)
        self.assertIn("0 agree, 1 not checked", output)
        for operator, status, verdict in (("uitofp", 0, "1 agree"), ("sitofp", 1, "'down' differs")):
            self.write(
                "mine.rules",
                f"version 1\ninst mine\n  needs from-llc\n  in x:v\n  out d:v ({operator}:f16 x:i16)\n"
                '  emit "{d} = V_CVT_F16_U16_t16_e64 0, {x}, 0, 0, 0"\n',
            )
            self.assertIn(verdict, self.check("down.ll", *flags, "--rules=mine.rules", status=status))

    def test_other_targets_are_refused(self):
        self.write("empty.ll", "")
        refused = self.eqsel("check", "empty.ll", "-mtriple=aarch64-linux-gnu", "--llvm-selection", status=1)
        self.assertIn("only for AMDGPU", refused.stderr)


if __name__ == "__main__":
    unittest.main()
