import argparse
import importlib
import os
import platform
from pathlib import Path

import pytest

from benchmarks.bench import Bench

NAMES = [
    "main_job",
    "real_files",
    "exchange",
    "formats",
    "audit",
    "qa",
    "identity",
    "cli",
    "commands",
    "receipts",
    "xliff",
    "review",
    "scale",
    "approvals",
    "web",
    "pages",
    "ai",
]

parser = argparse.ArgumentParser(prog="make bench", description="Times the product, on a stack of its own.")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(NAMES)} (default: all)")
parser.add_argument("--keys", type=int, nargs="+", default=[10_000], help="sizes of the generated files")
parser.add_argument(
    "--files",
    type=Path,
    nargs=2,
    metavar="JSON",
    help="a source and its translation, for main_job, cli, commands, web and pages",
)
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(NAMES):
    parser.error(f"no such benchmark: {', '.join(unknown)}")

print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for name in arguments.names or NAMES:
    print(f"\n{name}")
    with Bench(arguments.keys, arguments.files) as bench:
        try:
            importlib.import_module(f"benchmarks.{name}").run(bench)
        except pytest.skip.Exception as reason:
            print(f"  Skipped. {reason}")
