"""Reading a file test: its flags, its functions and the directives above each."""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from .tools import KNOWN_TARGETS, THUMB_TARGETS, Failure, Target
from .values import TYPE, Type, split_list

DIRECTIVE = re.compile(r";\s*([a-z][a-z0-9-]*)(?:\((\w+)\))?:\s*(.*?)\s*")
FUNCTION_DIRECTIVES = ("expect", "reject", "count", "fallback", "run", "compare")
DEFINITION = re.compile(r"^define\s([^@]*)@([\w.$]+)\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)", re.M)
PASSING = r"\b(?:signext|zeroext|inreg|(?:byval|sret)\([^)]*\)|align \d+)"


@dataclass
class Directive:
    kind: str
    text: str
    line: int


@dataclass
class Parameter:
    name: str
    type: Type
    attributes: str


@dataclass
class Signature:
    prefix: str  # the calling convention, and the result's attributes and type
    result_type: str
    results: list[Type]
    parameters: list[Parameter]

    @property
    def uses_memory(self) -> bool:
        return any(parameter.type.text == "ptr" for parameter in self.parameters)


@dataclass
class Function:
    name: str
    before_name: str
    parameter_list: str
    directives: list[Directive]

    def signature(self) -> Signature:
        result = re.search(rf"(\{{.*\}}|\[.*\]|void|{TYPE})\s*$", self.before_name)
        if not result:
            raise Failure(f"cannot read the result type of '{self.name}'")
        if array := re.fullmatch(r"\[(\d+) x (.*)\]", result[1]):
            members = [array[2]] * int(array[1])
        else:
            members = [] if result[1] == "void" else split_list(result[1].strip("{}"))
        passing = re.findall(r"\b(?:\w+cc|signext|zeroext)\b", self.before_name)
        parameters = [read_parameter(text) for text in split_list(self.parameter_list)]
        return Signature(" ".join([*passing, result[1]]), result[1], list(map(Type.parse, members)), parameters)


@dataclass
class TestFile:
    path: Path
    flags: list[str]
    functions: list[Function] = field(default_factory=list)
    only_pass: str | None = None

    @property
    def llc_flags(self) -> list[str]:
        return [flag for flag in self.flags if re.match("-(mtriple|mcpu|mattr|relocation-model|float-abi)=", flag)]


def read_parameter(text: str) -> Parameter:
    kind = re.match(TYPE, text)
    if not kind:
        raise Failure(f"cannot pass the parameter '{text}'")
    return Parameter(text.split()[-1], Type.parse(kind[0]), " ".join(re.findall(PASSING, text)))


def read_directive(line: str, number: int, target: Target, is_borrowed: bool) -> Directive | None:
    found = DIRECTIVE.fullmatch(line.strip())
    if not found:
        return None
    kind, only_for, text = found.groups()
    if kind not in (*FUNCTION_DIRECTIVES, "flags", "pass", "compare-all"):
        raise Failure(f"line {number}: unknown directive '{kind}'; a comment starts with a capital letter")
    if only_for and only_for not in [known.name for known in KNOWN_TARGETS + THUMB_TARGETS]:
        raise Failure(f"line {number}: unknown target '{only_for}'")
    if is_borrowed and kind in ("expect", "reject", "count") and only_for != target.name:
        return None
    return Directive(kind, text, number) if only_for in (None, target.name, (target.base or target).name) else None


def read_test(path: Path, target: Target) -> TestFile:
    """What a test expects of the instructions does not hold for another instruction set that borrows it."""
    source = path.read_text()
    is_borrowed = target.base is not None and path.resolve().parent.name != target.name
    definitions = {source.count("\n", 0, found.start()) + 1: found for found in DEFINITION.finditer(source)}
    test = TestFile(path, [] if "target triple" in source else [f"-mtriple={target.triple}"])
    test.flags += target.llc_flags
    pending: list[Directive] = []
    compare_all: list[Directive] = []
    for number, line in enumerate(source.splitlines(), 1):
        if found := definitions.get(number):
            is_callable = not re.search(r"\b(internal|private)\b", found[1])
            if is_callable and not any(directive.kind == "compare" for directive in pending):
                pending += compare_all
            test.functions.append(Function(found[2], found[1], found[3], pending))
            pending = []
        elif directive := read_directive(line, number, target, is_borrowed):
            if directive.kind == "flags":
                test.flags += shlex.split(directive.text.replace("%S", str(path.parent)))
            elif directive.kind == "pass":
                test.only_pass = directive.text
                test.flags.append(f"--only-pass={directive.text}")
            elif directive.kind == "compare-all":
                compare_all = [Directive("compare", directive.text, number)]
            else:
                pending.append(directive)
    if pending:
        raise Failure(f"line {pending[0].line}: no function follows this directive")
    if not is_borrowed and not any(function.directives for function in test.functions):
        raise Failure("it checks nothing")
    return test
