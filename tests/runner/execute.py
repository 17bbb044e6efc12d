"""The directives that run a function under QEMU. harness.c is the other end."""

import random
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .testfile import Directive, Function, Signature, TestFile
from .tools import Failure, Target, link, run
from .values import Lanes, Type, split_list

REQUEST = struct.Struct("<4I")
REPLY = struct.Struct("<2I")
NO_MEMORY, COUNTING_MEMORY = 0, 1
# SelectionDAG without optimisation is the best tested of LLVM's simple selectors.
REFERENCE_LLC = ("llc-22", "-O0", "-global-isel=0", "-fast-isel=0", "-filetype=obj")


@dataclass
class Call:
    function: Function
    signature: Signature
    directive: Directive
    arguments: list[Lanes]
    memory_seed: int
    expected: list[Lanes] | None = None  # None asks the reference

    def show(self) -> str:
        shown = (parameter.type.show(lanes) for parameter, lanes in zip(self.signature.parameters, self.arguments))
        return f"line {self.directive.line}: {self.function.name}({', '.join(shown)})"

    def show_results(self, results: list[Lanes]) -> str:
        return ", ".join(kind.show(lanes) for kind, lanes in zip(self.signature.results, results))


@dataclass
class Outcome:
    signal: int
    memory_hash: int
    results: list[Lanes]


def stated_call(function: Function, signature: Signature, directive: Directive) -> Call:
    found = re.fullmatch(r"([\w.$]+)\((.*)\)\s*==\s*(.*)", directive.text)
    if not found or found[1] != function.name:
        raise Failure(f"line {directive.line}: write 'run: {function.name}(ARGUMENTS) == RESULT'")
    arguments, results = split_list(found[2]), split_list(found[3].strip("{}"))
    if len(arguments) != len(signature.parameters) or len(results) != len(signature.results):
        raise Failure(f"line {directive.line}: wrong number of arguments or results")
    return Call(function, signature, directive,
                [parameter.type.read(text) for parameter, text in zip(signature.parameters, arguments)],
                COUNTING_MEMORY, [kind.read(text) for kind, text in zip(signature.results, results)])


def read_bounds(signature: Signature, directive: Directive) -> dict[str, tuple[int, int]]:
    bounds = {}
    for item in split_list(directive.text):
        found = re.fullmatch(r"(%[\w.]+) in (-?\w+)\.\.(-?\w+)", item)
        if not found or found[1] not in [parameter.name for parameter in signature.parameters]:
            raise Failure(f"line {directive.line}: '{item}' is not '%PARAMETER in LOW..HIGH'")
        bounds[found[1]] = (int(found[2], 0), int(found[3], 0))
    return bounds


def invent_arguments(signature: Signature, bounds: dict[str, tuple[int, int]], source: random.Random) -> list[Lanes]:
    # Most integers beside a pointer are indices or lengths, which must be small for the call to succeed.
    small = (0, 40) if signature.uses_memory and source.random() < 0.5 else None
    arguments: list[Lanes] = []
    earlier: dict[Type, Lanes] = {}
    for parameter in signature.parameters:
        kind, bound = parameter.type, bounds.get(parameter.name)
        if kind.text == "ptr":
            arguments.append((16 * source.choice((0, 1, 2, source.randrange(64))),))
        elif not bound and kind in earlier and source.random() < 0.15:
            arguments.append(earlier[kind])
        else:
            bound = bound or (small if kind.lanes == 1 and not kind.is_float else None)
            arguments.append(tuple(kind.invent_lane(source, bound) for _ in range(kind.lanes)))
        earlier[kind] = arguments[-1]
    return arguments


def calls_of(function: Function, inputs: int) -> Iterator[Call]:
    for directive in function.directives:
        if directive.kind == "run":
            yield stated_call(function, function.signature(), directive)
        elif directive.kind == "compare" and directive.text != "no":
            signature = function.signature()
            bounds = read_bounds(signature, directive)
            source = random.Random(function.name)
            for index in range(inputs if signature.parameters else 1):
                seed = COUNTING_MEMORY + index if signature.uses_memory else NO_MEMORY
                yield Call(function, signature, directive, invent_arguments(signature, bounds, source), seed)


def caller_ir(name: str, signature: Signature) -> Iterator[str]:
    """A function that unpacks the arguments, makes the call and packs the results."""
    passed = [f"{parameter.type.text} {parameter.attributes}" for parameter in signature.parameters]
    yield f"declare {signature.prefix} @{name}({', '.join(passed)})"
    yield f"define internal void @call.{name}(ptr %in, ptr %out, ptr %memory) {{"
    offset = 0
    for index, parameter in enumerate(signature.parameters):
        yield f"%in{index} = getelementptr i8, ptr %in, i32 {offset}"
        if parameter.type.text == "ptr":
            yield f"%offset{index} = load i32, ptr %in{index}, align 1"
            yield f"%a{index} = getelementptr i8, ptr %memory, i32 %offset{index}"
        else:
            yield f"%a{index} = load {parameter.type.text}, ptr %in{index}, align 1"
        offset += parameter.type.size
    arguments = ", ".join(f"{kind} %a{index}" for index, kind in enumerate(passed))
    yield f"{'%r = ' if signature.results else ''}call {signature.prefix} @{name}({arguments})"
    offset = 0
    for index, result in enumerate(signature.results):
        value, kind = "%r", result.text
        if signature.result_type[0] in "{[":
            value = f"%r{index}"
            yield f"{value} = extractvalue {signature.result_type} %r, {index}"
        if kind == "ptr":
            yield f"%address{index} = ptrtoint ptr {value} to i32"
            yield f"%base{index} = ptrtoint ptr %memory to i32"
            yield f"%distance{index} = sub i32 %address{index}, %base{index}"
            value, kind = f"%distance{index}", "i32"
        yield f"%out{index} = getelementptr i8, ptr %out, i32 {offset}"
        yield f"store {kind} {value}, ptr %out{index}, align 1"
        offset += result.size
    yield "ret void\n}"


def callers_ir(signatures: dict[str, Signature]) -> str:
    table = ", ".join(f"ptr @call.{name}" for name in signatures)
    lines = [line for name, signature in signatures.items() for line in caller_ir(name, signature)]
    return "\n".join([f"@harness_callers = constant [{len(signatures)} x ptr] [{table}]", *lines])


def make_calls(target: Target, program: Path, names: list[str], calls: list[Call], scalable: bool) -> list[Outcome]:
    requests = bytearray()
    for call in calls:
        packed = b"".join(each.type.pack(lanes) for each, lanes in zip(call.signature.parameters, call.arguments))
        result_size = sum(kind.size for kind in call.signature.results)
        requests += REQUEST.pack(names.index(call.function.name), call.memory_seed, len(packed), result_size) + packed
    replies = run(target.qemu, program, *(["lengths"] if scalable else []), stdin=bytes(requests))

    outcomes, offset = [], 0
    for call in calls:
        signal, memory_hash = REPLY.unpack_from(replies, offset)
        outcomes.append(Outcome(signal, memory_hash, []))
        offset += REPLY.size
        for kind in call.signature.results:
            outcomes[-1].results.append(kind.unpack(replies[offset : offset + kind.size]))
            offset += kind.size
    return outcomes


def difference(call: Call, ours: Outcome, wanted: Outcome) -> str | None:
    if ours.signal:
        return f"{call.show()} died with signal {ours.signal}"
    if not all(map(Type.same, call.signature.results, ours.results, wanted.results)):
        return f"{call.show()} gave {call.show_results(ours.results)}, not {call.show_results(wanted.results)}"
    if ours.memory_hash != wanted.memory_hash:
        return f"{call.show()} left memory different from llc's code"
    return None


def complaints(test: TestFile, target: Target, assembly: Path, harness: Path, inputs: int) -> list[str]:
    """For each directive that fails, its first failing call."""
    calls = [call for function in test.functions for call in calls_of(function, inputs)]
    if not calls:
        return []
    if not target.qemu:
        raise Failure(f"line {calls[0].directive.line}: code for {target.name} cannot run under QEMU")
    folder = assembly.parent
    signatures = {call.function.name: call.signature for call in calls}
    run(*REFERENCE_LLC, f"-mtriple={target.triple}", *test.llc_flags, "-o", folder / "callers.o",
        stdin=callers_ir(signatures).encode())

    def outcomes_of(code: Path) -> list[Outcome]:
        program = link(target, [harness, folder / "callers.o", code], code.with_suffix(".exe"))
        return make_calls(target, program, list(signatures), calls, any("sve" in flag for flag in test.llc_flags))

    ours = reference = outcomes_of(assembly)
    if any(call.expected is None for call in calls):
        run(*REFERENCE_LLC, *test.llc_flags, test.path, "-o", folder / "reference.o")
        reference = outcomes_of(folder / "reference.o")

    found: dict[tuple[str, int], str] = {}
    untried = {call.function.name for call in calls if call.expected is None}
    for call, our, their in zip(calls, ours, reference):
        wanted = their if call.expected is None else Outcome(0, our.memory_hash, call.expected)
        if not wanted.signal and call.expected is None:
            untried.discard(call.function.name)
        if not wanted.signal and (problem := difference(call, our, wanted)):
            found.setdefault((call.function.name, call.directive.line), problem)
    return [*found.values(), *(f"llc's code for '{name}' dies on every input" for name in sorted(untried))]
