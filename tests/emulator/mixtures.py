"""Random GPU functions on small types. Any operand may be uniform, divergent or constant, negated, or part of a
register, which is what strains the constant bus and the source modifiers."""

import random
import re

HALF, HALVES, FLOAT, FLOATS = "half", "<2 x half>", "float", "<2 x float>"
WORD, LONG, SHORTS = "i32", "i64", "<2 x i16>"
TYPES = (HALF, HALVES, FLOAT, FLOATS, WORD, LONG, SHORTS)
LANES = {HALVES: HALF, FLOATS: FLOAT, SHORTS: "i16"}
REALS = (HALF, HALVES, FLOAT, FLOATS)
DOTS = "gfx90[68a]|gfx9[45]|gfx1"

# The processors that have it, the result's type, and instructions. {TYPE} is any value of that type, {T} one of the
# result's; {t} and {TYPE!} are such values without the type's name, and %N what instruction N gave.
RECIPES = [
    *(("", kind, f"{op} {{T}}, {{t}}") for kind in REALS for op in ("fadd", "fsub", "fmul")),
    *(("", kind, f"call {kind} @llvm.fma({{T}}, {{T}}, {{T}})") for kind in REALS * 2),
    *(("", kind, f"call {kind} @llvm.{op}({{T}})") for kind in (HALVES, FLOAT) for op in ("floor", "trunc")),
    *(("", kind, f"call {kind} @llvm.{op}({{T}}, {{T}})") for kind in (HALF, FLOAT) for op in ("minimum", "maximum")),
    *(("", kind, f"{op} {{T}}, {{t}}") for kind in (WORD, LONG, SHORTS) for op in ("add", "sub", "mul", "xor")),
    *(("", WORD, f"{inner} {{T}}, {{t}}; {outer} i32 %0, {{t}}")
      for inner in ("and", "xor") for outer in ("or", "xor")),
    *(("", kind, f"fcmp {test} {{{of}}}, {{{of}!}}; select i1 %0, {{T}}, {{T}}")
      for kind, test, of in ((HALF, "olt", HALF), (WORD, "uge", FLOAT), (FLOAT, "one", FLOAT), (WORD, "ole", HALF))),
    ("", WORD, "icmp ult {T}, {t}; select i1 %0, {T}, {T}"),
    ("", WORD, "icmp slt {T}, {t}; zext i1 %0 to i32; add {T}, {t}; add i32 %1, %2"),
    ("", WORD, "call i32 @llvm.fshr({T}, {T}, {T})"),
    ("", LONG, "shl {T}, 3; add i64 %0, {t}"),
    ("", LONG, "sext {i32} to i64; zext {i32} to i64; shl i64 %0, 2; add i64 %1, %2"),
    ("", HALF, "fptrunc {float} to half"),
    ("", FLOAT, "sitofp {i32} to float"),
    ("", FLOAT, "fptrunc {T} to bfloat; fptrunc {T} to bfloat; fmul bfloat %0, %1; fpext bfloat %2 to float"),
    ("", FLOATS, "fptrunc {T} to <2 x bfloat>; fneg <2 x bfloat> %0; fpext <2 x bfloat> %1 to <2 x float>"),
    ("", HALVES, "call <2 x half> @llvm.amdgcn.cvt.pkrtz({float}, {float})"),
    *(("", WORD, f"call i32 @llvm.amdgcn.{op}({{T}}, {{T}}, {{T}})") for op in ("perm", "sad.u8", "alignbyte")),
    *(("", WORD, f"call i32 @llvm.amdgcn.update.dpp({{T}}, {{T}}, i32 {pattern}, i32 15, i32 {banks}, i1 {bound})")
      for pattern, banks, bound in ((0x111, 15, 0), (0x102, 15, 1), (0x1B, 1, 0))),
    *((DOTS, WORD, f"call i32 @llvm.amdgcn.{op}({{T}}, {{T}}, {{T}}, i1 {clamp})")
      for op in ("sdot4", "udot4", "udot8") for clamp in (0, 1)),
    ("gfx1[12]", WORD, "call i32 @llvm.amdgcn.sudot4(i1 1, {T}, i1 0, {T}, {T}, i1 0)"),
    *(("", WORD, f"bitcast {{T}} to <4 x i8>; bitcast {{T}} to <4 x i8>; {op} <4 x i8> %0 to <4 x i32>; "
                 f"{op} <4 x i8> %1 to <4 x i32>; mul <4 x i32> %2, %3; call i32 @llvm.vector.reduce.add(<4 x i32> %4)")
      for op in ("zext", "sext")),
]


class Mixture:
    def __init__(self, source: random.Random) -> None:
        self.source = source
        self.lines: list[str] = []
        self.values = {kind: [f"%a{at}.{copy}" for copy in (0, 1)] for at, kind in enumerate(TYPES)}

    def emit(self, instruction: str) -> str:
        self.lines.append(f"  %v{len(self.lines)} = {instruction}\n")
        return f"%v{len(self.lines) - 1}"

    def constant(self, kind: str) -> str:
        if kind in LANES:
            lanes = [f"{LANES[kind]} {self.constant(LANES[kind])}" for _ in range(2)]
            return f"<{lanes[0]}, {self.source.choice(lanes)}>"
        return str(self.source.choice((0.5, 2.0, -4.0, 3.0, 100.0) if kind in REALS else (1, 7, -3, 64, 255, 12345)))

    def part(self, kind: str) -> str:
        """A value that an instruction may be able to read out of another register."""
        pick = self.source.randrange
        if kind in LANES and pick(2):
            value = self.source.choice(self.values[kind])
            return self.emit(f"shufflevector {kind} {value}, {kind} poison, <2 x i32> <i32 {pick(2)}, i32 {pick(2)}>")
        if kind in (HALVES, FLOATS):
            first = self.emit(f"insertelement {kind} poison, {LANES[kind]} {self.operand(LANES[kind])}, i32 0")
            return self.emit(f"shufflevector {kind} {first}, {kind} poison, <2 x i32> zeroinitializer")
        if kind == FLOAT and pick(3):
            return self.emit(f"fpext half {self.operand(HALF)} to float")
        if kind in (HALF, FLOAT):
            whole = HALVES if kind == HALF else FLOATS
            return self.emit(f"extractelement {whole} {self.operand(whole)}, i32 {pick(2)}")
        if kind == WORD:
            shifted = self.emit(f"lshr i32 {self.operand(WORD)}, {8 * pick(4)}")
            return self.emit(f"and i32 {shifted}, {self.source.choice((255, 65535))}")
        return self.source.choice(self.values[kind])

    def operand(self, kind: str) -> str:
        choice = self.source.randrange(10)
        if choice == 0:
            return self.constant(kind)
        if choice == 1 and kind in REALS:
            value = f"{kind} {self.operand(kind)}"
            return self.emit(self.source.choice((f"fneg {value}", f"call {kind} @llvm.fabs({value})")))
        return self.part(kind) if choice < 5 else self.source.choice(self.values[kind])

    def add(self, kind: str, recipe: str) -> None:
        def fill(hole: re.Match[str]) -> str:
            own = kind if hole[1] in "Tt" else hole[1]
            return self.operand(own) if hole[1] == "t" or hole[2] else f"{own} {self.operand(own)}"

        results: list[str] = []
        for step in recipe.split("; "):
            step = re.sub(r"%(\d)\b", lambda earlier: results[int(earlier[1])], step)
            results.append(self.emit(re.sub(r"{(\w+)(!?)}", fill, step)))
        self.values[kind].append(results[-1])


def random_mixture(name: str, processor: str) -> str:
    source = random.Random(name)
    made = Mixture(source)
    uniform = source.sample(sorted(value for values in made.values.values() for value in values), source.randint(3, 9))
    parameters = [f"{kind}{' inreg' * (value in uniform)} {value}" for kind in TYPES for value in made.values[kind]]
    chosen = source.choices([recipe for recipe in RECIPES if re.match(recipe[0], processor)], k=6)
    results = []
    for _, kind, recipe in chosen:
        made.add(kind, recipe)
        results.append(f"{kind} {made.values[kind][-1]}")
    whole = "{" + ", ".join(kind for _, kind, _ in chosen) + "}"
    returned = "poison"
    for at, result in enumerate(results):
        returned = made.emit(f"insertvalue {whole} {returned}, {result}, {at}")
    return f"define {whole} @{name}({', '.join(parameters)}) {{\n{''.join(made.lines)}  ret {whole} {returned}\n}}\n"
