"""Run every benchmark, or those named: ``python -m benchmarks sets pages``."""

import subprocess
import sys

NAMES = (
    "sets",
    "reading",
    "regions",
    "subgroups",
    "learners",
    "text",
    "conformal",
    "intervals",
    "checking",
    "blend",
    "blend_speed",
    "estimates",
    "rivals",
    "memory",
    "pages",
    "traffic",
    "interfaces",
    "load",
)

for name in sys.argv[1:] or NAMES:
    print(f"## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
