"""Writes Generated.java: seeded random methods, and one too large for the short bytecodes.

The random methods assign within expressions, throw and allocate. That is what strains the
translator's deferred loads and the oop maps. Usage: generate.py OUTPUT [SEED]
"""

import itertools
import random
import sys
from pathlib import Path

METHODS = 60
LARGE_LOCALS = 150

HEADER = """
public class Generated {
  int i; long l; double d; Generated r;
  static int si; static long sl; static double sd; static Generated sr = new Generated();
  static int[] ai = new int[4]; static long[] al = new long[4]; static double[] ad = new double[4];
  static Generated[] ar = {sr, sr, sr, sr};

  static Generated make(int i, long l, Generated r, double d) {
    Generated made = new Generated();
    made.i = i + r.i; made.l = l; made.d = d; made.r = made;
    return made;
  }
  static int risky(int i) {
    if (i % 5 == 0) throw new IllegalStateException();
    return i;
  }
  static long sum(Generated r) { return r.i + r.l + Double.doubleToLongBits(r.d); }
  { r = this; }
"""


class Writer:
    """A type is i, l, d or r, and each has three locals, a field, a static and an array."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.names = 0

    def place(self, kind: str, depth: int) -> str:
        choice = self.random.randrange(7) if depth > 0 else 0
        if choice == 4:
            return f"s{kind}"
        if choice == 5:
            return f"({self.value('r', depth - 1)}).{kind}"
        if choice == 6:
            return f"a{kind}[{self.value('i', depth - 1)} & 3]"
        return f"{kind}{self.random.randrange(3)}"

    def condition(self, depth: int) -> str:
        kind = self.random.choice("ildr")
        operator = self.random.choice(["==", "!="] + (["<", ">=", ">", "<="] * (kind != "r")))
        return f"{self.value(kind, depth)} {operator} {self.value(kind, depth)}"

    def value(self, kind: str, depth: int) -> str:
        choice = self.random.randrange(8) if depth > 0 else 0
        if choice <= 1:
            return self.place(kind, depth)
        left, right = self.value(kind, depth - 1), self.value(kind, depth - 1)
        if choice == 2:
            return f"({self.place(kind, depth)} = {left})"
        if choice == 3:
            return f"({self.condition(depth - 1)} ? {left} : {right})"
        if kind == "r":
            i, l, d = (self.value(other, depth - 1) for other in "ild")  # noqa: E741
            return f"make({i}, {l}, {left}, {d})"
        if choice == 4:
            return self.random.choice(["({}++)", "(--{})", "({} += 300)"]).format(
                self.place(kind, depth)
            )
        if choice == 5:
            return f"risky((int) {self.value(self.random.choice('ild'), depth - 1)})"
        return f"({left} {self.random.choice('+-*')} {right})"

    def statement(self, depth: int) -> str:
        choice = self.random.randrange(9) if depth > 0 else 0
        if choice <= 2:
            kind = self.random.choice("ildr")
            return f"{self.place(kind, 1)} = {self.value(kind, 3)};\n"
        self.names += 1
        name = f"v{self.names}"
        first, second = self.statement(depth - 1), self.statement(depth - 1)
        return [
            f"if ({self.condition(1)}) {{ {first} }} else {{ {second} }}",
            f"for (int {name} = 0; {name} < 2; {name}++) {{ {first} {second} }}",
            f"try {{ {first} }} finally {{ {second} }}",
            f"synchronized ({self.value('r', 1)}) {{ {first} }} {second}",
            # One slot holds a reference and then a number.
            f"{{ Generated {name} = r0; {first} r1 = {name}; }} "
            f"{{ long {name} = l0; {second} l1 = {name}; }}",
            f"switch (i0 & 3) {{ case 0: {first} case 1: break; default: {second} }}",
        ][choice - 3]

    def method(self, name: str) -> str:
        body = "".join(
            f"try {{ {self.statement(2)} }} catch (IllegalStateException e) {{ i2++; }}\n"
            for _ in range(4)
        )
        return f"""static long {name}(int i0, long l0, Generated r0, double d0) {{
          int i1 = 3, i2 = -7; long l1 = 1L << 45, l2 = 5; double d1 = 0.5, d2 = -3;
          Generated r1 = make(1, 2, r0, 3), r2 = r0;
          {body}
          return i0 + i1 + i2 + l0 + l1 + l2 + Double.hashCode(d0 + d1 + d2)
              + sum(r0) + sum(r1) + sum(r2);
        }}\n"""


def large_method() -> str:
    """Needs wide, ldc_w and goto_w, and oop maps of several words."""
    each = range(LARGE_LOCALS)
    return (
        "static long large() {\n"
        + "".join(f'long l{n} = {n}; String s{n} = new String("text {n}");\n' for n in each)
        + "int count = 0; float f = 1.5f; double d = 2.5;\n"
        + "while (count < 2000) { count += 1000; f += d; d += f;\n"
        + "".join(f"l{n} += s{n}.length() * l{(n + 1) % LARGE_LOCALS};\n" for n in each) * 18
        + "Check.garbage(Check.size(50_000, 2)); }\n"
        + f"return (long) d{''.join(f' + l{n} + s{n}.hashCode()' for n in each)}; }}\n"
    )


def short_forms() -> str:
    """Loads and stores each type in each of the four locals that have bytecodes of their own."""
    methods, calls = "", ""
    for kind, slot in itertools.product(("int", "long", "float", "double"), range(4)):
        padding = "".join(f"int pad{n} = {n}; " for n in range(slot))
        methods += f"static {kind} {kind}{slot}() {{ {padding}{kind} x = si; return x * x + 1; }}\n"
        calls += f"Check.show((long) {kind}{slot}());\n"
    return f"{methods}static void shortForms() {{ {calls} }}\n"


def main() -> None:
    writer = Writer(int(sys.argv[2]) if len(sys.argv) > 2 else 1)
    methods = "".join(writer.method(f"m{n}") for n in range(METHODS))
    calls = "".join(f"Check.show(m{n}({n}, sl, sr, {n}.5));\n" for n in range(METHODS))
    Path(sys.argv[1]).write_text(
        f"{HEADER}{methods}{large_method()}{short_forms()}"
        f"public static void main(String[] args) {{\n{calls}"
        "Check.show(large()); shortForms(); } }\n"
    )


if __name__ == "__main__":
    main()
