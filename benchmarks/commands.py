"""Whole commands, each in a new process, against a bare `import sympy`."""

import compileall
import statistics
import subprocess
import sys
import time
from pathlib import Path

import boundcalc

COMMANDS = (
    "--help",
    "bound lipschitz d=2 q=3 L=1",
    "bound lipschitz d=1e12 q=2 L=2 T=1e60",
    "bound relu d=1e12 k=16 T=1e60",
    "bound deep-relu d=1e12 k=16 depth=100 T=1e60",
    "bound network d=1e12 k=1000 depth=100 q=2 T=1e60",
)
REPEATS = 11


def seconds(*words):
    started = time.perf_counter()
    subprocess.run([sys.executable, *words], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main():
    # As pip does when it installs; sympy's own files are compiled too.
    compileall.compile_dir(Path(boundcalc.__file__).parent, quiet=1)
    jobs = {"import sympy": ("-c", "import sympy"), **{line: ("-m", "boundcalc", *line.split()) for line in COMMANDS}}
    # Taking turns spreads any other load evenly.
    rounds = [{name: seconds(*words) for name, words in jobs.items()} for _ in range(REPEATS)]
    medians = {name: statistics.median(each[name] for each in rounds) for name in jobs}
    for name, median in medians.items():
        print(f"{median:5.2f} s  {median / medians['import sympy']:4.2f} x  {name}")


if __name__ == "__main__":
    main()
