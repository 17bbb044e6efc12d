"""The directives that look at the chosen instructions."""

import re

from .testfile import Directive
from .tools import Failure

# Waits and padding are added after selection.
INSTRUCTION = re.compile(r"\t(?!s_waitcnt|s_nop|s_delay_alu|s_clause|s_code_end)[a-z]")
COMMENT = re.compile(r"\s(//|@|;) .*")


def instructions_by_function(assembly: str) -> dict[str, list[str]]:
    bodies = re.findall(r"^([A-Za-z_$][\w.$]*):.*\n((?s:.*?))^\.Lfunc_end", assembly, re.M)
    return {
        name: [" ".join(COMMENT.sub("", line).split()) for line in body.splitlines() if INSTRUCTION.match(line)]
        for name, body in bodies
    }


def nodes_by_function(printout: str) -> dict[str, list[str]]:
    """The nodes and the ends of blocks that --print-after shows, each from its operator on."""
    bodies = re.findall(r"^function (.*)\(.*\n((?:[b ].*\n)*)", printout, re.M)
    return {name: re.findall(r"^  (?:%\d+ = )?(.*)", body, re.M) for name, body in bodies}


def count_matching(pattern: str, instructions: list[str]) -> int:
    try:
        whole_words = re.compile(rf"(?:{pattern})(?:(?!\w)|(?<!\w))")
    except re.error as error:
        raise Failure(f"bad pattern '{pattern}': {error}") from error
    return sum(bool(whole_words.match(line)) or line == pattern for line in instructions)


def complaint(directive: Directive, instructions: list[str]) -> str | None:
    """What is wrong with a function's instructions, if anything."""
    if directive.kind == "expect" and not count_matching(directive.text, instructions):
        return f"no instruction matches '{directive.text}'"
    if directive.kind == "reject" and count_matching(directive.text, instructions):
        return f"an instruction matches '{directive.text}'"
    if directive.kind == "count":
        wanted = re.fullmatch(r"(<=)?\s*(\d+)\s*(.*)", directive.text)
        if not wanted:
            return "write 'count: [<=] N [PATTERN]'"
        found = count_matching(wanted[3], instructions) if wanted[3] else len(instructions)
        if found > int(wanted[2]) or (found < int(wanted[2]) and not wanted[1]):
            return f"counted {found}, not {directive.text}"
    return None
