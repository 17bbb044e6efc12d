"""Random IR functions whose results are defined for every input, as file tests."""

import random
import struct
from collections.abc import Callable
from dataclasses import dataclass, replace

FLOAT_NAMES = {32: "float", 64: "double"}
INTEGER_WIDTHS = (32, 32, 32, 32, 64, 64, 64, 64, 8, 8, 16, 16, 1, 128, 128, 3, 13, 24, 33, 48, 65, 96, 160, 256)
COMPARISONS = ("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge")
FLOAT_COMPARISONS = ("oeq", "one", "olt", "ole", "ogt", "oge", "ord", "ueq", "une", "ult", "ule", "ugt", "uge", "uno")
FLOATS = (0.0, -0.0, 1.0, -1.0, 0.5, 2.0, -2.5, 3.0, 255.0, 256.0, 2.0**31, -(2.0**31), 2.0**32, 2.0**63, float("inf"))

# What a generated module needs besides its functions.
PREAMBLE = """; compare-all:
define internal i32 @mix(i32 %x, ptr %p) noinline {
  %old = load i32, ptr %p
  %new = add i32 %old, %x
  store i32 %new, ptr %p
  ret i32 %old
}
"""


@dataclass(frozen=True)
class Kind:
    bits: int
    lanes: int = 1
    is_float: bool = False

    def __str__(self) -> str:
        lane = FLOAT_NAMES[self.bits] if self.is_float else f"i{self.bits}"
        return lane if self.lanes == 1 else f"<{self.lanes} x {lane}>"

    def with_bits(self, bits: int) -> "Kind":
        return Kind(bits, self.lanes)


@dataclass(frozen=True)
class Value:
    kind: Kind
    name: str

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


def splat(kind: Kind, number: int) -> Value:
    lane = str((number + 2 ** (kind.bits - 1)) % 2**kind.bits - 2 ** (kind.bits - 1))
    return Value(kind, lane if kind.lanes == 1 else f"splat (i{kind.bits} {lane})")


def float_splat(kind: Kind, number: float) -> Value:
    lane = "0x" + struct.pack(">d", number).hex()
    return Value(kind, lane if kind.lanes == 1 else f"splat ({FLOAT_NAMES[kind.bits]} {lane})")


class Builder:
    """Writes one function. Most of its values have one of a few types, so that they feed each other."""

    def __init__(self, source: random.Random, vectors: bool) -> None:
        self.source = source
        self.lines: list[str] = []
        self.block = "entry"
        self.names = 0
        self.visible: list[Value] = []
        self.unused: list[Value] = []
        self.kinds = [Kind(source.choice(INTEGER_WIDTHS)) for _ in range(source.randint(1, 3))]
        if source.random() < 0.3:
            self.kinds.append(Kind(source.choice((32, 64)), is_float=True))
        if vectors and source.random() < 0.4:
            lanes = source.choice((2, 2, 3, 4, 4, 4, 8, 8, 16))
            # llc drops a byte when it stores <3 x i64> truncated to <3 x i8>.
            widths = [bits for bits in (8, 16, 32, 64) if bits * lanes <= 256 and (lanes, bits) != (3, 64)]
            self.kinds = [Kind(32), *(Kind(source.choice(widths), lanes) for _ in range(3))]
            if lanes <= 4 and source.random() < 0.4:
                self.kinds.append(Kind(source.choice((32, 64)), lanes, is_float=True))

    def new_name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def emit(self, kind: Kind, text: str) -> Value:
        value = Value(kind, "%" + self.new_name())
        self.lines.append(f"  {value.name} = {text}")
        return value

    def binary(self, op: str, a: Value, b: Value | int) -> Value:
        second = splat(a.kind, b) if isinstance(b, int) else b
        return self.emit(a.kind.with_bits(1) if "cmp" in op else a.kind, f"{op} {a}, {second.name}")

    def cast(self, op: str, value: Value, kind: Kind) -> Value:
        return value if value.kind == kind else self.emit(kind, f"{op} {value} to {kind}")

    def intrinsic(self, name: str, kind: Kind, *arguments: object) -> Value:
        return self.emit(kind, f"call {kind} @llvm.{name}({', '.join(map(str, arguments))})")

    def select(self, condition: Value, a: Value, b: Value) -> Value:
        return self.emit(a.kind, f"select {condition}, {a}, {b}")

    def number(self, bits: int) -> int:
        low, high = self.source.randrange(bits), self.source.randrange(bits + 1)
        return self.source.choice((0, 1, -1, self.source.randint(-20, 20), self.source.randrange(5000), 1 << low,
                                   (1 << high) - 1, (1 << low) + 1, -(1 << low), (1 << high) - (1 << low), 255,
                                   1 << bits - 1, (1 << bits - 1) - 1, self.source.getrandbits(bits)))

    def constant(self, kind: Kind) -> Value:
        if kind.lanes > 1 and self.source.random() < 0.25:
            lanes = (str(self.constant(replace(kind, lanes=1))) for _ in range(kind.lanes))
            return Value(kind, f"<{', '.join(lanes)}>")
        return float_splat(kind, self.source.choice(FLOATS)) if kind.is_float else splat(kind, self.number(kind.bits))

    def pick(self, options: list[Value]) -> Value:
        value = options[-1 - int(self.source.expovariate(0.6)) % len(options)]
        if value in self.unused:
            self.unused.remove(value)
        return value

    def variable(self, kind: Kind) -> Value:
        same = [value for value in self.visible if value.kind == kind]
        if same and self.source.random() < 0.85:
            return self.pick(same)
        value = self.compare(kind) if kind.bits == 1 else self.settled(self.convert(kind))
        self.visible.append(value)
        return value

    def operand(self, kind: Kind) -> Value:
        return self.constant(kind) if self.source.random() < 0.35 else self.variable(kind)

    def address(self) -> str:
        base = self.source.choice(("%p", "%p", "%q"))
        if self.source.random() < 0.3:
            index = self.binary("and", self.variable(Kind(32)), 15)
            index = self.binary("sub", index, 8) if self.source.random() < 0.5 else index
            base = self.emit(Kind(0), f"getelementptr i{self.source.choice((8, 16, 32, 64))}, ptr {base}, {index}").name
        offset = self.source.choice((1, 4, 8, 16, 257)) * self.source.randint(-2, 8)
        return self.emit(Kind(0), f"getelementptr inbounds i8, ptr {base}, i32 {offset}").name

    def load(self, kind: Kind) -> Value:
        whole = kind if kind.bits % 8 == 0 else kind.with_bits((kind.bits + 7) // 8 * 8)
        return self.cast("trunc", self.emit(whole, f"load {whole}, ptr {self.address()}, align 1"), kind)

    def without_nan(self, value: Value) -> Value:
        """The bits of a NaN are not defined."""
        return self.select(self.binary("fcmp uno", value, value), float_splat(value.kind, 3.0), value)

    def without_subnormal(self, value: Value) -> Value:
        """Of single precision. A zero of the same sign takes its place."""
        is_tiny = self.binary("fcmp olt", self.intrinsic("fabs", value.kind, value), float_splat(value.kind, 2.0**-126))
        return self.select(is_tiny, self.intrinsic("copysign", value.kind, float_splat(value.kind, 0.0), value), value)

    def settled(self, value: Value) -> Value:
        """For ARM, llc computes a third float in NEON, which flushes, and eqsel in VFP, which does not."""
        return self.without_subnormal(value) if value.kind == Kind(32, 3, is_float=True) else value

    def store(self, value: Value) -> None:
        if value.kind.is_float:
            value = self.without_nan(value)
        elif value.kind.bits % 8:
            value = self.cast(self.extension(), value, value.kind.with_bits((value.kind.bits + 7) // 8 * 8))
        self.lines.append(f"  store {value}, ptr {self.address()}, align 1")

    def extension(self) -> str:
        return self.source.choice(("zext", "sext"))

    def convert(self, kind: Kind) -> Value:
        others = [value for value in self.visible if value.kind.lanes == kind.lanes and value.kind != kind
                  and (value.kind.is_float == kind.is_float or max(value.kind.bits, kind.bits) <= 64)]
        if not others or self.source.random() < 0.2:
            return self.load(kind)
        value = self.pick(others)
        widens = value.kind.bits < kind.bits
        if value.kind.is_float == kind.is_float:
            integer_op = self.extension() if widens else "trunc"
            return self.cast(("fpext" if widens else "fptrunc") if kind.is_float else integer_op, value, kind)
        if value.kind.bits == kind.bits and self.source.random() < 0.3:
            return self.cast("bitcast", self.without_nan(value) if value.kind.is_float else value, kind)
        sign = self.source.choice("su")
        if kind.is_float:
            return self.cast(f"{sign}itofp", value, kind)
        if self.source.random() < 0.5:
            return self.intrinsic(f"fpto{sign}i.sat", kind, value)
        size = self.intrinsic("fabs", value.kind, value) if sign == "s" else value
        fits = self.binary("and", self.binary("fcmp olt", size, float_splat(value.kind, 2.0 ** (kind.bits - 1))),
                           self.binary("fcmp oge", size, float_splat(value.kind, 0.0)))
        return self.select(fits, self.cast(f"fpto{sign}i", value, kind), self.constant(kind))

    def compare(self, mask: Kind) -> Value:
        kinds = [kind for kind in self.kinds if kind.lanes == mask.lanes and kind.bits > 1] or [mask.with_bits(32)]
        kind = self.source.choice(kinds)
        op, tests = ("fcmp", FLOAT_COMPARISONS) if kind.is_float else ("icmp", COMPARISONS)
        return self.binary(f"{op} {self.source.choice(tests)}", self.variable(kind), self.operand(kind))

    def arithmetic(self, kind: Kind) -> Value:
        op = self.source.choice(("add", "add", "sub", "mul", "and", "and", "or", "xor"))
        if op == "sub" and self.source.random() < 0.3:
            return self.binary(op, self.constant(kind), self.variable(kind))
        return self.binary(op, self.variable(kind), self.operand(kind))

    def shift(self, kind: Kind) -> Value:
        op, value, choice = self.source.choice(("shl", "lshr", "ashr")), self.variable(kind), self.source.random()
        if choice < 0.65 or kind.bits == 1:
            return self.binary(op, value, self.source.choice((1, 2, 8, 16, -1, self.source.randrange(256))) % kind.bits)
        amount = self.variable(kind)
        if choice < 0.9:
            return self.binary(op, value, self.binary("and", amount, (1 << kind.bits.bit_length() - 1) - 1))
        in_range = self.binary("icmp ult", amount, kind.bits)
        return self.select(in_range, self.binary(op, value, amount), self.operand(kind))

    def divide(self, kind: Kind) -> Value:
        if kind.bits < 3 or kind.bits > 128:
            return self.arithmetic(kind)
        op = self.source.choice(("udiv", "sdiv", "urem", "srem"))
        number = self.source.choice((3, 7, 10, 1000, self.number(kind.bits), self.number(kind.bits)))
        if (number + 1) % 2**kind.bits > 1 and self.source.random() < 0.8:
            return self.binary(op, self.variable(kind), number)
        divisor = self.variable(kind)
        is_unsafe = self.binary("icmp ult", self.binary("add", divisor, 1), 2)
        return self.binary(op, self.variable(kind), self.select(is_unsafe, splat(kind, 3), divisor))

    def with_overflow(self, op: str, a: Value, b: Value) -> tuple[Value, Value]:
        mask = a.kind.with_bits(1)
        pair = f"{{{a.kind}, {mask}}}"
        both = self.emit(Kind(0), f"call {pair} @llvm.{op}.with.overflow({a}, {b})").name
        return self.emit(a.kind, f"extractvalue {pair} {both}, 0"), self.emit(mask, f"extractvalue {pair} {both}, 1")

    def carry(self, kind: Kind) -> Value:
        a, b = self.variable(kind), self.operand(kind)
        op = self.source.choice(("add", "add", "sub", "mul") if 1 < kind.bits <= 64 else ("add", "sub"))
        if op == "mul" or self.source.random() < 0.6:
            value, carry = self.with_overflow(self.source.choice("uus") + op, a, b)
        else:
            value = self.binary(op, a, b)
            carry = self.binary("icmp ult", value, a) if op == "add" else self.binary("icmp ult", a, b)
        self.keep(value)
        self.visible.append(carry)
        upper = self.binary("add" if op == "mul" else op, self.variable(kind), self.operand(kind))
        return self.binary("add" if op == "mul" else op, upper, self.cast("zext", carry, kind))

    def flagged(self, kind: Kind) -> Value:
        """An instruction with flags, which either cannot give poison or is not selected when it does."""
        if kind.bits < 8 or kind.bits > 64:
            return self.arithmetic(kind)
        a, b, count = self.variable(kind), self.operand(kind), self.source.randrange(1, kind.bits // 2)
        flag, right, sign = self.source.choice((("nsw", "ashr", "s"), ("nuw", "lshr", "u")))
        match self.source.randrange(7):
            case 0:
                return self.binary(f"add {flag}", self.binary(right, a, count), self.source.randrange(8))
            case 1:
                return self.binary(f"shl {flag}", self.binary(right, a, count), self.source.randint(1, count))
            case 2:
                return self.binary(f"{right} exact", self.binary("and", a, -(1 << count)), count)
            case 3:
                mask = self.number(kind.bits)
                return self.binary("or disjoint", self.binary("and", a, mask), self.binary("and", b, ~mask))
            case 4:
                factor = self.source.randint(1, 1 << count)
                product = self.binary(f"mul {flag}", self.binary(right, a, count), factor)
                return self.binary(f"{sign}div exact", product, factor)
            case _:
                op = self.source.choice(("add", "sub", "mul"))
                value = self.binary(f"{op} {flag}", a, b)
                value = self.binary(self.source.choice(("add", "xor")), value, self.operand(kind))
                return self.select(self.with_overflow(sign + op, a, b)[1], self.operand(kind), value)

    def widened(self, kind: Kind) -> Value:
        if kind.bits > 64:
            return self.arithmetic(kind)
        wide, extend = kind.with_bits(2 * kind.bits), self.extension()
        a, b = (self.cast(extend, self.variable(kind), wide) for _ in range(2))
        value = self.binary(self.source.choice(("mul", "mul", "add", "sub")), a, b)
        return self.cast("trunc", self.binary("lshr", value, self.source.choice((1, kind.bits, kind.bits))), kind)

    def builtin(self, kind: Kind) -> Value:
        a = self.variable(kind)
        match self.source.randrange(5):
            case 0:
                return self.intrinsic(self.source.choice(("ctlz", "cttz", "abs")), kind, a, "i1 false")
            case 1:
                names = ("ctpop", "bitreverse", "bswap" if kind.bits % 16 == 0 else "ctpop")
                return self.intrinsic(self.source.choice(names), kind, a)
            case 2:
                b = self.source.choice((a, self.variable(kind)))
                # llc cannot reduce a variable amount modulo an odd width over 64.
                is_usual = kind.bits <= 64 or kind.bits % 128 == 0
                amount = self.operand(kind) if is_usual else splat(kind, self.source.randrange(2 * kind.bits))
                return self.intrinsic(self.source.choice(("fshl", "fshr")), kind, a, b, amount)
            case _:
                name = self.source.choice("us") + self.source.choice(("min", "max", "min", "max", "add.sat", "sub.sat"))
                return self.intrinsic(name, kind, a, self.operand(kind))

    def choose(self, kind: Kind) -> Value:
        mask = kind.with_bits(1)
        condition = self.variable(mask)
        if self.source.random() < 0.3:
            condition = self.binary(self.source.choice(("and", "or", "xor")), condition, self.compare(mask))
        return self.select(condition, self.operand(kind), self.operand(kind))

    def floating(self, kind: Kind) -> Value:
        a, b = self.variable(kind), self.operand(kind)
        match self.source.randrange(8):
            case 0:
                names = ("fabs", "sqrt", "floor", "ceil", "trunc", "round", "rint")
                return self.intrinsic(self.source.choice(names), kind, a)
            case 1:
                return self.emit(kind, f"fneg {a}")
            case 2:
                # llc folds a negation into the result, which changes the sign of a zero.
                fused = self.intrinsic("fma", kind, a, b, self.variable(kind))
                return self.binary("fadd", fused, float_splat(kind, 0.0))
            case 3:
                return self.intrinsic("copysign", kind, b, self.without_nan(a))
            case 4:
                # llc cannot select the minimum of doubles for ARM, and for floats it uses NEON, which flushes.
                name = self.source.choice(("minnum", "maxnum", *(("minimum", "maximum") if kind.bits == 32 else ())))
                if name in ("minimum", "maximum"):
                    return self.intrinsic(name, kind, self.without_subnormal(a), self.without_subnormal(b))
                # Adding 0 removes the signalling NaNs and negative zeros that minnum leaves open.
                a, b = (self.binary("fadd", self.without_nan(each), float_splat(kind, 0.0)) for each in (a, b))
                return self.intrinsic(name, kind, a, b)
            case _:
                op = self.source.choice(("fadd", "fsub", "fmul", "fmul", "fdiv"))
                if op == "fdiv" and kind.bits == 32 and kind.lanes > 1:
                    # ARM divides in VFP, but dividing by a power of two may become a product in NEON, which flushes.
                    return self.without_subnormal(self.binary(op, self.without_subnormal(a), b))
                return self.binary(op, a, b)

    def move_lanes(self, kind: Kind) -> Value:
        a, lane, index = self.variable(kind), replace(kind, lanes=1), self.source.randrange(kind.lanes)
        choice = self.source.randrange(5)
        if choice == 0:
            return self.emit(lane, f"extractelement {a}, i32 {index}")
        if choice == 1:
            return self.emit(kind, f"insertelement {a}, {self.operand(lane)}, i32 {index}")
        if choice == 2 and not kind.is_float:
            name = self.source.choice(("add", "and", "or", "xor", "umin", "umax", "smin", "smax"))
            return self.intrinsic(f"vector.reduce.{name}", lane, a)
        step = self.source.choice((0, 1, 2, -1, None))
        lanes = (self.source.getrandbits(8) if step is None else index + step * at for at in range(kind.lanes))
        mask = ", ".join(f"i32 {each % (2 * kind.lanes)}" for each in lanes)
        return self.emit(kind, f"shufflevector {a}, {self.operand(kind)}, {kind.with_bits(32)} <{mask}>")

    def keep(self, value: Value) -> None:
        self.visible.append(value)
        self.unused.append(value)

    def compute(self, kind: Kind) -> Value:
        ways: list[Callable[[Kind], Value]] = [self.choose, self.convert, self.load]
        if kind.is_float:
            ways += [self.floating] * 5
        else:
            ways += [self.arithmetic] * 7 + [self.shift] * 3 + [self.builtin, self.flagged] * 2
            ways += [self.choose, self.convert, self.divide, self.carry, self.widened]
        return self.source.choice(ways + [self.move_lanes] * (4 if kind.lanes > 1 else 0))(kind)

    def start_block(self, name: str) -> None:
        self.block = name
        self.lines.append(f"{name}:")

    def scope(self, size: int, kinds: list[Kind]) -> list[Value]:
        """Statements whose values later code cannot see, but for one of each kind, which it gives."""
        visible, unused, self.unused = len(self.visible), self.unused, []
        self.statements(size)
        results = [self.variable(kind) if size else self.operand(kind) for kind in kinds]
        for value in self.unused.copy():
            self.store(value)
        del self.visible[visible:]
        self.unused = unused
        return results

    def branch(self, size: int) -> None:
        arms, join = [self.new_name() for _ in range(self.source.choice((2, 2, 2, 4)))], self.new_name()
        kinds = self.source.choices(self.kinds, k=self.source.randint(1, 2))
        if len(arms) == 2:
            self.lines.append(f"  br {self.variable(Kind(1))}, label %{arms[0]}, label %{arms[1]}")
        else:
            index = self.binary("and", self.variable(Kind(32)), 31)
            cases = self.source.sample(range(20), self.source.choice((3, 14)))
            listed = " ".join(f"i32 {case}, label %{arms[1 + at % 3]}" for at, case in enumerate(cases))
            self.lines.append(f"  switch {index}, label %{arms[0]} [{listed}]")
        arriving = []
        for arm in arms:
            self.start_block(arm)
            values = self.scope(self.source.randint(0, size), kinds)
            arriving.append([f"[{value.name}, %{self.block}]" for value in values])
            self.lines.append(f"  br label %{join}")
        self.start_block(join)
        for kind, inputs in zip(kinds, zip(*arriving)):
            self.keep(self.emit(kind, f"phi {kind} {', '.join(inputs)}"))

    def loop(self, size: int) -> None:
        counter = Kind(self.source.choice((8, 32, 64)))
        kinds = self.source.choices(self.kinds, k=self.source.randint(1, 2))
        trips = self.binary("add", self.binary("and", self.variable(counter), 3), 1)
        starts = [splat(counter, 0), *map(self.operand, kinds)]
        before, header, after = self.block, self.new_name(), self.new_name()
        self.lines.append(f"  br label %{header}")
        self.start_block(header)
        first_phi = len(self.lines)
        phis = [self.emit(start.kind, f"phi {start.kind} [{start.name}, %{before}]") for start in starts]
        self.visible += phis
        nexts = [*self.scope(size, kinds)]
        nexts.insert(0, self.binary("add nuw", phis[0], 1))
        for at, value in enumerate(nexts):
            self.lines[first_phi + at] += f", [{value.name}, %{self.block}]"
        self.lines.append(f"  br {self.binary('icmp eq', nexts[0], trips)}, label %{after}, label %{header}")
        self.start_block(after)
        for value in nexts[1:]:
            self.keep(value)

    def statements(self, count: int) -> None:
        for _ in range(count):
            choice, kind = self.source.random(), self.source.choice(self.kinds)
            if choice < 0.05 and count > 2:
                self.branch(count // 3)
            elif choice < 0.08 and count > 2:
                self.loop(count // 2)
            elif choice < 0.14:
                self.store(self.operand(kind))
            elif choice < 0.15:
                self.keep(self.emit(Kind(32), f"call i32 @mix({self.operand(Kind(32))}, ptr %q)"))
            else:
                self.keep(self.settled(self.compute(kind)))

    def finish(self, name: str, parameters: list[Value]) -> str:
        last = self.visible[-1].kind
        result = self.variable(last if passes_in_register(last) else Kind(64))
        for value in self.unused.copy():
            self.store(value)
        header = f"define {result.kind} @{name}(ptr %p, ptr %q, {', '.join(map(str, parameters))}) {{\nentry:"
        return "\n".join([header, *self.lines, f"  ret {result}", "}", ""])


def passes_in_register(kind: Kind) -> bool:
    return kind.bits in (8, 16, 32, 64) and (kind.lanes == 1 or kind.bits * kind.lanes in (64, 128))


def random_function(name: str, source: random.Random, vectors: bool) -> str:
    builder = Builder(source, vectors)
    kinds = source.choices(builder.kinds, k=source.randint(2, 5))
    parameters = [Value(kind if passes_in_register(kind) else Kind(64), f"%a{at}") for at, kind in enumerate(kinds)]
    builder.visible += parameters
    builder.statements(source.choice((2, 3, 4, 6, 9, 14)))
    return builder.finish(name, parameters)
