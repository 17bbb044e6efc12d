"""What the tests of commands share."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from .tools import EQSEL

# A true rule that leads to a false instruction, so that no built-in rule has the same effect: no "eor" is left.
DROP_FLIP = """version 1
define (my-flip:i32 x:i32)
  means (xor x 12345)
rule drop-flip
  from (xor x 12345:i32)
  to (my-flip x)
inst false-flip
  in n:gpr
  out d:gpr (my-flip n)
  emit "{d} = RBITWr {n}"
  cost alu
"""


class CommandTest(unittest.TestCase):
    """Each test runs in an empty folder of its own."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = dict(os.environ, XDG_CACHE_HOME=self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, contents: str | bytes) -> str:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return name

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(errors="surrogateescape")

    def run_command(self, *words: object, stdin: str = "", status: int = 0) -> "subprocess.CompletedProcess[str]":
        done = subprocess.run(list(map(str, words)), input=stdin, capture_output=True, text=True, check=False,
                              errors="surrogateescape", cwd=self.folder, env=self.environment, timeout=600)
        self.assertEqual(done.returncode, status, done.stdout[-2000:] + done.stderr[-2000:])
        return done

    def eqsel(self, *words: object, stdin: str = "", status: int = 0) -> "subprocess.CompletedProcess[str]":
        return self.run_command(EQSEL, *words, stdin=stdin, status=status)
