"""Random loops whose addresses, tests and results are linear in their induction variables."""

import random

from .generate import Builder, Kind, Value, splat

WORDS = (Kind(32), Kind(64))
ACCESSED = (Kind(8), Kind(16), Kind(32), Kind(32), Kind(64), Kind(32, 4))
MOST_TRIPS = 8
# With these, no index is larger than 70, and no address is 1,500 bytes from its base.
STEPS = (1, 1, 1, -1, -1, 2, -2, 3)
STRIDES = (1, 2, 4, 4, 8, 12, 16)


class LoopBuilder(Builder):
    def __init__(self, source: random.Random) -> None:
        super().__init__(source, vectors=False)
        self.kinds = list(WORDS)
        self.indices: list[Value] = []  # small enough to be in an address
        self.cursors = ["%p", "%q"]

    def small(self, kind: Kind) -> Value:
        if self.source.random() < 0.5:
            return splat(kind, self.source.randint(-2, 3))
        return self.binary("and", self.variable(kind), 3)

    def address(self) -> str:
        base = self.source.choice(self.cursors)
        if self.indices and self.source.random() < 0.7:
            index = self.source.choice(self.indices)
            if self.source.random() < 0.2:
                index = self.cast("zext", self.binary("add nuw nsw", index, self.source.randrange(4)), Kind(64))
            base = self.emit(Kind(0), f"getelementptr [{self.source.choice(STRIDES)} x i8], ptr {base}, {index}").name
        return self.emit(Kind(0), f"getelementptr i8, ptr {base}, i32 {self.source.choice((0, 0, 0, 4, -8, 16))}").name

    def linear(self, kind: Kind) -> Value:
        value = self.variable(kind)
        op = self.source.choice(("add", "add", "sub", "mul", "shl", "xor", "or"))
        if op == "or":
            return self.binary("or disjoint", self.binary("shl", value, 2), self.source.randrange(4))
        return self.binary(op, value, {"shl": self.source.randrange(5), "xor": -1}.get(op, self.operand(kind)))

    def compute(self, kind: Kind) -> Value:
        if self.source.random() < 0.4:
            return self.load(self.source.choice(ACCESSED))
        return self.source.choice((self.linear, self.linear, self.linear, self.choose, self.convert))(kind)

    def exit_test(self, start: Value, step: int, count: Value, old: Value, new: Value) -> str:
        """It holds while the loop goes on. Ordered ones count without wrapping, from a start that is not negative."""
        trips = self.source.randint(1, MOST_TRIPS)
        value, done = self.source.choice(((new, trips), (new, trips), (old, trips - 1)))
        if start.name.isdigit():
            bound = splat(start.kind, int(start.name) + step * done)
        else:
            bound = self.binary("add", start, self.binary("mul", count, step))
        order = self.source.choice("su") + ("lt" if step > 0 else "gt")
        if self.source.random() < 0.6:
            return str(self.binary("icmp ne", value, bound))
        if self.source.random() < 0.5:
            return str(self.binary(f"icmp {order}", value, bound))
        return str(self.binary(f"icmp {order[:2]}e", value, self.binary("sub", bound, step) if done else bound))

    def loop(self, size: int) -> None:
        kind, step = self.source.choice(WORDS), self.source.choice(STEPS)
        first = 3 * MOST_TRIPS + 3 if step < 0 else self.source.choice((0, 1))
        start = splat(kind, first) if self.source.random() < 0.5 else self.binary("add", self.small(kind), first + 2)
        others = [(self.operand(each), self.operand(each)) for each in self.source.choices(WORDS, k=self.source.randrange(3))]
        stride = self.binary("mul", self.small(Kind(32)), 2) if self.source.random() < 0.3 else splat(Kind(32), 4)
        count = self.binary("add", self.binary("and", self.variable(kind), 3), 1)
        before, header, after = self.block, self.new_name(), self.new_name()
        old, new = Value(kind, "%" + self.new_name()), Value(kind, "%" + self.new_name())
        self.lines.append(f"  br label %{header}")
        self.start_block(header)
        first_phi = len(self.lines)
        self.lines.append(f"  {old.name} = phi {kind} [{start.name}, %{before}]")
        cursor = self.emit(Kind(0), f"phi ptr [{self.source.choice(self.cursors)}, %{before}]").name
        phis = [self.emit(value.kind, f"phi {value.kind} [{value.name}, %{before}]") for value, _ in others]
        self.visible += [old, *phis]
        self.indices.append(old)
        self.cursors.append(cursor)
        exits = self.half_of_body(size, after)
        self.lines.append(f"  {new.name} = add nsw {'nuw ' * (step > 0)}{old}, {step}")
        moved = self.emit(Kind(0), f"getelementptr i8, ptr {cursor}, {stride}")
        nexts = [self.binary(self.source.choice(("add", "sub")), phi, amount) for phi, (_, amount) in zip(phis, others)]
        self.visible += [new, *nexts]
        self.indices.append(new)
        self.cursors.append(moved.name)
        exits += self.half_of_body(size, after)
        exits.append(f"[{self.variable(Kind(32)).name}, %{self.block}]")
        self.lines.append(f"  br {self.exit_test(start, step, count, old, new)}, label %{header}, label %{after}")
        for at, value in enumerate([new, moved, *nexts]):
            self.lines[first_phi + at] += f", [{value.name}, %{self.block}]"
        self.leave_loop(after, exits, [old, *phis])

    def half_of_body(self, size: int, after: str) -> list[str]:
        """Gives the input of the phi after the loop, if it has an early exit."""
        self.statements(self.source.randint(0, size))
        for value in self.unused.copy():
            self.store(value)
        self.unused = []
        if self.source.random() < 0.7:
            return []
        result, rest = self.variable(Kind(32)), self.new_name()
        leaves = self.binary("icmp eq", self.binary("and", self.load(Kind(8)), 7), 0)
        self.lines.append(f"  br {leaves}, label %{after}, label %{rest}")
        arrival = f"[{result.name}, %{self.block}]"
        self.start_block(rest)
        return [arrival]

    def leave_loop(self, after: str, exits: list[str], phis: list[Value]) -> None:
        """With an early exit, only the loop's phis can be seen after it."""
        self.start_block(after)
        if len(exits) > 1:
            self.visible[self.visible.index(phis[0]) :] = phis
        del self.indices[-2:], self.cursors[-2:]
        self.keep(self.emit(Kind(32), f"phi i32 {', '.join(exits)}"))

    def statements(self, count: int) -> None:
        for _ in range(count):
            if self.source.random() < 0.12 and len(self.indices) < 4 and count > 1:
                self.loop(count // 2 + 1)
            elif self.source.random() < 0.15:
                self.store(self.operand(self.source.choice(WORDS)))
            elif self.source.random() < 0.1 and count > 2:
                self.branch(2)
            elif self.source.random() < 0.03:
                self.keep(self.emit(Kind(32), f"call i32 @mix({self.operand(Kind(32))}, ptr {self.address()})"))
            else:
                self.keep_scalar(self.compute(self.source.choice(WORDS)))

    def keep_scalar(self, value: Value) -> None:
        if value.kind.lanes > 1:
            self.store(value)
        else:
            self.keep(value)


def random_loops(name: str, source: random.Random) -> str:
    builder = LoopBuilder(source)
    parameters = [Value(source.choice(WORDS), f"%a{at}") for at in range(3)]
    builder.visible += parameters
    builder.loop(source.choice((2, 4, 6)))
    builder.statements(source.randrange(4))
    return builder.finish(name, parameters)
