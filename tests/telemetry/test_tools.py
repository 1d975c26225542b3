"""Scav as gdb and perf see it, and as scav-jvm uses it; and what sanitizers would not allow."""

import os
import re
import signal
import subprocess
import time
import unittest
from pathlib import Path
from xml.etree import ElementTree

from observed import ALL_OUTPUTS, SUBJECT, Observed

ROOT = Path(__file__).parents[2]
JAVA_SOURCE = """
public class Leak {
  static Object[] kept = new Object[100];
  static void leak(int i) {
    kept[i] = new long[100];
  }
  public static void main(String[] args) {
    for (int i = 0; i < kept.length; i++) leak(i);
    System.gc();
    if (args.length == 0) System.exit(0);
    for (;;) kept = new Object[] {kept, new long[1000]};
  }
}
"""


class Tools(Observed):
    def call(self, *command: str | Path, options: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            cwd=self.folder,
            env=os.environ | {"SCAV_OPTIONS": options},
            capture_output=True,
            text=True,
            check=False,
        )


class Probes(Tools):
    def test_the_manual_lists_exactly_those_in_the_program(self) -> None:
        notes = self.call("readelf", "--notes", SUBJECT).stdout
        manual = (ROOT / "docs/observing.md").read_text()
        listed = set(re.findall(r"^\| `scav:(\w+)`", manual, re.MULTILINE))
        self.assertIn("pause_begin", listed)
        self.assertEqual(set(re.findall(r"Provider: scav\s+Name: (\w+)", notes)), listed)

    def test_they_fire_in_order_with_their_arguments(self) -> None:
        if self.call("gdb", "-batch", "-nx", "-ex", "run", "true").returncode != 0:
            self.skipTest("this system does not let gdb run a program")
        shown = {
            "pause_begin": '%s\\n", $_probe_arg1',
            "collection_begin": '%d %d\\n", $_probe_arg0, $_probe_arg1',
            "task_begin": '%d %s\\n", $_probe_arg0, $_probe_arg1',
            "task_end": '%d %s\\n", $_probe_arg0, $_probe_arg1',
            "collection_end": '%d\\n", $_probe_arg2',
            "pause_end": '%d\\n", $_probe_arg1',
        }
        script = "".join(
            f'break -probe-stap scav:{name}\ncommands\nprintf "@{name} {values}\ncontinue\nend\n'
            for name, values in shown.items()
        )
        (self.folder / "script").write_text(script + "run young=why\n")
        printed = self.call("gdb", "-batch", "-nx", "-x", "script", SUBJECT).stdout
        self.assertRegex(
            ",".join(re.findall("^@(.*)", printed, re.MULTILINE)),
            r"^pause_begin why,collection_begin 0 0,(task_begin (0 [\w ]+),task_end \2,)+"
            r"collection_end 0,pause_end 1$",
        )
        self.assertIn("@task_begin 0 universe", printed)


class Signals(Observed):
    def test_exit_from_a_handler_that_interrupted_a_write(self) -> None:
        with subprocess.Popen(
            [SUBJECT, "trap", "young", "say=ready", "often=1000000000"],
            cwd=self.folder,
            env={"SCAV_OPTIONS": "trace=stderr,log=gc.log,workers=1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as subject:
            assert subject.stdout
            subject.stdout.readline()
            # From here on it sleeps only once the trace has filled its pipe.
            while ") S " not in Path(f"/proc/{subject.pid}/stat").read_text():
                time.sleep(0.01)
            subject.terminate()
            self.assertEqual(subject.wait(), signal.SIGTERM)
        self.assertGreater(len(self.log()), 1)


class ProfileScript(Tools):
    def profile_command(self, *command: str) -> subprocess.CompletedProcess[str]:
        return self.call(ROOT / "scripts/profile", "-o", "a 100%p, b", "--", *command)

    def titles(self, name: str) -> str:
        drawing = ElementTree.parse(self.folder / "a 100%p, b" / name)
        return "\n".join(title.text or "" for title in drawing.iterfind(".//{*}title"))

    def test_it_leaves_flame_graphs_and_a_trace(self) -> None:
        name = "a&b" + "€" * 100  # Too long for its box, so that it is cut.
        finished = self.profile_command(SUBJECT, f"type={name}", "garbage=5000000", "full=last")
        if "perf cannot sample here" in finished.stderr:
            self.skipTest(finished.stderr)
        self.assertEqual(finished.returncode, 0, finished.stderr)
        self.assertIn("make_garbage (", self.titles("cpu.svg"))
        self.assertIn(f"{name} (", self.titles("allocations.svg"))
        self.assertEqual(self.traced_reasons("a 100%p, b/trace.json")[-1], "last")
        self.assertIn("is not empty", self.profile_command(SUBJECT).stderr)

    def test_it_refuses_a_command_that_does_not_exist(self) -> None:
        self.assertIn("no such command: absent", self.profile_command("absent").stderr)


@unittest.skipUnless(os.environ["SCAV_JVM"], "there is no JDK")
class Java(Tools):
    def test_outputs_have_java_frames_and_follow_its_flags(self) -> None:
        (self.folder / "Leak.java").write_text(JAVA_SOURCE)
        self.call(os.environ["JAVAC"], "--release", "17", "Leak.java").check_returncode()
        jvm = [os.environ["SCAV_JVM"], "-cp", ".", "-Xmx8m"]

        self.call(*jvm, "Leak", options=f"{ALL_OUTPUTS},profile_interval=1").check_returncode()
        leaked = [count for stack, count in self.profile().items() if "Leak.leak:5" in stack]
        self.assertEqual(leaked, [100 * 816])
        self.assertIn(("Leak.main", "Leak.leak:5"), [stack[:2] for stack in self.profile()])
        self.assertEqual(self.traced_reasons(), ["System.gc()"])

        self.call(*jvm, "-Xlog:gc:file=a,b.log", "-XX:HeapDumpPath=dump", "Leak", "forever")
        self.assertEqual(self.logged_reasons("a,b.log")[0], "System.gc()")
        self.assertNotIn("dump", self.names())
        self.call(*jvm, "-XX:+HeapDumpOnOutOfMemoryError", "Leak", "forever")
        self.assertEqual(len(self.names("java_pid*.heapsnapshot")), 1)


if __name__ == "__main__":
    unittest.main()
