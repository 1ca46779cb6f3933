"""A real Dask cluster on 127.0.0.1, started as the manual says."""

import json
import shlex
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.arena.bots import command, is_running, log_of, pids
from tests.helpers import shell, wait_for

LOCAL = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(tmp_path))
    with ExitStack() as running:

        def start(line):
            process = running.enter_context(
                subprocess.Popen(line.split(), stderr=subprocess.DEVNULL)
            )
            running.callback(process.kill)
            return process

        start(f"dask scheduler {LOCAL} --port 0 --scheduler-file dask.json")
        about = Path("dask.json")
        wait_for(lambda: about.exists() and about.read_text().endswith("}"))
        address = json.loads(about.read_text())["address"]
        workers = [start(f"dask worker {address} {LOCAL} --no-nanny --nthreads 2") for _ in "ab"]
        yield address, workers


def test_a_cluster_gives_the_local_results_even_if_a_worker_is_killed(cluster):
    address, workers = cluster
    bot = command("open(f'at-{os.getppid()}', 'w'); time.sleep(0.001)")
    run = f"yak tournament run {bot} optimal greedy --games 160 --seed 1 --json"
    remote = f"{run} --scheduler {address}"
    local = shell(f"{run} --out local").json
    assert shell(f"{remote} --out whole").json == local

    def start_until_busy(out):
        for mark in Path().glob("at-*"):
            mark.unlink()
        runner = subprocess.Popen(shlex.split(f"{remote} --out {out}"), stdout=subprocess.PIPE)
        busy = wait_for(lambda: [worker for worker in workers if Path(f"at-{worker.pid}").exists()])
        return runner, busy[0]

    runner, worker = start_until_busy("wounded")
    with runner:
        assert len(log_of("wounded")) < len(log_of("local"))
        worker.kill()
        assert json.loads(runner.stdout.read()) == local
    assert log_of("local") == log_of("whole") == log_of("wounded")

    runner, _ = start_until_busy("interrupted")
    with runner:
        runner.send_signal(signal.SIGTERM)
    assert runner.returncode == 143
    wait_for(lambda: not any(map(is_running, pids())), seconds=20)
    missing = shell(f"yak tournament run ./gone greedy --games 2 --out x --scheduler {address}")
    assert (missing.code, "cannot start" in missing.err) == (2, True)
