"""Tests of the benchmark programs. CTest runs them, naming the build in SCAV_BUILD."""
