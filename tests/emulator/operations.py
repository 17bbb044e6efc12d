"""What AMDGPU's arithmetic instructions compute in one lane, by their names in assembly. It shares nothing with the
target's rules, so that running llc's code and eqsel's through it tests the instruction texts."""

import math
import operator
import re
import struct
from fractions import Fraction

FORMATS = {16: ("e", 10, 15), 32: ("f", 23, 127), 64: ("d", 52, 1023)}


class Unknown(Exception):
    """The emulator lacks something that the code uses."""


def signed(value, bits=32):
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def number(value, bits):
    return struct.unpack(FORMATS[bits][0], (value % (1 << bits)).to_bytes(bits // 8, "little"))[0]


def encoded(value, bits):
    """Rounds a float or a fraction once, to nearest even."""
    letter, digits, bias = FORMATS[bits]
    if isinstance(value, Fraction):
        size = abs(value)
        exponent = size.numerator.bit_length() - size.denominator.bit_length()
        unit = Fraction(2) ** (max(exponent - (size < Fraction(2) ** exponent), 1 - bias) - digits)
        size = round(size / unit) * unit
        value = (math.inf if size >= 2 ** (bias + 1) else float(size)) * (-1 if value < 0 else 1)
    try:
        return int.from_bytes(struct.pack(letter, value), "little")
    except OverflowError:
        return encoded(math.copysign(math.inf, value), bits)


def fused(a, b, c):
    if not all(map(math.isfinite, (a, b, c))):
        return c if math.isfinite(a) and math.isfinite(b) else a * b + c
    return Fraction(a) * Fraction(b) + Fraction(c) or (a * b + c if a * b == 0 else 0.0)


def quotient(a, b):
    return a / b if b else math.nan if a == 0 or a != a else math.copysign(math.inf, a) * math.copysign(1, b)


def bound(choose):
    return lambda *values: choose(
        [each for each in values if each == each] or [math.nan], key=lambda each: (each, math.copysign(1, each))
    )


def whole(rounding):
    return lambda x: math.copysign(rounding(x), x) if math.isfinite(x) else x


def root(x):
    return math.sqrt(x) if x >= 0 else math.nan


def fixed_up(estimate, divisor, dividend):
    """Scaling is not modelled, so only a quotient that needs none is taken from the sequence."""
    return estimate if all(1e-9 < abs(each) < 1e9 for each in (divisor, dividend)) else quotient(dividend, divisor)


FLOAT = {
    "add": operator.add,
    "sub": operator.sub,
    "subrev": lambda a, b: b - a,
    "mul": operator.mul,
    "fma": fused,
    "fmac": fused,
    "fmaak": fused,
    "fmamk": fused,
    "div_fmas": fused,
    "div_scale": lambda a, b, c: a,
    "div_fixup": fixed_up,
    "min": bound(min),
    "max": bound(max),
    "min3": bound(min),
    "max3": bound(max),
    "maxmin": lambda a, b, c: bound(min)(bound(max)(a, b), c),
    "minmax": lambda a, b, c: bound(max)(bound(min)(a, b), c),
    **{
        f"{name}{three}": lambda *all, choose=choose: math.nan if any(map(math.isnan, all)) else bound(choose)(*all)
        for name, choose in (("minimum", min), ("maximum", max))
        for three in ("", "3")
    },
    "med3": lambda *all: bound(min)(*all) if any(map(math.isnan, all)) else sorted(all)[1],
    "min_legacy": lambda a, b: a if a < b else b,
    "max_legacy": lambda a, b: a if a > b else b,
    "mul_legacy": lambda a, b: 0.0 if a == 0 or b == 0 else a * b,
    "floor": whole(math.floor),
    "ceil": whole(math.ceil),
    "trunc": whole(math.trunc),
    "rndne": whole(round),
    "rcp": lambda x: quotient(1.0, x),
    "rcp_iflag": lambda x: quotient(1.0, x),
    "sqrt": root,
    "rsq": lambda x: quotient(1.0, root(x)),
    "frexp_mant": lambda x: math.frexp(x)[0],
    "log": lambda x: math.log2(x) if x > 0 else -math.inf if x == 0 else math.nan,
    "exp": lambda x: 2.0 ** min(x, 999),
    "sin": lambda x: math.sin(x * math.tau) if math.isfinite(x) else math.nan,
}
ORDERED = {
    "eq": operator.eq,
    "ne": operator.ne,
    "lg": lambda a, b: a < b or a > b,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
    "o": lambda a, b: a == a and b == b,
    "u": lambda a, b: a != a or b != b,
}


def permuted(a, b, selector):
    both = a << 32 | b
    picks = [both >> 8 * at & 255 for at in range(8)] + [255 * (both >> at & 1) for at in (15, 31, 47, 63)] + [0]
    return sum((picks[at] if at < 13 else 255) << 8 * place for place, at in enumerate(selector.to_bytes(4, "little")))


# The operands arrive signed or unsigned, as the instruction's type says. `n` is its width.
INTEGER = {
    "mov": lambda n, a: a,
    "not": lambda n, a: ~a,
    "abs": lambda n, a: abs(a),
    "absdiff": lambda n, a, b: abs(signed(a - b)),
    "add": lambda n, a, b: a + b,
    "sub": lambda n, a, b: a - b,
    "subrev": lambda n, a, b: b - a,
    "and": lambda n, a, b: a & b,
    "or": lambda n, a, b: a | b,
    "xor": lambda n, a, b: a ^ b,
    "andn2": lambda n, a, b: a & ~b,
    "orn2": lambda n, a, b: a | ~b,
    "xnor": lambda n, a, b: ~(a ^ b),
    "nand": lambda n, a, b: ~(a & b),
    "nor": lambda n, a, b: ~(a | b),
    "mul": lambda n, a, b: a * b,
    "mul_lo": lambda n, a, b: a * b,
    "mul_hi": lambda n, a, b: a * b >> 32,
    "mad": lambda n, a, b, c: a * b + c,
    "mad_legacy": lambda n, a, b, c: a * b + c,
    "min": lambda n, *all: min(all),
    "max": lambda n, *all: max(all),
    "med3": lambda n, *all: sorted(all)[1],
    "min3": lambda n, *all: min(all),
    "max3": lambda n, *all: max(all),
    "maxmin": lambda n, a, b, c: min(max(a, b), c),
    "minmax": lambda n, a, b, c: max(min(a, b), c),
    "lshl": lambda n, a, b: a << b % n,
    "lshr": lambda n, a, b: a >> b % n,
    "ashr": lambda n, a, b: a >> b % n,
    "lshlrev": lambda n, b, a: a << b % n,
    "lshrrev": lambda n, b, a: a >> b % n,
    "ashrrev": lambda n, b, a: a >> b % n,
    "add3": lambda n, a, b, c: a + b + c,
    "or3": lambda n, a, b, c: a | b | c,
    "xor3": lambda n, a, b, c: a ^ b ^ c,
    "and_or": lambda n, a, b, c: a & b | c,
    "xad": lambda n, a, b, c: (a ^ b) + c,
    "lshl_add": lambda n, a, b, c: (a << b % n) + c,
    "lshl_or": lambda n, a, b, c: a << b % n | c,
    "add_lshl": lambda n, a, b, c: a + b << c % n,
    "sad": lambda n, a, b, c: abs(a - b) + c,
    **{f"lshl{k}_add": lambda n, a, b, k=k: (a << k) + b for k in range(1, 5)},
    "bfi": lambda n, m, a, b: m & a | ~m & b,
    "bfm": lambda n, a, b: (1 << a % n) - 1 << b % n,
    "alignbit": lambda n, a, b, c: (a << 32 | b) >> c % 32,
    "perm": lambda n, *all: permuted(*all),
    "bfrev": lambda n, a: int(f"{a:0{n}b}"[::-1], 2),
    "brev": lambda n, a: int(f"{a:0{n}b}"[::-1], 2),
    "bcnt_u32": lambda n, a, b: a.bit_count() + b,
    "bcnt1_i32": lambda n, a: a.bit_count(),
    **dict.fromkeys(
        ("ffbh", "flbit_i32", "flbit", "clz_i32", "cls", "cls_i32"),
        lambda n, a: n - (~a if a < 0 else a).bit_length() if a not in (0, -1) else -1,
    ),
    **dict.fromkeys(("ffbl", "ff1_i32", "ctz_i32"), lambda n, a: (a & -a).bit_length() - 1),
    "sext_i32": lambda n, a: a,
    "pack_ll_b32": lambda n, a, b: a | b << 16,
    "pack_b32": lambda n, a, b: a | b << 16,
}
SPECIAL = {
    "pack_lh_b32_b16": lambda a, b: a & 0xFFFF | b & 0xFFFF0000,
    "pack_hh_b32_b16": lambda a, b: a >> 16 | b & 0xFFFF0000,
    "pack_hl_b32_b16": lambda a, b: a >> 16 | b << 16,
    "pack_b32_f16": lambda a, b: a & 0xFFFF | b << 16,
    "mad_u32_u16": lambda a, b, c: (a & 0xFFFF) * (b & 0xFFFF) + c,
    "mad_i32_i16": lambda a, b, c: signed(a, 16) * signed(b, 16) + c,
    "sat_pk_u8_i16": lambda a: sum(min(max(signed(a >> 16 * at, 16), 0), 255) << 8 * at for at in (0, 1)),
    "cvt_pkrtz_f16_f32": lambda a, b: toward_zero(a) | toward_zero(b) << 16,
    "cvt_pk_rtz_f16_f32": lambda a, b: toward_zero(a) | toward_zero(b) << 16,
    "cvt_pk_f16_f32": lambda a, b: encoded(number(a, 32), 16) | encoded(number(b, 32), 16) << 16,
    "cvt_pk_bf16_f32": lambda a, b: bfloat(a) | bfloat(b) << 16,
    "sad_u8": lambda a, b, c: sum(distances(a, b, 8)) + c,
    "sad_u16": lambda a, b, c: sum(distances(a, b, 16)) + c,
    "alignbyte_b32": lambda a, b, c: (a << 32 | b) >> c % 4 * 8,
    "cvt_pk_u16_u32": lambda a, b: min(a, 0xFFFF) | min(b, 0xFFFF) << 16,
    **{f"cvt_f32_ubyte{at}": lambda a, at=at: encoded(float(a >> 8 * at & 255), 32) for at in range(4)},
    **{
        f"{name}_{kind}32_{kind}24": lambda a, b, c=0, read=read, shift=shift: (read(a) * read(b) >> shift) + c
        for kind, read in (("u", lambda x: x & 0xFFFFFF), ("i", lambda x: signed(x, 24)))
        for name, shift in (("mul", 0), ("mad", 0), ("mul_hi", 32))
    },
}


def typed(value, kind, bits):
    return number(value, bits) if kind == "f" else signed(value, bits) if kind == "i" else value % (1 << bits)


def saturated(value, kind, bits):
    low = -(1 << bits - 1) if kind == "i" else 0
    return 0 if value != value else int(min(max(value, low), low + (1 << bits) - 1))


def float_class(value, bits):
    x = number(value, bits)
    digits, bias = FORMATS[bits][1:]
    size = 0 if x == 0 else 1 if abs(x) < 2.0 ** (1 - bias) else 2 if math.isfinite(x) else 3
    return value >> digits - 1 & 1 if x != x else 5 - size if value >> bits - 1 & 1 else 6 + size


def compare(test, kind, bits, a, b):
    if test == "class":
        return b >> float_class(a, bits) & 1
    negated = kind == "f" and test.startswith("n")
    return ORDERED[test[negated:]](typed(a, kind, bits), typed(b, kind, bits)) != negated


def logic(table, a, b, c):
    rows = [(a if row & 4 else ~a) & (b if row & 2 else ~b) & (c if row & 1 else ~c) for row in range(8)]
    return sum(bits for row, bits in enumerate(rows) if table >> row & 1)


def dot(name, a, b, c, signs, clamp):
    """`signs` are those that the modifiers of an `iu` instruction give its sources."""
    count, total, kind, bits = re.fullmatch(r"dot(\d)c?_([fiu])32_(iu|[fiu])(\d+)", name).groups()
    kinds = ["ui"[sign] for sign in signs] if kind == "iu" else [kind, kind]
    places = range(0, int(count) * int(bits), int(bits))
    lanes = [[typed(word >> at, each, int(bits)) for at in places] for word, each in zip((a, b), kinds)]
    result = sum(map(operator.mul, *lanes)) + typed(c, total, 32)
    return encoded(result, 32) if total == "f" else saturated(result, total, 32) if clamp else result


def toward_zero(single):
    half = encoded(number(single, 32), 16)
    return half - (abs(number(half, 16)) > abs(number(single, 32)))


def bfloat(single):
    rounded = single | 0x400000 if math.isnan(number(single, 32)) else single + 0x7FFF + (single >> 16 & 1)
    return rounded >> 16 & 0xFFFF


def distances(a, b, bits):
    return [abs((a >> at) % 2**bits - (b >> at) % 2**bits) for at in range(0, 32, bits)]


def compute_float(stem, bits, sources):
    values = [number(each, bits) for each in sources]
    if stem == "ldexp" and math.isfinite(values[0]) and values[0]:
        return Fraction(values[0]) * Fraction(2) ** min(max(signed(sources[1], min(bits, 32)), -3000), 3000)
    if stem == "ldexp":
        return values[0]
    if stem in ("mad", "mac", "madak", "madmk"):
        return number(encoded(values[0] * values[1], bits), bits) + values[2]
    return FLOAT[stem](*values)


def compute(name, sources, clamp=False):
    """The result's bits, and possibly more above them."""
    if name in SPECIAL:
        return SPECIAL[name](*sources)
    if found := re.fullmatch(r"cvt_([fiu])(\d+)_([fiu])(\d+)", name):
        value = typed(sources[0], found[3], int(found[4]))
        return encoded(float(value), int(found[2])) if found[1] == "f" else saturated(value, found[1], int(found[2]))
    stem, _, suffix = name.rpartition("_")
    kind, bits = suffix[0], int(suffix[1:]) if suffix[1:].isdigit() else 0
    if stem == "frexp_exp_i32":
        return math.frexp(number(sources[0], bits))[1]
    if stem == "bfe":
        start, width = (
            (sources[1], sources[2] & 31) if len(sources) == 3 else (sources[1] & 0xFFFF, sources[1] >> 16 & 127)
        )
        value = typed(sources[0], kind, bits) >> start % bits & (1 << width) - 1
        return signed(value, width) if kind == "i" and width else value
    try:
        if kind == "f":
            result = compute_float(stem, bits, sources)
            return encoded((0.0 if result != result else min(max(result, 0.0), 1.0)) if clamp else result, bits)
        result = INTEGER[stem](bits, *(typed(each, kind, bits) for each in sources))
    except KeyError as error:
        raise Unknown(name) from error
    return saturated(result, kind, bits) if clamp else result
