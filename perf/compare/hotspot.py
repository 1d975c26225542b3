"""Finding a JDK, compiling the Java twins, and HotSpot's set-ups."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from compare.process import ROOT, CompareError, Finished, run

COLLECTORS = {"parallel": "-XX:+UseParallelGC", "serial": "-XX:+UseSerialGC", "g1": "-XX:+UseG1GC"}
OLDEST_JDK = 17
FIRST_JDK_WITH_COMPACT_HEADERS = 25


@dataclass(frozen=True)
class Jdk:
    home: Path
    version: tuple[int, ...]

    def __str__(self) -> str:
        return f"JDK {'.'.join(map(str, self.version))} in {self.home}"


def jdk_at(home: Path) -> Jdk | None:
    release = home / "release"
    if not (release.is_file() and (home / "bin/javac").is_file()):
        return None
    found = re.search(r'^JAVA_VERSION="(\d+(?:\.\d+)*)', release.read_text(), re.MULTILINE)
    version = tuple(map(int, found[1].split("."))) if found else (0,)
    return Jdk(home, version) if version[0] >= OLDEST_JDK else None


def find_jdk() -> Jdk | None:
    """The one in JAVA_HOME, or else the newest that is installed."""
    if named := os.environ.get("JAVA_HOME"):
        if jdk := jdk_at(Path(named)):
            return jdk
        raise CompareError(f"JAVA_HOME is {named}, which is not a JDK {OLDEST_JDK} or later")
    homes = sorted(Path("/usr/lib/jvm").glob("*"))
    if javac := shutil.which("javac"):
        homes.append(Path(javac).resolve().parents[1])
    jdks = [jdk for home in homes if (jdk := jdk_at(home))]
    return max(jdks, key=lambda jdk: jdk.version) if jdks else None


@dataclass(frozen=True)
class Setup:
    name: str
    flags: tuple[str, ...]


UNTUNED = Setup("hotspot-default", ())


def fixed_heap_flags(limit: int, young_size: int, workers: int) -> list[str]:
    """Compressed references are HotSpot's default below 32 GiB."""
    return [
        f"-Xms{limit}",
        f"-Xmx{limit}",
        f"-Xmn{young_size}",
        f"-XX:ParallelGCThreads={workers}",
        "-XX:-UseDynamicNumberOfGCThreads",
        "-XX:+AlwaysPreTouch",
        "-XX:+UseTransparentHugePages",
        "-XX:-UsePerfData",
    ]


class HotSpot:
    def __init__(self, jdk: Jdk, classes: Path, collectors: Sequence[str]) -> None:
        self.jdk = jdk
        self.classes = classes
        self.idle_sizes: dict[Setup, int] = {}
        headers: dict[str, tuple[str, ...]] = {"": ()}
        if jdk.version[0] >= FIRST_JDK_WITH_COMPACT_HEADERS:
            headers["-compact"] = ("-XX:+UseCompactObjectHeaders",)
        self.setups = [
            Setup(f"hotspot-{collector}{suffix}", (COLLECTORS[collector], *flags))
            for collector in collectors
            for suffix, flags in headers.items()
        ]

    def compile_twins(self) -> None:
        sources = sorted((ROOT / "perf/java").glob("*.java"))
        stamp = self.classes / "Pauses.class"
        if not stamp.exists() or any(s.stat().st_mtime > stamp.stat().st_mtime for s in sources):
            run(self.jdk.home / "bin/javac", "--release", OLDEST_JDK, "-d", self.classes, *sources)

    def run(self, setup: Setup, *arguments: str | int) -> Finished:
        return run(self.jdk.home / "bin/java", "-cp", self.classes, *setup.flags, *arguments)

    def idle_rss(self, setup: Setup) -> int:
        if setup not in self.idle_sizes:
            self.idle_sizes[setup] = self.run(setup, "Pauses", "untuned", 0).peak_rss
        return self.idle_sizes[setup]
