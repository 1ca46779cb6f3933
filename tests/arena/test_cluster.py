"""A real Dask cluster on 127.0.0.1, started as the manual says."""

import json
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.arena.bots import command, finished, is_running, log_of, pids, started
from tests.helpers import shell, wait_for

LOCAL = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(tmp_path))
    with ExitStack() as running:

        def start(line):
            return running.enter_context(started(line, stdout=None, stderr=subprocess.DEVNULL))

        scheduler = start(f"dask scheduler {LOCAL} --port 0 --scheduler-file dask.json")
        about = Path("dask.json")
        wait_for(lambda: about.exists() and about.read_text().endswith("}"))
        address = json.loads(about.read_text())["address"]
        workers = [start(f"dask worker {address} {LOCAL} --no-nanny --nthreads 2") for _ in "ab"]
        yield address, workers, scheduler


def test_a_cluster_gives_the_local_results_even_if_a_worker_is_killed(cluster):
    address, workers, _ = cluster
    bot = command("open(f'at-{os.getppid()}', 'w'); time.sleep(0.001)")
    run = f"yak tournament run {bot} optimal greedy --games 160 --seed 1 --json"
    remote = f"{run} --scheduler {address}"
    local = shell(f"{run} --out local").json
    assert shell(f"{remote} --out whole").json == local

    for mark in Path().glob("at-*"):
        mark.unlink()
    with started(f"{remote} --out wounded") as runner:
        worker, *_ = wait_for(lambda: [each for each in workers if Path(f"at-{each.pid}").exists()])
        assert len(log_of("wounded")) < len(log_of("local"))
        worker.kill()
        assert finished(runner).json == local
    assert log_of("local") == log_of("whole") == log_of("wounded")


def test_a_run_on_a_cluster_ends_cleanly_whatever_goes_wrong(cluster):
    address, workers, scheduler = cluster

    def run(bot, out):
        Path("asked").unlink(missing_ok=True)
        line = f"yak tournament run {bot} random --games 2 --timeout 99 --out {out}"
        line += f" --scheduler {address}"
        return started(line)

    with run("./gone", "missing") as runner:
        assert ("cannot start" in finished(runner).err, runner.returncode) == (True, 2)

    Path("slow.py").write_text(
        "import time\nopen('asked', 'w'); time.sleep(2)\nchoose = lambda p: p['moves'][0]['move']"
    )
    with run("slow.py", "early") as runner:
        wait_for(Path("asked").exists)
        workers[0].kill()
        assert runner.wait(60) == 0

    hanging = command("open('asked', 'w'); time.sleep(99)")
    with run(hanging, "interrupted") as runner:
        wait_for(Path("asked").exists)
        runner.send_signal(signal.SIGTERM)
        assert runner.wait(60) == 143
    wait_for(lambda: not any(map(is_running, pids())), seconds=20)

    with run(hanging, "orphaned") as runner:
        wait_for(Path("asked").exists)
        scheduler.kill()
        said = finished(runner).err.splitlines()
    assert (len(said), "resume orphaned" in said[0], "was lost" in said[1]) == (2, True, True)
