"""The snapshot that scav-jvm leaves when it runs out of memory shows Java's names."""

import json
import tempfile
import unittest
from pathlib import Path

from machines import JDK_PROGRAMS, SCAV_JVM, run

SOURCE = """
class Base { long[][] rows = new long[2][500]; }
class Session extends Base { Session next; String user = "zo\\u00eb"; }
public class Leak {
  static Session sessions;
  public static void main(String[] args) {
    Thread.currentThread().setName("handler");
    StringBuilder local = new StringBuilder();
    for (;; local.setLength(0)) {
      Session added = new Session();
      added.next = sessions;
      sessions = added;
    }
  }
}
"""


def read_edges(file: Path) -> set[tuple[str, str, str]]:
    """The names of the holder, the edge and the target of each property."""
    snapshot = json.loads(file.read_text(encoding="utf-8"))
    nodes, edges, strings = snapshot["nodes"], iter(snapshot["edges"]), snapshot["strings"]
    kinds = snapshot["snapshot"]["meta"]["edge_types"][0]
    found = set()
    for name, edge_count in zip(nodes[1::5], nodes[4::5], strict=True):
        for _ in range(edge_count):
            kind, label, target = next(edges), next(edges), next(edges)
            if kinds[kind] == "property":
                found.add((strings[name], strings[label], strings[nodes[target + 1]]))
    return found


class Snapshot(unittest.TestCase):
    def test_names_classes_fields_statics_threads_and_strings(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            source, file = Path(folder, "Leak.java"), Path(folder, "leak.heapsnapshot")
            source.write_text(SOURCE, encoding="utf-8")
            compiled = run(JDK_PROGRAMS / "javac", "--release", "17", source)
            self.assertEqual(compiled.returncode, 0, compiled.stderr)
            leaked = run(SCAV_JVM, "-Xmx8m", "-cp", folder, "Leak", options=f"oom_snapshot={file}")
            self.assertIn("OutOfMemoryError", leaked.stderr)
            expected = {
                ("application class loader", "static Leak.sessions", "Session"),
                ("Session", "next", "Session"),
                ("Session", "rows", "long[][]"),
                ("Session", "user", "zoë"),
                ("thread handler", "frame", "java.lang.StringBuilder"),
            }
            self.assertEqual(expected - read_edges(file), set())


if __name__ == "__main__":
    unittest.main()
