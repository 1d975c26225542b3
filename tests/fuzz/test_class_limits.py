"""The limits of scav-jvm's class files, from both sides. SCAV_JVM names the VM."""

import os
import struct
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path

LOADED = "Class Main has no method public static void main"
MALFORMED = "a descriptor is malformed, or has over 255 dimensions or parameter slots"
MOST_BYTES = 16 << 20
STATIC, NATIVE = 0x8, 0x100

# Places in the constant pool. The texts that a test adds follow them.
NAME, THIS, SUPER_NAME, SUPER, CODE, FIRST_TEXT = range(1, 7)


def u2(*numbers: int) -> bytes:
    return struct.pack(f">{len(numbers)}H", *numbers)


def table(entries: Sequence[bytes]) -> bytes:
    return u2(len(entries)) + b"".join(entries)


def utf8(text: str) -> bytes:
    return b"\x01" + u2(len(text)) + text.encode()


def attribute(name: int, body: bytes) -> bytes:
    return u2(name) + struct.pack(">I", len(body)) + body


def member(flags: int, attributes: Sequence[bytes] = ()) -> bytes:
    """A field or method whose descriptor is the first text."""
    return u2(flags, NAME, FIRST_TEXT) + table(attributes)


def class_file(
    texts: Sequence[str] = (),
    fields: Sequence[bytes] = (),
    methods: Sequence[bytes] = (),
    attributes: Sequence[bytes] = (),
) -> bytes:
    pool = [utf8("Main"), b"\x07" + u2(NAME), utf8("java/lang/Object"), b"\x07" + u2(SUPER_NAME)]
    pool += map(utf8, ["Code", *texts])
    head = bytes.fromhex("cafebabe") + u2(0, 61, len(pool) + 1) + b"".join(pool)
    return head + u2(1, THIS, SUPER, 0) + table(fields) + table(methods) + table(attributes)


class Limits(unittest.TestCase):
    def assert_says(self, message: str, file: bytes) -> None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "Main.class").write_bytes(file)
            command = [os.environ["SCAV_JVM"], "-Xmx32m", "-cp", folder, "Main"]
            finished = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        self.assertIn(message, finished.stderr)
        self.assertEqual(finished.returncode, 1)

    def test_size(self) -> None:
        room = MOST_BYTES - len(class_file(attributes=[attribute(NAME, b"")]))
        self.assert_says(LOADED, class_file(attributes=[attribute(NAME, bytes(room))]))
        self.assert_says(
            f"has {MOST_BYTES + 1} bytes, and this VM reads up to 16 MiB",
            class_file(attributes=[attribute(NAME, bytes(room + 1))]),
        )

    def test_dimensions(self) -> None:
        self.assert_says(LOADED, class_file(["[" * 255 + "I"], fields=[member(0)]))
        self.assert_says(MALFORMED, class_file(["[" * 256 + "I"], fields=[member(0)]))

    def test_parameter_slots(self) -> None:
        for last, message in (("I", LOADED), ("J", MALFORMED)):
            file = class_file([f"({'J' * 127}{last})V"], methods=[member(STATIC | NATIVE)])
            self.assert_says(message, file)

    def test_the_most_fields_with_the_longest_descriptor(self) -> None:
        descriptor = "[" * 255 + "L" + "a" * (0xFFFF - 257) + ";"
        self.assert_says(LOADED, class_file([descriptor], fields=[member(0)] * 0xFFFF))

    def test_a_table_longer_than_the_file_is_refused_at_its_length(self) -> None:
        head = class_file()[:-4]
        self.assert_says(
            f"it ends too early (after {len(head) + 2} of", head + u2(0xFFFF) + bytes(1000)
        )

    def test_exception_handlers_lie_inside_their_method(self) -> None:
        outside = "an exception handler lies outside its method"
        nop_return = struct.pack(">I", 2) + b"\x00\xb1"
        for start, end, target, message in (
            (0, 2, 1, LOADED),
            (1, 1, 1, outside),
            (0, 3, 1, outside),
            (0, 2, 2, outside),
        ):
            code = u2(1, 0) + nop_return + table([u2(start, end, target, 0)]) + table([])
            file = class_file(["()V"], methods=[member(STATIC, [attribute(CODE, code)])])
            self.assert_says(message, file)


if __name__ == "__main__":
    unittest.main()
