#!/usr/bin/env python3
"""Calls functions with random signatures under QEMU: from eqsel's code to llc's, and from llc's to eqsel's. Each side
compares what it gets with what the other must have sent."""

import argparse
import random
import struct
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from runner.tools import CPU_TARGETS, EQSEL, Failure, Target, link, run, run_all

USUAL = ("i8", "i16", "i32", "i32", "i64", "i64", "float", "double", "double", "ptr")
ODD = ("i1", "i7", "i24", "i33", "i48", "i65", "i96", "i128", "i200", "half", "fp128")
LANES = ("i8", "i16", "i32", "i64", "float", "double")
VARIADIC = ("i32", "i64", "double", "ptr", "<2 x i32>", "<4 x float>")
FLOATS = ("half", "float", "double", "fp128")
FUNCTIONS_IN_A_MODULE = 40


@dataclass
class Value:
    """A constant of a random type, and its scalars and vectors with their paths."""

    kind: str
    text: str
    leaves: list[tuple[str, "Value"]]
    lanes: int = 0
    attribute: str = ""


def scalar(kind: str, source: random.Random) -> Value:
    if kind == "ptr":
        text = f"inttoptr (i32 {source.getrandbits(31)} to ptr)"
    elif kind == "half":
        text = f"0xH{source.getrandbits(14):04X}"
    elif kind == "fp128":
        text = f"0xL{source.getrandbits(128) & ~(1 << 62):032X}"
    elif kind in FLOATS:
        text = "0x" + struct.pack(">d", source.randrange(-(1 << 23), 1 << 23) / 64).hex()
    else:
        text = str(source.getrandbits(int(kind[1:])))
    return Value(kind, text, [])


def vector(lane: str, count: int, source: random.Random) -> Value:
    lanes = ", ".join(f"{lane} {scalar(lane, source).text}" for _ in range(count))
    return Value(f"<{count} x {lane}>", f"<{lanes}>", [], count)


def leaves_of(value: Value) -> list[tuple[str, Value]]:
    return value.leaves or [("", value)]


def aggregate(members: list[Value], is_array: bool) -> Value:
    listed = ", ".join(f"{member.kind} {member.text}" for member in members)
    leaves = [(f", {index}{path}", leaf) for index, member in enumerate(members) for path, leaf in leaves_of(member)]
    if is_array:
        return Value(f"[{len(members)} x {members[0].kind}]", f"[{listed}]", leaves)
    return Value("{" + ", ".join(member.kind for member in members) + "}", "{" + listed + "}", leaves)


def of_kind(kind: str, source: random.Random) -> Value:
    if kind[0] != "<":
        return scalar(kind, source)
    count, _, lane = kind.strip("<>").split()
    return vector(lane, int(count), source)


def random_value(source: random.Random, depth: int = 0) -> Value:
    choice = source.random()
    if choice < 0.6:
        return scalar(source.choice(USUAL if choice < 0.45 else ODD), source)
    if choice < 0.8 or depth == 2:
        return vector(source.choice(LANES), source.choice((1, 2, 2, 4, 4, 8)), source)
    if choice < 0.9:
        kind = random_value(source, 2).kind
        return aggregate([of_kind(kind, source) for _ in range(source.randint(1, 5))], True)
    return aggregate([random_value(source, depth + 1) for _ in range(source.randint(1, 4))], False)


def random_passed(source: random.Random, may_copy: bool) -> Value:
    if may_copy and source.random() < 0.08:
        kind = source.choice(("i32", "i64"))  # on ARM, LLVM lets the next argument overwrite the end of a last, partial word
        value = aggregate([scalar(kind, source) for _ in range(source.choice((1, 3, 5, 9, 21)))], True)
        value.attribute = f"byval({value.kind}) align {source.choice((4, 8, 8, 16))}"
        return value
    value = random_value(source)
    if value.kind in ("i1", "i8", "i16"):
        value.attribute = source.choice(("", "signext", "zeroext"))
    return value


def comparisons(name: str, value: Value, label: str) -> Iterator[str]:
    """Reports the label if a bit of the value is wrong."""
    for index, (path, leaf) in enumerate(leaves_of(value)):
        got, new = name, f"{name}.{index}"
        if path:
            got = f"{new}.leaf"
            yield f"{got} = extractvalue {value.kind} {name}{path}"
        if value.attribute in ("signext", "zeroext"):
            number, bits = int(leaf.text), int(leaf.kind[1:])
            signed = value.attribute == "signext"
            yield f"{new}.wide = {'sext' if signed else 'zext'} {leaf.kind} {got} to i32"
            got, leaf = f"{new}.wide", Value("i32", str(number - (signed and number >> bits - 1) * (1 << bits)), [])
        lanes = leaf.lanes or 1
        kind = leaf.kind.strip(">").split()[-1]
        expected = leaf.text.strip("<>").split(", ") if leaf.lanes else [f"{kind} {leaf.text}"]
        for lane in range(lanes):
            one = got
            if leaf.lanes:
                one = f"{new}.lane{lane}"
                yield f"{one} = extractelement {leaf.kind} {got}, i32 {lane}"
            wanted = expected[lane].split(" ", 1)[1]
            yield f"{new}.same{lane} = {'fcmp oeq' if kind in FLOATS else 'icmp eq'} {kind} {one}, {wanted}"
            yield f"call void @expect(i1 zeroext {new}.same{lane}, i32 {label})"


def is_copied(value: Value) -> bool:
    return value.attribute.startswith("byval")


def spelt(value: Value) -> str:
    return f"{'ptr' if is_copied(value) else value.kind} {value.attribute}"


class Case:
    """A callee and its caller. Each failure is reported as 100 times its number, plus the argument's position."""

    def __init__(self, number: int, source: random.Random) -> None:
        self.number = number
        self.fixed = [random_passed(source, True) for _ in range(source.choice((1, 2, 4, 7, 12, 20)))]
        count = source.choice((0, 0, 0, 3, 14))
        self.extra = [of_kind(source.choice(VARIADIC), source) for _ in range(count)]
        self.result = random_passed(source, False)
        if source.random() < 0.15:  # only where they get registers: LLVM crashes on three lanes on AArch64's stack
            self.fixed[0], self.result = (vector(source.choice(LANES), 3, source) for _ in range(2))
        self.convention = "" if self.extra else source.choice(("", "", "", "fastcc"))
        self.jumps = source.random() < 0.3 and not any(map(is_copied, self.fixed))
        self.returned = f"{self.convention} {self.result.attribute} {self.result.kind}"

    def header(self, name: str) -> str:
        parameters = [f"{spelt(value)} %a{index}" for index, value in enumerate(self.fixed)]
        return f"{self.returned} @{name}{self.number}({', '.join(parameters + ['...'] * bool(self.extra))})"

    def callee(self) -> Iterator[str]:
        yield f"define {self.header('callee')} {{"
        if self.extra:
            yield "%list = alloca [4 x i64]\ncall void @llvm.va_start(ptr %list)"
        for index, value in enumerate(self.fixed + self.extra):
            name = f"%a{index}"
            if is_copied(value):
                name = f"%copy{index}"
                yield f"{name} = load {value.kind}, ptr %a{index}, align 4"
            elif index >= len(self.fixed):
                yield f"%slot{index} = alloca {value.kind}, align 16"
                yield f"call void @next{VARIADIC.index(value.kind)}(ptr %list, ptr %slot{index})"
                yield f"{name} = load {value.kind}, ptr %slot{index}"
            yield from comparisons(name, value, str(100 * self.number + index + 1))
        yield f"ret {self.result.kind} {self.result.text}\n}}"

    def caller(self) -> Iterator[str]:
        """Half of the arguments are constants, and the others are loaded."""
        yield f"declare {self.header('callee')}"
        arguments, loads = [], []
        for index, value in enumerate(self.fixed + self.extra):
            stored = f"@value{self.number}.{index}"
            yield f"{stored} = internal global {value.kind} {value.text}, align 16"
            is_loaded = (index + self.number) % 2 and not is_copied(value)
            loads += [f"%v{index} = load {value.kind}, ptr {stored}"] if is_loaded else []
            arguments.append(f"{spelt(value)} {stored if is_copied(value) else f'%v{index}' if is_loaded else value.text}")
        types = ", ".join("ptr" if is_copied(value) else value.kind for value in self.fixed)
        # Its own stack arguments leave room for those of a jump.
        yield f"define internal {self.returned} @relay{self.number}([24 x i64] %room) {{"
        yield from loads
        yield (f"%r = {'tail ' * self.jumps}call {self.returned} {f'({types}, ...)' if self.extra else ''} "
               f"@callee{self.number}({', '.join(arguments)})\nret {self.result.kind} %r\n}}")
        yield f"define void @caller{self.number}() {{"
        yield f"%r = call {self.returned} @relay{self.number}([24 x i64] zeroinitializer)"
        yield from comparisons("%r", self.result, str(100 * self.number))
        yield "ret void\n}"


def support_source(cases: list[Case]) -> str:
    """clang knows how to take a variadic argument."""
    types = ("int", "long long", "double", "void *", "pair", "quad")
    return "\n".join([
        "#include <stdarg.h>\n#include <stdio.h>",
        "typedef int pair __attribute__((vector_size(8)));\ntypedef float quad __attribute__((vector_size(16)));",
        *(f"void next{index}(va_list *list, {kind} *to) {{ *to = va_arg(*list, {kind}); }}" for index, kind in enumerate(types)),
        'void expect(_Bool same, int label) { if (!same) printf("%d\\n", label); }',
        *(f"void caller{case.number}(void);" for case in cases),
        "int main(void) {", *(f"caller{case.number}();" for case in cases), 'puts("done");\n}',
    ])


def check_module(target: Target, seed: int, first: int, count: int, save: Path) -> None:
    cases = [Case(number, random.Random(f"{seed} {number}")) for number in range(first, first + count)]
    if target.name == "arm":  # no C type is an fp128 there, and eqsel leaves it to LLVM
        cases = [case for case in cases if "fp128" not in case.header("")]
    flags = [f"-mtriple={target.triple}", *target.llc_flags, "-filetype=obj"]
    level = random.Random(f"{seed} {first}").choice(("-O2", "-O2", "-O0", "-O1"))
    texts = {"callers": [line for case in cases for line in case.caller()],
             "callees": [line for case in cases for line in case.callee()]}
    declarations = ["declare void @expect(i1 zeroext, i32)", *(f"declare void @next{n}(ptr, ptr)" for n in range(len(VARIADIC)))]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        run("clang-22", *target.clang_arguments, "-O1", "-c", "-xc", "-", "-o", folder / "support.o",
            stdin=support_source(cases).encode())
        try:
            for side, lines in texts.items():
                (source := folder / f"{side}.ll").write_text("\n".join(declarations + lines))
                run(EQSEL, "opt", source, *flags, level, "--fallback=none", "-o", folder / f"{side}.eqsel.o")
                run("llc-22", source, *flags, "-O1", "-o", folder / f"{side}.llc.o")
            for callers, callees in (("eqsel", "llc"), ("llc", "eqsel")):
                objects = [folder / "support.o", folder / f"callers.{callers}.o", folder / f"callees.{callees}.o"]
                labels = run(target.qemu, link(target, objects, folder / "program")).decode().split()
                if labels != ["done"]:
                    wrong = sorted({divmod(int(label), 100) for label in labels if label != "done"})
                    raise Failure(f"from {callers}'s code to {callees}'s, these (callee, argument or 0) are wrong: {wrong}")
        except Failure as failure:
            saved = save / target.name / f"signatures{seed}_{first}"
            saved.mkdir(parents=True, exist_ok=True)
            for source in folder.glob("*.ll"):
                (saved / source.name).write_text(source.read_text())
            raise Failure(f"saved in {saved}, which fails with {level}\n{failure}"[:2000]) from failure


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--functions", type=int, default=FUNCTIONS_IN_A_MODULE, help="how many, for each target")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--target", choices=[target.name for target in CPU_TARGETS], help="test only this target")
    parser.add_argument("--save", type=Path, default=Path(EQSEL).parent / "failures", help="where to save failures")
    options = parser.parse_args()
    jobs = {f"signatures from {first} ({target.name})":
            (target, options.seed, first, min(FUNCTIONS_IN_A_MODULE, options.functions - first), options.save)
            for target in CPU_TARGETS if options.target in (None, target.name)
            for first in range(0, options.functions, FUNCTIONS_IN_A_MODULE)}
    return run_all(lambda job: check_module(*job), jobs)


if __name__ == "__main__":
    sys.exit(main())
