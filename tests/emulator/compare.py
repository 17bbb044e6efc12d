"""Runs two compilations of a module through the emulator, and compares each function's results and memory."""

import random
import re
import zlib
from collections import Counter
from functools import cache

from .wave import STACK, Endless, Program, Wave
from .operations import Unknown, encoded, number, signed

LANES = 5
STEPS = 20000
KERNARG, DISPATCH = 0x10000, 0x1000
FLOAT_BITS = {"half": 16, "float": 32, "double": 64}
TYPE = r"(?:<(\d+) x )?(i\d+|half|float|double|ptr(?: addrspace\(\d\))?)"


def sample(source, lane_type, bits):
    if lane_type in FLOAT_BITS:
        return encoded(source.choice((0.0, -0.0, 1.0, source.uniform(-4, 4), source.uniform(-3e4, 3e4))), bits)
    if lane_type.startswith("ptr"):
        return source.randrange(1, 1 << 22 if bits == 64 else 64) << 16
    return source.choice(
        (
            0,
            -1,
            source.randrange(-9, 9),
            1 << source.randrange(bits),
            source.getrandbits(bits),
            source.getrandbits(bits),
        )
    ) % (1 << bits)


def pieces(declaration, has_halves):
    """The lanes of a parameter or result, as (type, bits, whether it shares a register with the one before)."""
    for count, lane in re.findall(TYPE, declaration):
        bits = FLOAT_BITS.get(lane) or (int(lane[1:]) if lane[0] == "i" else 32 if re.search("[35]", lane) else 64)
        if lane == "half" and not has_halves:
            raise Unknown("a half in a register of single precision")
        for at in range(int(count or 1)):
            yield lane, bits, bits == 16 and has_halves and at % 2 == 1


def pass_arguments(wave, parameters, seed):
    # Lanes that share a pointer would race, unless they are all alike.
    alike = any("ptr" in each and "inreg" in each for each in parameters)
    for lane in range(LANES):
        scalars = iter([*range(4 * wave.program.flat_scratch), *range(16, 30)])
        vectors = iter(range(31))
        for position, parameter in enumerate(parameters):
            file, free = (wave.s, scalars) if "inreg" in parameter else (wave.v[lane], vectors)
            source = random.Random(f"{seed} {position} {0 if alike or 'inreg' in parameter else lane}")
            for lane_type, bits, shares in pieces(parameter, not wave.program.counts_words):
                value = sample(source, lane_type, bits) + (lane << 12 if "ptr" in parameter and not alike else 0)
                if shares:
                    file[at] = file[at] & 0xFFFF | value << 16
                    continue
                value = signed(value, bits) if "signext" in parameter else value | source.getrandbits(32) << bits
                for word in range(0, bits, 32):
                    if (at := next(free, None)) is None:
                        raise Unknown("arguments on the stack")
                    file[at] = (value % (1 << bits) if "zeroext" in parameter else value) >> word & 0xFFFFFFFF


def results(wave, declaration, lane):
    found, at = [], 0
    for lane_type, bits, shares in pieces(declaration, not wave.program.counts_words):
        words = 0 if shares else (bits + 31) // 32
        value = wave.v[lane][at - 1] >> 16 if shares else wave.read(f"v[{at}:{at + words - 1}]", lane)
        found.append(
            "NaN" if lane_type in FLOAT_BITS and number(value, bits) != number(value, bits) else value % (1 << bits)
        )
        at += words
    return found


def start_kernel(wave, assembly, name, seed):
    """Sets the registers as the kernel's own descriptor asks."""
    descriptor = dict(
        re.findall(r"\.amdhsa_(\w+) (\d+)", assembly.split(f".amdhsa_kernel {name}\n")[1].split(".end_amdhsa")[0])
    )
    at = 0
    for key, count, value in (
        ("private_segment_buffer", 4, 0),
        ("dispatch_ptr", 2, DISPATCH),
        ("queue_ptr", 2, 0),
        ("kernarg_segment_ptr", 2, KERNARG),
    ):
        if descriptor.get("user_sgpr_" + key) == "1":
            wave.set_scalar(at, count, value)
            at += count
    at = int(descriptor["user_sgpr_count"])
    for axis, group in zip("xyz", (0, seed % 2, 3)):
        wave.s[at] = group
        at += descriptor["system_sgpr_workgroup_id_" + axis] == "1"
    wave.write("ttmp9", 0)
    wave.write("ttmp7", 3 << 16 | seed % 2)
    rows = 2 if descriptor["system_vgpr_workitem_id"] != "0" else 1
    for lane in range(LANES):
        wave.v[lane][:3] = lane // rows, lane % rows, 0
        wave.v[lane][0] |= lane % rows << 10 if wave.program.packs_items else 0
    wave.store("global", DISPATCH + 4, 6, 1 << 32 | rows << 16 | LANES)
    wave.store("global", KERNARG, 1024, 0)
    source = random.Random(seed)
    entry = next(each for each in re.split(r"\n  - (?=\.)", assembly) if f" {name}.kd\n" in each)
    for offset, size, kind in re.findall(
        r"\.offset: +(\d+)\n(?:.*\n)??\s+\.size: +(\d+)\n(?:.*\n)??\s+\.value_kind: +(\w+)", entry
    ):
        for word in range(0, int(size) if kind == "by_value" else 1, 4):
            value = {
                "by_value": source.randint(1, 9),
                "global_buffer": int(offset) + 1 << 36,
                "dynamic_shared_pointer": int(offset) + 8 << 12,
            }.get(kind, 0)
            wave.store("global", KERNARG + int(offset) + word, min(int(size), 4 if kind == "by_value" else 8), value)


@cache
def program_of(assembly, wide):
    return Program(assembly, wide)


def outcome(assembly, definition, seed, wide):
    result, name, parameters = definition
    is_kernel = "amdgpu_kernel" in result

    def fill(address):
        hashed = zlib.crc32(f"{seed} {address}".encode())
        return encoded(hashed / 2**31, 32) if is_kernel else hashed & 0xBFFFBFFF

    wave = Wave(program_of(assembly, wide), LANES, fill)
    if is_kernel:
        start_kernel(wave, assembly, name, seed)
    else:
        pass_arguments(wave, [each for each in parameters.split(",") if each.strip()], seed)
    wave.run(name, STEPS)
    written = {
        (space, at): byte
        for (space, at), byte in wave.memory.items()
        if byte != fill(at & ~3) >> at % 4 * 8 & 255 and (space[0] != "private" or (at < STACK and not is_kernel))
    }
    return [results(wave, result, lane) for lane in range(LANES)], written


def differences(source, ours, theirs, inputs, wide=False):
    """The names of the functions that differ, and how many agree or could not be run, by reason."""
    differing, tally = [], Counter()
    for definition in re.findall(r"^define ([^@]*)@([\w.]+)\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)", source, re.M):
        try:
            runs = ((definition, seed, wide) for seed in range(inputs))
            if all(outcome(ours, *run) == outcome(theirs, *run) for run in runs):
                tally["agree"] += 1
            else:
                differing.append(definition[1])
        except (Unknown, Endless) as reason:
            tally[f"not run: {str(reason) or 'it takes too long'}"] += 1
    return differing, tally
