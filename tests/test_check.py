#!/usr/bin/env python3
"""`eqsel check`: it accepts right code, and finds each kind of wrong code that a bad rule or instruction makes."""

import unittest

from runner.command import CommandTest

XOR = "define i32 @f(i32 %x) {\n  %y = xor i32 %x, 12345\n  ret i32 %y\n}\n"
DROP_XOR = "rule drop\n  from (xor x 12345:i32)\n  to x\n"
SUM = """define i32 @sum(ptr %p, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%next, %loop]
  %total = phi i32 [0, %entry], [%more, %loop]
  %at = getelementptr i32, ptr %p, i8 %i
  %item = load i32, ptr %at
  %mixed = xor i32 %item, 12345
  %more = add i32 %total, %mixed
  %next = add i8 %i, 1
  %done = icmp uge i8 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}
"""


class Check(CommandTest):
    def check(self, source, rules="", status=0):
        self.write("mine.rules", "version 1\n" + rules)
        self.write("in.ll", source)
        return self.eqsel("check", "in.ll", "-mtriple=aarch64-linux-gnu", "--rules=mine.rules", "--skip-proofs",
                          status=status).stdout

    def test_right_code_agrees(self):
        self.assertEqual(self.check(XOR + SUM), "2 agree, 0 not checked, 0 differ\n")

    def test_an_input_that_a_pattern_describes_is_read_from_its_register(self):
        source = "define i64 @f(i32 %x) {\n  %y = mul i32 %x, %x\n  %z = zext i32 %y to i64\n  ret i64 %z\n}\n"
        self.assertIn("1 agree", self.check(source))

    def test_a_defined_operator_reads_the_first_state_of_memory(self):
        source = ("define void @f(ptr %p, <8 x i8> %a, <8 x i8> %b) {\n"
                  "  call void @llvm.aarch64.neon.st2.v8i8.p0(<8 x i8> %a, <8 x i8> %b, ptr %p)\n  ret void\n}\n")
        self.assertIn("1 agree", self.check(source))

    def test_one_load_that_writes_back_does_not_serve_two_widths(self):
        source = ("define ptr @f(ptr %p, ptr %q, ptr %r) {\n  %at = getelementptr i8, ptr %p, i64 4\n"
                  "  %v = load i8, ptr %at\n  %short = zext i8 %v to i16\n  %long = zext i8 %v to i32\n"
                  "  store i16 %short, ptr %q\n  store i32 %long, ptr %r\n  ret ptr %at\n}\n")
        self.assertIn("1 agree", self.check(source))

    def test_a_wrong_result_is_shown_with_its_input(self):
        self.assertRegex(self.check(XOR, DROP_XOR, 1), r"'f' differs.*\n  with the arguments \(i32 0x\w+\).*\n  result")
        self.assertIn("'sum' differs", self.check(SUM, DROP_XOR, 1))

    def test_memory_and_calls_are_compared(self):
        start = "declare void @g(i32)\ndefine void @f(ptr %p, i32 %x) {\n  %y = xor i32 %x, 12345\n"
        self.assertIn("the byte at", self.check(start + "  store i32 %y, ptr %p\n  ret void\n}\n", DROP_XOR, 1))
        self.assertIn("argument register 1", self.check(start + "  call void @g(i32 %y)\n  ret void\n}\n", DROP_XOR, 1))

    def test_arguments_on_the_stack_are_compared(self):
        parameters = "".join(f"i64 %a{index}, " for index in range(8))
        for call in ("call", "tail call"):
            source = (f"define void @f({parameters}i32 %x, ptr %g) {{\n  %y = xor i32 %x, 12345\n"
                      f"  {call} void %g({'i64 0, ' * 8}i32 %y)\n  ret void\n}}\n")
            self.assertIn("1 agree", self.check(source))
            self.assertIn("the byte at", self.check(source, DROP_XOR, 1))

    def test_addresses_that_llvm_lowers_have_values(self):
        source = ("@t = external thread_local global i32\ndefine i32 @f() {\n  %x = load i32, ptr @t\n"
                  "  %y = xor i32 %x, 12345\n  ret i32 %y\n}\n")
        self.assertIn("1 agree", self.check(source))
        self.assertIn("1 differ", self.check(source, DROP_XOR, 1))

    def test_poison_frees_only_the_inputs_that_make_it(self):
        source = "define i1 @f(i32 %x) {{\n  %y = add {} i32 %x, 77777\n  %c = icmp slt i32 %y, %x\n  ret i1 %c\n}}\n"
        rule = "refine never\n  from (slt (add x 77777) x)\n  to 0\n"
        self.assertIn("1 agree", self.check(source.format("nsw"), rule))
        self.assertIn("1 differ", self.check(source.format("nuw"), rule, 1))

    def test_a_function_with_no_defined_run_is_not_counted(self):
        self.assertIn("0 agree, 1 not checked", self.check("define void @f() {\n  unreachable\n}\n"))


if __name__ == "__main__":
    unittest.main()
