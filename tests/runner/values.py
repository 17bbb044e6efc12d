"""Values of LLVM's types: read from a test, made up, packed into bytes, compared and shown."""

import math
import random
import re
import struct
from dataclasses import dataclass

from .tools import Failure

FLOAT_BITS = {"half": 16, "float": 32, "double": 64, "fp128": 128}
FLOAT_CODES = {16: "<e", 32: "<f", 64: "<d"}
FRACTION_BITS = {16: 10, 32: 23, 64: 52, 128: 112}
FLOAT_EDGES = [0.0, -0.0, 1.0, -1.0, 0.5, 1.5, -2.5, 255.0, 2.0**-14, 65504.0, math.inf, -math.inf, math.nan]
POINTER_BITS = 32  # a pointer travels as its offset into the harness's memory
TYPE = r"(?:<\d+ x \w+>|\b(?:i\d+|half|float|double|fp128|ptr)\b)"

Lanes = tuple[int, ...]


def split_list(text: str) -> list[str]:
    """Splits at the commas that are outside every bracket."""
    items, depth = [""], 0
    for character in text:
        depth += (character in "(<{[") - (character in ")>}]")
        if character == "," and depth == 0:
            items.append("")
        else:
            items[-1] += character
    return [item.strip() for item in items if item.strip()]


def edge_or_random_integer(bits: int, source: random.Random) -> int:
    kind = source.random()
    if kind < 0.3:
        return source.getrandbits(bits)
    if kind < 0.5:
        return source.choice((0, 1, -1, 1 << bits - 1, (1 << bits - 1) - 1))
    if kind < 0.7:
        return source.randint(-4, 66)
    if kind < 0.9:
        return source.choice((1, -1)) * (1 << source.randrange(bits)) + source.randint(-1, 1)
    return source.choice((1, -1)) * source.getrandbits(source.randint(1, bits))


@dataclass(frozen=True)
class Type:
    """A scalar, or a vector of scalars."""

    text: str
    lanes: int
    bits: int
    is_float: bool

    @staticmethod
    def parse(text: str) -> "Type":
        vector = re.fullmatch(r"<(\d+) x (\w+)>", text)
        lanes, lane = (int(vector[1]), vector[2]) if vector else (1, text)
        if lane in FLOAT_BITS:
            return Type(text, lanes, FLOAT_BITS[lane], True)
        if re.fullmatch(r"i\d+", lane) or text == "ptr":
            return Type(text, lanes, POINTER_BITS if text == "ptr" else int(lane[1:]), False)
        raise Failure(f"cannot pass a value of type '{text}'")

    @property
    def size(self) -> int:
        return (self.lanes * self.bits + 7) // 8

    @property
    def mask(self) -> int:
        return (1 << self.bits) - 1

    def lane_of(self, number: float) -> int:
        if not self.is_float:
            return int(number) & self.mask
        if self.bits in FLOAT_CODES:
            return int.from_bytes(struct.pack(FLOAT_CODES[self.bits], number), "little")
        double = int.from_bytes(struct.pack("<d", number), "little")
        exponent = double >> 52 & 0x7FF
        exponent = {0: 0, 0x7FF: 0x7FFF}.get(exponent, exponent - 0x3FF + 0x3FFF)
        return double >> 63 << 127 | exponent << 112 | (double & (1 << 52) - 1) << 60

    def read(self, text: str) -> Lanes:
        words = split_list(text[1:-1]) if text.startswith("<") else [text] * self.lanes
        if len(words) != self.lanes:
            raise Failure(f"'{text}' is no {self.text}")
        try:
            return tuple(self.read_lane({"true": "1", "false": "0"}.get(word, word)) for word in words)
        except (ValueError, OverflowError) as error:
            raise Failure(f"'{text}' is no {self.text}") from error

    def read_lane(self, word: str) -> int:
        if self.is_float and not word.startswith("0x"):
            return self.lane_of(float(word))
        if not -(1 << self.bits - 1) <= int(word, 0) <= self.mask:
            raise OverflowError
        return int(word, 0) & self.mask

    def invent_lane(self, source: random.Random, bounds: tuple[int, int] | None) -> int:
        if bounds:
            inside = source.uniform(*bounds) if self.is_float else source.randint(*bounds)
            return self.lane_of(source.choice(bounds) if source.random() < 0.2 else inside)
        if not self.is_float:
            return edge_or_random_integer(self.bits, source) & self.mask
        number = source.choice((source.choice(FLOAT_EDGES), source.uniform(-300, 300), source.randint(-9, 9)))
        lane = source.getrandbits(self.bits) if source.random() < 0.2 else self.lane_of(number)
        return self.lane_of(math.nan) if self.is_nan(lane) else lane

    def is_nan(self, lane: int) -> bool:
        magnitude = self.mask >> 1
        return self.is_float and lane & magnitude > magnitude >> FRACTION_BITS[self.bits] << FRACTION_BITS[self.bits]

    def pack(self, lanes: Lanes) -> bytes:
        return sum(lane << index * self.bits for index, lane in enumerate(lanes)).to_bytes(self.size, "little")

    def unpack(self, packed: bytes) -> Lanes:
        whole = int.from_bytes(packed[: self.size], "little")
        return tuple(whole >> index * self.bits & self.mask for index in range(self.lanes))

    def same(self, left: Lanes, right: Lanes) -> bool:
        """LLVM does not say which NaN an operation gives."""
        return all(a == b or (self.is_nan(a) and self.is_nan(b)) for a, b in zip(left, right))

    def show(self, lanes: Lanes) -> str:
        words = ", ".join(self.show_lane(lane) for lane in lanes)
        return f"<{words}>" if self.text.startswith("<") else words

    def show_lane(self, lane: int) -> str:
        if self.is_float and self.bits in FLOAT_CODES:
            return repr(struct.unpack(FLOAT_CODES[self.bits], lane.to_bytes(self.bits // 8, "little"))[0])
        signed = lane - (lane >> self.bits - 1 << self.bits) if self.bits > 1 else lane
        return str(signed) if abs(signed) < 4096 and not self.is_float else hex(lane)
