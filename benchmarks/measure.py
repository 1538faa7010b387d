"""Times whole commands side by side, and counts the memory of all their processes."""

import contextlib
import os
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import psutil


@dataclass
class Contender:
    """Commands that run one after another. `before` runs first each time, off the clock."""

    commands: Sequence[Sequence[object]]
    folder: Path
    before: Callable[[], object] = lambda: None
    environment: dict[str, str] = field(default_factory=dict)
    seconds: float = float("inf")
    megabytes: float = 0.0
    output: str = ""

    def run(self, watch: Callable[[subprocess.Popen[str]], None] = lambda process: None) -> float:
        self.before()
        start = time.perf_counter()
        for command in self.commands:
            with subprocess.Popen(
                [str(part) for part in command],
                cwd=self.folder,
                env=os.environ | self.environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            ) as process:
                watch(process)
                self.output = process.communicate()[0]
            if process.returncode:
                raise SystemExit(f"{command} failed:\n{self.output}")
        return time.perf_counter() - start

    def weigh(self, process: subprocess.Popen[str]) -> None:
        """Proportional set size, which counts the pages that forked workers share only once."""
        root = psutil.Process(process.pid)
        while process.poll() is None:
            total = 0
            with contextlib.suppress(psutil.Error):
                for each in [root, *root.children(recursive=True)]:
                    total += each.memory_full_info().pss
            self.megabytes = max(self.megabytes, total / 1e6)
            time.sleep(0.02)


def compare(contenders: Sequence[Contender], rounds: int, memory: bool = True) -> None:
    """Best times over rounds of alternating order. Watching memory gets a run of its own."""
    for contender in contenders if memory else ():
        contender.run(contender.weigh)
    for number in range(rounds):
        for contender in contenders[:: -1 if number % 2 else 1]:
            contender.seconds = min(contender.seconds, contender.run())
