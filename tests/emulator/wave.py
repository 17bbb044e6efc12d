"""An emulator of one wave, for the assembly that llc prints. Waits and caches are not modelled."""

import re
import zlib
from functools import cache

from .operations import Unknown, compare, compute, dot, encoded, fused, logic, number, saturated, signed

RETURN_ADDRESS = 0xFFFFFFF0
STACK = 0x800000
IGNORED = re.compile(
    r"s_(waitcnt|nop|delay_alu|clause|barrier|setreg|denorm_mode|sendmsg|set_inst_prefetch|wait_)"
    r"|s_(setprio|sleep|inst_prefetch)|buffer_(gl\d_inv|wbinvl1|inv|wbl2)|global_(inv|wb)"
)
SPELLINGS = (
    ("_e32", ""),
    ("_e64", ""),
    ("_sdwa", ""),
    ("_dual", ""),
    ("_dpp", ""),
    ("_nc_", "_"),
    ("_num_", "_"),
    ("s_add_co_ci", "s_addc"),
    ("s_sub_co_ci", "s_subb"),
    ("s_add_co", "s_add"),
    ("s_addk_co", "s_addk"),
    ("s_sub_co", "s_sub"),
    ("mad_co", "mad"),
    ("accvgpr_read", "mov"),
    ("accvgpr_write", "mov"),
    ("accvgpr_mov", "mov"),
    ("dot2acc", "dot2c"),
    ("_not1", "n2"),
    ("add_co_ci", "addc_co"),
    ("sub_co_ci", "subb_co"),
    ("subrev_co_ci", "subbrev_co"),
    ("dx9_zero", "legacy"),
    ("ds_load", "ds_read"),
    ("ds_storexchg", "ds_wrxchg"),
    ("ds_store", "ds_write"),
    ("_2addr", "2"),
    ("_stride64", "st64"),
)
NAMED = {
    "vcc": (106, 2),
    "vcc_lo": (106, 1),
    "vcc_hi": (107, 1),
    "m0": (124, 1),
    "ttmp7": (115, 1),
    "ttmp9": (117, 1),
    "null": (200, 2),
    "exec": (126, 2),
    "exec_lo": (126, 1),
    "exec_hi": (127, 1),
    "flat_scratch_lo": (102, 1),
    "flat_scratch_hi": (103, 1),
}
PARTS = {"DWORD": (0, 32), "WORD_0": (0, 16), "WORD_1": (16, 16), **{f"BYTE_{at}": (8 * at, 8) for at in range(4)}}
SIZES = {"byte": 1, "ubyte": 1, "sbyte": -1, "short": 2, "ushort": 2, "sshort": -2, "dword": 4, "i8": -1, "i16": -2}
EXEC, VCC, M0 = 126, 106, 124


class Endless(Exception):
    """The code ran for more steps than it was given."""


@cache
def register(text):
    """The file, the first register, how many, and which half of it; or None."""
    if text in NAMED:
        return ("s", *NAMED[text], None)
    if found := re.fullmatch(r"([asv])(?:(\d+)|\[(\d+):(\d+)\])(?:\.([lh]))?", text):
        first = int(found[2] or found[3])
        count = int(found[4] or first) - first + 1
        return found[1].replace("a", "v"), first + 256 * (found[1] == "a"), count, found[5]
    return None


def parse_instruction(line):
    name, _, rest = line.strip().partition(" ")
    for old, new in SPELLINGS:
        name = name.replace(old, new)
    options = dict(re.findall(r"\b([a-z]\w+):(\[.*?\]|\S+)", rest))
    rest = re.sub(r"\b[a-z]\w+:(\[.*?\]|\S+)", "", rest)
    options |= dict.fromkeys(re.findall(r" (clamp|glc|sc0|offen|addr64|row_mirror|row_half_mirror)\b", rest), "")
    return name, [each.split()[0] for each in rest.split(",") if each.strip()], options


def dpp_source(options, lane):
    """It may be outside the row."""
    if "quad_perm" in options:
        return lane & ~3 | int(options["quad_perm"][1 + 2 * (lane & 3)])
    for key, source in (
        ("row_shl", lambda by: lane + by),
        ("row_shr", lambda by: lane - by),
        ("row_ror", lambda by: (lane - by) % 16),
        ("row_share", lambda by: by),
        ("row_xmask", lambda by: lane ^ by),
    ):
        if key in options:
            return source(int(options[key]))
    if "row_mirror" in options or "row_half_mirror" in options:
        return lane ^ (15 if "row_mirror" in options else 7)
    raise Unknown("this pattern of DPP")


class Program:
    def __init__(self, assembly, wide=False):
        """`wide` says that a processor which can run waves of 32 lanes runs 64."""
        self.code, self.labels = [], {}
        counted_from = 0
        for position, line in enumerate(assembly.splitlines()):
            line = line.partition(";")[0]
            # A symbol's offset allows for whatever comes between reading the program counter and adding to it.
            counted_from = position if "s_getpc" in line else counted_from
            if found := re.search(r"@lo\+(\d+)", line):
                line = line.replace(found[0], f"@lo+{int(found[1]) - 4 * (position - counted_from - 1)}")
            if found := re.match(r"([\w.$]+):", line):
                self.labels[found[1]] = len(self.code)
            elif re.match(r"\t[a-z]", line) and not IGNORED.match(line.strip()):
                self.code.append(line)
        self.functions = set(re.findall(r"\.type\s+(\S+),@function", assembly))
        self.processor = re.search(r"gfx\w+|$", assembly)[0]
        self.wave_size = 32 if self.processor.startswith("gfx1") and not wide else 64
        self.flat_scratch = bool(re.match(r"gfx(9[45]|1[12])", self.processor))
        self.packs_items = self.flat_scratch or self.processor == "gfx90a"
        self.counts_words = bool(re.search(r"gfx[67]", assembly))  # of a scalar load's offset


class Wave:
    def __init__(self, program, lanes, fill):
        """`fill` gives the word that an aligned address holds at first."""
        self.program, self.lanes, self.fill = program, lanes, fill
        self.s = [0xBAD] * 256
        self.v = [[0xBAD] * 512 for _ in range(64)]
        self.scc = 0
        self.memory = {}
        self.set_scalar(EXEC, 2, (1 << lanes) - 1)
        self.set_scalar(30, 2, RETURN_ADDRESS)
        self.s[32] = STACK * (1 if program.flat_scratch else program.wave_size)

    def scalar(self, first, count):
        return sum(self.s[first + at] << 32 * at for at in range(count))

    def set_scalar(self, first, count, value):
        self.s[first : first + count] = [value >> 32 * at & 0xFFFFFFFF for at in range(count)]

    def mask(self, first):
        return self.scalar(first, self.program.wave_size // 32)

    def active(self):
        return [lane for lane in range(self.lanes) if self.mask(EXEC) >> lane & 1]

    def read(self, text, lane=0, bits=32, kind="u"):
        if found := register(text):
            file, first, count, half = found
            words = self.s if file == "s" else self.v[lane]
            value = sum(words[first + at] << 32 * at for at in range(count))
            return 0 if text == "null" else value >> 16 if half == "h" else value
        if text[0] == "-" and not text[1].isdigit() or text.startswith("neg("):
            return self.read(text[1:] if text[0] == "-" else text[4:-1], lane, bits, kind) ^ 1 << bits - 1
        if text[0] == "|":
            return self.read(text[1:-1], lane, bits, kind) & ~(1 << bits - 1)
        if "@" in text:
            symbol = text.partition("@")[0]
            where = (
                self.program.labels[symbol]
                if symbol in self.program.functions
                else zlib.crc32(symbol.encode()) & ~0xFFF
            )
            return where + int(text.partition("@lo")[2]) - 4 if "@lo" in text else 0
        if re.fullmatch(r"-?\d+\.\d+", text):
            return encoded(float(text), bits)
        if not re.fullmatch(r"-?(0x[\da-f]+|\d+)", text):
            raise Unknown(text)
        return int(text, 0) << 32 if bits == 64 and kind == "f" and "x" in text else int(text, 0) % (1 << max(bits, 32))

    def write(self, text, value, lane=0):
        file, first, count, half = register(text)
        words = self.s if file == "s" else self.v[lane]
        if half:
            shift = 16 * (half == "h")
            value = words[first] & ~(0xFFFF << shift) | (value & 0xFFFF) << shift
        words[first : first + count] = [value >> 32 * at & 0xFFFFFFFF for at in range(count)]

    def load(self, space, address, size):
        def byte(at):
            return self.memory.get((space, at), self.fill(at & ~3) >> at % 4 * 8 & 255)

        return sum(byte((address + at) % 2 ** (64 if space == "global" else 32)) << 8 * at for at in range(size))

    def store(self, space, address, size, value):
        for at in range(size):
            self.memory[space, (address + at) % 2 ** (64 if space == "global" else 32)] = value >> 8 * at & 255

    def run(self, entry, steps):
        self.next = self.program.labels[entry]
        while self.next != RETURN_ADDRESS:
            if (steps := steps - 1) < 0:
                raise Endless
            if self.next >= len(self.program.code):
                raise Unknown("a call out of the module")
            halves = [parse_instruction(each) for each in self.program.code[self.next].split("::")]
            self.next += 1
            if halves[0][0][0] == "v":
                for effect in [effect for name, *rest in halves for effect in self.vector(name[2:], *rest)]:
                    self.write(*effect)
            elif re.match(r"s_(?!load)", halves[0][0]):
                self.scalar_instruction(halves[0][0][2:], halves[0][1])
            else:
                self.access(*halves[0])

    def control(self, name, operands):
        conditions = {"scc": self.scc, "vcc": self.mask(VCC), "exec": self.mask(EXEC)}
        if found := re.fullmatch(r"branch|cbranch_(scc|vcc|exec)(0|1|z|nz)", name):
            if not found[1] or bool(conditions[found[1]]) == (found[2] in ("1", "nz")):
                self.next = self.program.labels[operands[0]]
        elif name in ("endpgm", "setpc_b64", "swappc_b64"):
            destination = RETURN_ADDRESS if name == "endpgm" else self.read(operands[-1])
            if name == "swappc_b64":
                self.write(operands[0], self.next)
            self.next = destination
        elif name == "getpc_b64":
            self.write(operands[0], 0)
        else:
            return False
        return True

    def scalar_instruction(self, name, operands):
        if self.control(name, operands):
            return
        stem, _, suffix = name.rpartition("_")
        if re.search(r"_f(16|32)", name):
            self.scalar_float(name, operands)
            return
        if not re.fullmatch(r"[biu]\d+", suffix):
            raise Unknown(name)
        bits = max(int(suffix[1:]), 32)
        values = [self.read(each, bits=bits) for each in operands]
        if stem.split("_")[0] in ("movk", "addk", "mulk", "cmpk"):
            values[1] = signed(values[1], 16) if suffix[0] == "i" else values[1]
            stem, values = stem.replace("k", ""), values if stem[:3] in ("mov", "cmp") else [0, *values]
        if stem.startswith("cmp_"):
            self.scc = compare(stem[4:], suffix[0], bits, *values)
        elif stem.startswith("bitcmp"):
            self.scc = values[0] >> values[1] % bits & 1 == int(stem[-1])
        else:
            self.write(operands[0], self.scalar_result(stem, suffix, bits, values))

    def scalar_float(self, name, operands):
        bits = 16 if name.endswith("f16") else 32
        values = [self.read(each, bits=bits, kind="f") for each in operands]
        if name.startswith("cmp_"):
            self.scc = compare(name.split("_")[1], "f", bits, *values)
        elif name == "cvt_hi_f32_f16":
            self.write(operands[0], compute("cvt_f32_f16", [values[1] >> 16]))
        else:
            self.write(operands[0], compute(name, values[1:] + values[:1] * name.startswith("fmac")))

    def scalar_result(self, stem, suffix, bits, values):
        if stem == "cselect":
            return values[1 if self.scc else 2]
        if stem.startswith("bitset"):
            return values[0] & ~(1 << values[1] % bits) | int(stem[-1]) << values[1] % bits
        if stem.endswith("_saveexec"):
            before = self.mask(EXEC)
            self.set_scalar(EXEC, bits // 32, compute(f"{stem[:-9]}_{suffix}", [values[1], before]))
            self.scc = self.mask(EXEC) != 0
            return before
        result = compute(f"{stem[:3] if stem in ('addc', 'subb') else stem}_{suffix}", values[1:])
        result += {"addc": self.scc, "subb": -self.scc}.get(stem, 0)
        if suffix == "u64" and stem in ("add", "sub"):
            return result
        if stem[:3] in ("add", "sub") or stem.endswith("_add"):
            self.scc = int(result != saturated(result, suffix[0], 32))
        elif stem in ("min", "max"):
            self.scc = result % 2**32 != values[2]
        elif not re.match(r"mov|mul|brev|sext|pack|ff|fl|clz|ctz|cls|bfm", stem):
            self.scc = result % 2**bits != 0
        return result

    def sources(self, name, operands, options, lane):
        kind, bits = (re.search(r"([bfiu])(\d+)$", name) or (0, "u", 32))[1], int(
            (re.search(r"[bfiu](16|64)$", name) or (0, 32))[1]
        )
        values = []
        for at, text in enumerate(operands):
            extends = text.startswith("sext(")
            if f"src{at}_sel" in options and register(bare := re.sub(r"sext\(|[-|)]", "", text)):
                start, width = PARTS[options[f"src{at}_sel"]]
                value = self.read(bare, lane) >> start & (1 << width) - 1
                value = signed(value, width) % 2**32 if extends else value & ~(("|" in text) << bits - 1)
                values.append(value ^ (text[0] == "-") << bits - 1)
            else:
                counts = "ldexp" in name and at == 1 or "class" in name and at == 1
                is_high = self.option_bit(options, "op_sel", at, 0)
                text = re.sub(r"[sv]\d+", r"\g<0>.h", text) if is_high and ".h" not in text else text
                values.append(self.read(text, lane, *((32, "u") if counts else (bits, kind))))
        return values

    @staticmethod
    def option_bit(options, key, at, default):
        return int(options[key][1 + 2 * at]) if 1 + 2 * at < len(options.get(key, "")) else default

    def packed(self, name, operands, options, lane):
        result = 0
        bits = 32 if name.endswith("32") else 16
        for half, (select, negate) in enumerate((("op_sel", "neg_lo"), ("op_sel_hi", "neg_hi"))):
            values = [
                (self.read(text, lane, bits if "." in text else 32) >> bits * self.option_bit(options, select, at, half))
                % 2**bits
                ^ self.option_bit(options, negate, at, 0) << bits - 1
                for at, text in enumerate(operands)
            ]
            result |= compute(name, values, "clamp" in options) % 2**bits << bits * half
        return result

    def carrying(self, name, operands, lane):
        """The result and the carry of an instruction whose second operand receives a mask."""
        if name.startswith("div_scale"):
            return self.sources(name, operands[2:], {}, lane)[0], 0
        if name.startswith("mad"):
            a, b = (signed(self.read(each, lane)) if "i64" in name else self.read(each, lane) for each in operands[2:4])
            total = a * b + self.read(operands[4], lane, 64)
            return total, total >> 64 & 1
        return None

    def vector(self, name, operands, options):
        """The writes that the instruction makes."""
        lanes = self.active()
        if name.startswith(("readfirstlane", "readlane")):
            return [
                (
                    operands[0],
                    self.read(operands[1], self.read(operands[2]) % 64 if operands[2:] else (lanes or [0])[0]),
                )
            ]
        if name.startswith("s_"):
            return [(operands[0], self.lane_result(name[2:], operands, options, 0))]
        if "row_mask" in options:
            return self.moved_by_dpp(name, operands, options)
        if name.startswith("writelane"):
            return [(operands[0], self.read(operands[1]), self.read(operands[2]) % 64)]
        if found := re.fullmatch(r"cmp(x?)_(\w+)_([fiu])(\d+)", name):
            operands = ["exec_lo" if self.program.wave_size == 32 else "exec", *operands[-2:]] if found[1] else operands
            return [
                (
                    operands[0],
                    sum(
                        compare(found[2], found[3], int(found[4]), *self.sources(name, operands[1:], options, lane))
                        << lane
                        for lane in lanes
                    ),
                )
            ]
        if len(operands) > 3 and re.match(r"div_scale|mad_.64|(add|sub)\w*_co|(addc|subb)|(add|sub|subrev)_i32", name):
            results = {
                lane: self.carrying(name, operands, lane) or self.chained(name, operands, options, lane)
                for lane in lanes
            }
            return [
                *(self.placed(operands[0], value, lane, options) for lane, (value, _) in results.items()),
                (operands[1], sum(carry << lane for lane, (_, carry) in results.items())),
            ]
        if name.startswith("swap"):
            return [(operands[at], self.read(operands[1 - at], lane), lane) for lane in lanes for at in (0, 1)]
        if name.startswith("movrel") and not -16 < signed(self.s[M0]) < 16:
            raise Unknown("an index outside its vector")
        if name.startswith("movreld"):
            return [
                (f"v{register(operands[0])[1] + signed(self.s[M0])}", self.read(operands[1], lane), lane)
                for lane in lanes
            ]
        return [
            self.placed(operands[0], self.lane_result(name, operands, options, lane), lane, options) for lane in lanes
        ]

    def moved_by_dpp(self, name, operands, options):
        """The first source comes from another lane of the row. The lanes that run are in the first row."""
        writes = []
        for lane in self.active():
            source = dpp_source(options, lane)
            present = source in self.active()
            enabled = int(options["row_mask"], 0) & int(options["bank_mask"], 0) >> lane // 4 & 1
            if enabled and (present or "bound_ctrl" in options):
                first = operands[1].strip("-|")
                moved = operands[1].replace(first, str(self.read(first, source) if present else 0))
                if moved.startswith("-") or name.startswith(("cmp", "cndmask")) or "_co" in name:
                    raise Unknown("this instruction with DPP")
                result = self.lane_result(name, [operands[0], moved, *operands[2:]], options, lane)
                writes.append((operands[0], result, lane))
        return writes

    def mixed(self, operands, options, lane):
        """A multiply-add whose sources are singles, or either half of a register."""
        values = []
        for at, text in enumerate(operands):
            is_half = self.option_bit(options, "op_sel_hi", at, 0)
            bits = 16 if is_half else 32
            bare = re.sub(r"^-(?!\d)|neg\(|[|)]", "", text)
            shift = 16 * is_half * self.option_bit(options, "op_sel", at, 0)
            value = number(self.read(bare, lane, bits) >> shift, bits)
            value = abs(value) if "|" in text else value
            values.append(-value if re.match(r"-(?!\d)|neg", text) else value)
        return encoded(fused(*values), 32)

    def chained(self, name, operands, options, lane):
        a, b = self.sources(name, operands[2:4], options, lane)
        a, b = (b, a) if "rev" in name else (a, b)
        b += self.read(operands[4]) >> lane & 1 if operands[4:] else 0
        total = a + b if name.startswith("add") else a - b
        return saturated(total, "u", 32) if "clamp" in options else total, int(not 0 <= total < 2**32)

    def lane_result(self, name, operands, options, lane):
        if "mul" in options or "div" in options:
            raise Unknown("an output modifier")
        if name == "fma_mix_f32":
            return self.mixed(operands[1:], options, lane)
        if name == "pk_mov_b32":
            shifts = [32 * self.option_bit(options, "op_sel", at, 0) for at in (0, 1)]
            low, high = (self.read(text, lane) >> shift for text, shift in zip(operands[1:], shifts))
            return low % 2**32 | high << 32
        if name.startswith("bitop3"):
            return logic(int(options.get("bitop3", "0"), 0), *self.sources(name, operands[1:], options, lane))
        if name.startswith("dot"):
            values = [self.read(each, lane) for each in (*operands[1:], operands[0])[:3]]
            return dot(name, *values, [self.option_bit(options, "neg_lo", at, 0) for at in (0, 1)], "clamp" in options)
        if name.startswith("pk_"):
            return self.packed(name[3:], operands[1:], options, lane)
        if name.startswith("movrels"):
            return self.v[lane][register(operands[1])[1] + signed(self.s[M0])]
        if name.startswith("cndmask"):
            chosen = self.read(operands[3] if operands[3:] else "vcc_lo", bits=64) >> lane & 1
            return self.sources(name, operands[1:3], options, lane)[chosen]
        values = self.sources(name, operands[1:], options, lane)
        if name.startswith("mbcnt"):
            return (values[0] & (1 << lane) - 1 >> 32 * ("hi" in name)).bit_count() + values[1]
        if name.startswith(("mac_", "fmac_")):
            values.append(self.read(operands[0], lane))
        result = compute(name, values, "clamp" in options)
        is_narrow = re.fullmatch(r"cvt_.16_\w+|(?!cvt|pack|mad_.32)\w+_.16", name)
        return result & 0xFFFF if is_narrow else result

    def placed(self, destination, value, lane, options):
        start, width = PARTS[options.get("dst_sel", "DWORD")]
        if width < 32:
            kept = self.read(destination, lane) if options["dst_unused"] == "UNUSED_PRESERVE" else 0
            value = kept & ~((1 << width) - 1 << start) | value % (1 << width) << start
        return destination, value, lane

    def location(self, family, operands, options, lane):
        """`operands` are those that make the address."""
        values = [0 if each == "off" else self.read(each, lane) for each in operands]
        offset = int(options.get("offset", "0"), 0)
        if family == "buffer" and operands[1] == "s[0:3]" and "addr64" not in options:
            return ("private", lane), values[0] + values[2] // self.program.wave_size + offset
        if family == "buffer":
            values[1] %= 2**48
        return ("private", lane) if family == "scratch" else "local" if family == "ds" else "global", sum(
            values
        ) + offset

    def atomic(self, family, operation, bits, operands, options):
        """`operands` start with the one that receives the old value, or None."""
        count = 2 if operation.startswith("cmpst") else 1
        for lane in self.active():
            space, at = self.location(family, operands[1:2] + operands[2 + count :], options, lane)
            old = self.load(space, at, bits // 8)
            values = [self.read(each, lane) for each in operands[2 : 2 + count]]
            if operation.startswith("cmp"):
                new, expected = {"cmpst": values[::-1], "cmpstore": values}.get(operation) or divmod(
                    values[0], 1 << bits
                )[::-1]
                new = new if old == expected else old
            else:
                new = values[0] if operation in ("swap", "wrxchg") else compute(operation, [old, values[0]])
            self.store(space, at, bits // 8, new)
            if operands[0]:
                self.write(operands[0], old, lane)

    def access(self, name, operands, options):
        if found := re.fullmatch(
            r"(global|flat)_atomic_([su](?=m))?([a-z]+)(?:_(x2|[biu]\d+))?|(ds)_(?!read|write)([a-z]+)(_rtn)?_([biu]\d+)",
            name,
        ):
            suffix = found[8] or found[4] or ""
            bits = 64 if suffix in ("x2", "b64", "i64", "u64") else 32
            operation = found[3] or found[6]
            if not re.match("cmp|swap|wrxchg", operation):
                operation += f"_{'i' if found[2] == 's' or suffix[:1] == 'i' else 'u'}{bits}"
            returns = found[7] or "glc" in options or "sc0" in options or "RETURN" in options.get("th", "")
            self.atomic(found[1] or found[5], operation, bits, operands if returns else [None, *operands], options)
            return
        found = re.fullmatch(
            r"(s|ds|global|flat|buffer|scratch)_(load|store|read|write)(2|2st64)?_(d16_)?(hi_)?([a-z]+)x?(\d*)(_d16)?(_hi)?",
            name,
        )
        if not found:
            raise Unknown(name)
        family, loads = found[1], found[2] in ("load", "read")
        word = found[6].removesuffix("x")
        size = SIZES.get(word + found[7]) or (SIZES[word] * int(found[7]) if word in SIZES else int(found[7]) // 8)
        data = operands[:1] if loads or family == "buffer" else operands[1 : 3 if found[3] else 2]
        address = operands[1:] if loads or family == "buffer" else operands[:1] + operands[1 + len(data) :]
        scale = size * (64 if found[3] == "2st64" else 1)
        offsets = [scale * int(options.get(f"offset{at}", "0")) for at in (0, 1)] if found[3] else [0]
        shift = 16 if found[5] or found[9] else 0
        for lane in [0] if family == "s" else self.active():
            space, at = self.location(family, address, options, lane)
            if family == "s" and self.program.counts_words and not register(address[1]):
                at += 3 * int(address[1], 0)
            if not loads:
                for offset, source in zip(offsets, data):
                    self.store(space, at + offset, size, self.read(source, lane) >> shift)
                continue
            value = sum(
                self.load(space, at + offset, abs(size)) << 8 * size * place for place, offset in enumerate(offsets)
            )
            half = (".h" if shift else ".l") if found[4] or found[8] else ""
            self.write(data[0].partition(".")[0] + half, signed(value, -8 * size) if size < 0 else value, lane)
