"""What is scav-jvm's own: its options, its log, and what it says of bad input."""

import random
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from machines import CLASSES, JDK_PROGRAMS, SANITIZED, SCAV_JVM, Finished, run

SOURCE = """
public class Main {
  static class Gone {}
  static class Changed { static int count; static void method() {} }
  static native void unbound();
  static int sum(int a) { return a + 0x1234; }
  static Object sink;
  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "class" -> new Gone();
      case "field" -> Changed.count++;
      case "method" -> Changed.method();
      case "native" -> unbound();
      case "library" -> java.time.Instant.now();
      case "library method" -> "".chars();
      case "pattern" -> "".split("(a|b)");
      case "sum" -> System.out.println(sum(1));
      case "limit" -> System.out.println(Runtime.getRuntime().maxMemory());
      case "finalize" -> { for (int i = 0; i < 600_000; i++) new Finalizable(); }
      case "define" -> Definer.defineAll(new java.io.File(args[1]));
      default -> {
        System.out.println("young");
        for (int i = 0; i < 5000; i++) sink = new byte[1000];
        System.out.println("full");
        System.gc();
        System.out.println("done");
      }
    }
  }
}
class Finalizable {
  static int sum;
  protected void finalize() { for (int i = 0; i < 20; i++) sum += i; }
  byte[] ballast = new byte[64];
}
class Definer extends ClassLoader {
  static void defineAll(java.io.File folder) throws Exception {
    for (java.io.File file : folder.listFiles()) {
      byte[] bytes = java.nio.file.Files.readAllBytes(file.toPath());
      try {
        new Definer().defineClass(null, bytes, 0, bytes.length);
        System.out.println("defined");
      } catch (LinkageError e) {
        System.out.println(e.getClass().getSimpleName());
      }
    }
  }
}
"""
SUM_BYTECODE = bytes.fromhex("1a 11 1234 60 ac")  # iload_0, sipush, iadd, ireturn
PAUSE = r"\[\d+\.\d{3}s\]\[info\]\[gc\] GC\(\d+\) Pause %s \d+M->\d+M\(\d+M\) \d+\.\d{3}ms\n"

# javac emits all others.
NEVER_EMITTED = {"nop", "swap", "jsr", "jsr_w", "ret"}
BYTECODES_BESIDES_WIDE = 201


class Messages(unittest.TestCase):
    compiled: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.compiled = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.compiled)
        source = cls.compiled / "Main.java"
        source.write_text(SOURCE)
        run(JDK_PROGRAMS / "javac", "--release", "17", source).check_returncode()

    def setUp(self) -> None:
        self.classes = Path(shutil.copytree(self.compiled, self.compiled.with_suffix(".copy")))
        self.addCleanup(shutil.rmtree, self.classes)

    def jvm(self, *arguments: str | Path, options: str = "") -> Finished:
        return run(SCAV_JVM, "-cp", f"/absent:{self.classes}", *arguments, options=options)

    def assert_fails(self, finished: Finished, message: str) -> None:
        self.assertIn(message, finished.stderr)
        self.assertEqual(finished.returncode, 1)

    def patch(self, name: str, old: bytes, new: bytes) -> None:
        original = (self.compiled / name).read_bytes()
        self.assertIn(old, original)
        (self.classes / name).write_bytes(original.replace(old, new))

    def test_log_is_in_order_with_the_output(self) -> None:
        young, full = PAUSE % r"Young \(Allocation Failure\)", PAUSE % r"Full \(System.gc\(\)\)"
        flags = ["-Xlog:gc", "-Xms16m", "-Xmn2m", "-XX:+AlwaysPreTouch"]
        self.assertRegex(
            self.jvm(*flags, "Main", "").stdout, f"\nyoung\n({young})+full\n{full}done"
        )
        ignored = self.jvm(*flags, "-XX:+DisableExplicitGC", "Main", "")
        self.assertIn("full\ndone\n", ignored.stdout)

    def test_flags_and_environment_set_the_limit(self) -> None:
        self.assertEqual(self.jvm("-Xmx32M", "Main", "limit").stdout, f"{32 << 20}\n")
        overridden = self.jvm("-Xmx32m", "Main", "limit", options="limit=48m")
        self.assertEqual(overridden.stdout, f"{48 << 20}\n")

    @unittest.skipIf(SANITIZED, "it needs many objects")
    def test_finalizers_keep_up_with_allocation(self) -> None:
        finished = self.jvm("-Xmx24m", "-Xmn2m", "Main", "finalize")
        self.assertEqual((finished.returncode, finished.stderr), (0, ""))

    def test_bad_command_lines(self) -> None:
        for arguments, message in (
            ("", "no main class"),
            ("-cp", "-cp needs a class path"),
            ("-Xmxlots Main", "-Xmxlots"),
            ("-Xmx1g,workers=1 Main", "commas"),
            ("-XX:+UseG1GC Main", "unknown option -XX:+UseG1GC"),
            ("-cp app.jar Main", "unpack it"),
            ("Absent", "Could not find main class Absent"),
            ("Main.java", "without .java"),
            ("Definer", "Class Definer has no method"),
        ):
            with self.subTest(arguments):
                self.assert_fails(self.jvm(*arguments.split()), message)

    def test_missing_things_are_named(self) -> None:
        (self.classes / "Main$Gone.class").unlink()
        self.patch("Main$Changed.class", b"count", b"other")
        self.assert_fails(self.jvm("Main", "field"), "NoSuchFieldError: Main$Changed.count")
        self.patch("Main$Changed.class", b"method", b"absent")
        for action, message in (
            ("class", "NoClassDefFoundError: Main$Gone\n\tat Main.main(Main.java:10)"),
            ("method", "NoSuchMethodError: Main$Changed.method()V"),
            ("native", "UnsatisfiedLinkError: Main.unbound()V"),
            ("library", "NoClassDefFoundError: java/time/Instant"),
            ("library method", "NoSuchMethodError: java.lang.String.chars()"),
            ("pattern", "(a|b)"),
        ):
            with self.subTest(action):
                self.assert_fails(self.jvm("Main", action), message)

    def test_unknown_bootstrap_is_named(self) -> None:
        lambdas = (CLASSES / "Lambdas.class").read_bytes()
        (self.classes / "Lambdas.class").write_bytes(
            lambdas.replace(b"metafactory", b"otherthings")
        )
        self.assert_fails(self.jvm("Lambdas"), "LambdaMetafactory.otherthings, which Lambdas uses")

    def test_damaged_files_are_named(self) -> None:
        magic = bytes.fromhex("cafebabe")
        for old, new, message in (
            (magic, b"text", "Main is damaged: it does not start with 0xCAFEBABE"),
            (magic + b"\0\0\0\x3d", magic + b"\0\0\0\x45", "Main has class file version 69"),
            (b"(I)I", b"(I)?", "Main is damaged: a descriptor is malformed"),
        ):
            with self.subTest(message):
                self.patch("Main.class", old, new)
                self.assert_fails(self.jvm("Main", "sum"), message)

    def test_damaged_code_is_named(self) -> None:
        for bytecode, message in (
            ("1a 11 1234 fd ac", "at offset 4: the bytecode is unknown"),
            ("00 11 1234 60 ac", "at offset 4: the operand stack underflows"),
            ("1d 11 1234 60 ac", "at offset 0: a local lies outside the frame"),
            ("1a a7 1234 60 ac", "at offset 1: a branch leaves the method"),
            ("1a a8 0003 60 ac", "at offset 1: jsr and ret are not supported"),
            ("1a 11 1234 60 00", "at offset 5: the code runs past its end"),
        ):
            with self.subTest(message):
                self.patch("Main.class", SUM_BYTECODE, bytes.fromhex(bytecode))
                self.assert_fails(self.jvm("Main", "sum"), f"VerifyError: Main.sum(I)I {message}")

    def test_swap_and_nop_run(self) -> None:
        self.patch("Main.class", SUM_BYTECODE, bytes.fromhex("1a 08 5f 64 00 ac"))  # 5 - a
        self.assertEqual(self.jvm("Main", "sum").stdout, "4\n")

    def test_any_changed_byte_is_survived_by_the_parser(self) -> None:
        folder = self.classes / "changed"
        folder.mkdir()
        generator = random.Random(1)
        original = (CLASSES / "Lambdas.class").read_bytes()
        count = 300 if SANITIZED else 2000
        for index in range(count):
            changed = bytearray(original)
            changed[generator.randrange(len(changed))] = generator.randrange(256)
            (folder / str(index)).write_bytes(changed)
        finished = self.jvm("Main", "define", folder)
        self.assertEqual((finished.returncode, len(finished.stdout.splitlines())), (0, count))
        self.assertLessEqual({"defined", "ClassFormatError"}, set(finished.stdout.split()))

    def test_the_programs_use_every_bytecode(self) -> None:
        listing = run(JDK_PROGRAMS / "javap", "-c", "-p", *CLASSES.glob("*.class")).stdout
        used = set(re.findall(r"^ +\d+: ([a-z]\w+)", listing, re.MULTILINE)) - NEVER_EMITTED
        widened = {name for name in used if re.fullmatch(r"(.load|.store|iinc)_w", name)}
        self.assertLessEqual({"aload_w", "lstore_w", "iinc_w"}, widened)
        self.assertEqual(
            len(used - widened), BYTECODES_BESIDES_WIDE - len(NEVER_EMITTED), sorted(used)
        )


if __name__ == "__main__":
    unittest.main()
