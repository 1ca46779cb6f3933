"""A Dask cluster can take the place of the local pool, with the `cluster` extra."""

import pickle
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from typing import Any
from uuid import uuid4

import yakcli
from yakcli.analysis.jobs import in_one_thread
from yakcli.bots.children import Patience
from yakcli.bots.launch import do_without_if_absent
from yakcli.core.errors import BadInput, MachineFault, YakError
from yakcli.core.text import printable, quoted
from yakcli.tournament.pools import CHUNKS_A_JOB, AnyChunk, Pool, Result

SECONDS_FOR_A_WORKER = 120
SECONDS_FOR_AN_ANSWER = 30
_BUILD_NAME = "yakcli.tournament.cluster:BUILD"

_preparing = threading.Lock()
_prepared: Counter[str] = Counter()  # For each run, how many preparations this worker has made.


def _source_digest() -> str:
    """Digest the Python and the C, but not an editor's hidden files."""
    root, digest = Path(yakcli.__file__).parent, sha256()
    for path in sorted([*root.rglob("[!.]*.py"), *root.rglob("[!.]*.[ch]")]):
        digest.update(path.relative_to(root).as_posix().encode())
        digest.update(sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:12]


# The source can change, and the results with it, while the version stays the same.
BUILD = f"{yakcli.__version__} (source {_source_digest()})"


class _SchedulerLost(Exception):
    """The scheduler has gone, or does not answer."""


class _ClusterPool(Pool):
    is_remote = True

    def __init__(self, client: Any, closing: ExitStack, warn: Callable[[str], None]) -> None:
        self._client, self._closing, self._warn = client, closing, warn
        self._run = uuid4().hex
        self._preparations: list[Callable[[], None]] = []
        self._workers: dict[str, int] = {}  # Each with its number of threads.
        self._check_scheduler()
        self._watch_workers()

    def on_each_machine(self, work: Callable[[], None]) -> None:
        """Have every worker do this now, and any late one before its first chunk."""
        self._preparations.append(work)
        # Another worker may step in, or the death of one would leave its task waiting for ever.
        submit = partial(self._submit, bool, allow_other_workers=True)
        for future in [submit(workers=[worker]) for worker in self._workers]:
            self._result(future)

    def when_closing(self, work: Callable[[], None]) -> None:
        def tell_workers() -> None:
            with suppress(Exception):  # The cluster may be what failed.
                self._client.run(work, on_error="ignore", callback_timeout=5)

        self._closing.callback(tell_workers)

    def map(
        self, work: Callable[[AnyChunk], Result], chunks: Iterable[AnyChunk]
    ) -> Iterator[Result]:
        pending: deque[Any] = deque()
        for chunk in chunks:
            pending.append(self._submit(partial(in_one_thread, work, chunk)))
            while len(pending) > CHUNKS_A_JOB * sum(self._workers.values()):
                yield self._result(pending.popleft())
        while pending:
            yield self._result(pending.popleft())

    def _submit(self, work: Callable[[], object], **where: object) -> Any:
        task = sealed(self._run, self._preparations, work)
        return self._client.submit(pickle.loads, task, pure=False, **where)

    def _result(self, future: Any) -> Any:
        while True:
            with suppress(TimeoutError):
                future.exception(timeout=1)
            status = future.status
            self._watch_workers()  # This comes first, since it can name a worker that is unfit.
            if status in ("error", "cancelled"):
                return future.result()
            if status == "finished":
                with suppress(TimeoutError):  # The worker that holds the result may have died.
                    return future.result(timeout=SECONDS_FOR_AN_ANSWER)

    def _check_scheduler(self) -> None:
        try:
            build = _ask(self._client.sync, self._build_of_scheduler)
        except ImportError as error:
            build = error
        _check_build("the scheduler", build)

    async def _build_of_scheduler(self) -> object:
        return await self._client.run_on_scheduler(resolve_name, _BUILD_NAME)

    def _watch_workers(self) -> None:
        """Check the workers that are new, and wait for one if there is none."""
        known = self._workers
        if not self._find_workers():
            self._warn(f"the cluster has no workers; waiting up to {SECONDS_FOR_A_WORKER} s")
            if not Patience(SECONDS_FOR_A_WORKER).wait(self._find_workers):
                raise MachineFault(f"no worker joined the cluster in {SECONDS_FOR_A_WORKER} s")
        if new := [worker for worker in self._workers if worker not in known]:
            builds = _ask(
                self._client.run, resolve_name, _BUILD_NAME, workers=new, on_error="return"
            )
            for worker, build in builds.items():
                if not isinstance(build, OSError):  # It has just died, which does no harm.
                    _check_build(f"the worker {printable(worker)}", build)

    def _find_workers(self, after_seconds: float = 0) -> bool:
        time.sleep(after_seconds)
        if self._client.status != "running":
            raise _SchedulerLost
        try:
            self._workers = _ask(self._client.nthreads)
        except OSError:
            raise _SchedulerLost from None
        return bool(self._workers)


def _ask(call: Callable[..., Any], *arguments: object, **options: object) -> Any:
    """Call the cluster with a time limit. It gets two tries, since Ctrl-Z may use up the first."""
    for _ in range(2):
        with suppress(TimeoutError):
            return call(*arguments, callback_timeout=SECONDS_FOR_AN_ANSWER, **options)
    raise MachineFault(f"the cluster gave no answer in {2 * SECONDS_FOR_AN_ANSWER} s")


def _check_build(machine: str, build: object) -> None:
    if build == BUILD:
        return
    if isinstance(build, str):
        theirs = f"yakcli {printable(build)}"
    elif "No module named 'yakcli'" in str(build):
        theirs = "no yakcli"
    else:
        theirs = "an older or damaged yakcli"
    raise other_build(machine, theirs, BUILD)


@contextmanager
def cluster_pool(address: str, bots_folder: str, warn: Callable[[str], None]) -> Iterator[Pool]:
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise BadInput(
            "--scheduler needs Dask", "In the clone, run: pip install '.[cluster]'"
        ) from None
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise BadInput(
            f"cannot reach a Dask scheduler at {quoted(address)}: {printable(str(error))}"
        ) from None
    with ExitStack() as closing:
        closing.callback(_close, client)
        try:
            pool = _ClusterPool(client, closing, warn)
            pool.on_each_machine(partial(do_without_if_absent, bots_folder))
            yield pool
        except YakError:
            raise
        except (CancelledError, _SchedulerLost):
            raise MachineFault(f"the scheduler at {quoted(address)} was lost") from None
        except Exception as error:  # Dask passes on whatever went wrong, on any machine.
            cause = printable(f"{type(error).__name__}: {error}"[:300])
            raise MachineFault(f"the cluster failed ({cause})") from None


def _close(client: Any) -> None:
    with suppress(OSError):  # A scheduler that does not answer has been reported already.
        client.close(timeout=5)


def other_build(machine: str, theirs: str, ours: str) -> BadInput:
    return BadInput(
        f"{machine} has {theirs}, but this yak is {ours}",
        "Install the same yakcli there, and restart it",
    )


def sealed(
    run: str, preparations: Sequence[Callable[[], None]], work: Callable[[], object]
) -> bytes:
    """Return bytes that do the work when they are unpickled, and unpickle to its result.

    Dask can wait for ever on a task that it cannot unpickle. With `pickle.loads` as the task, a
    worker that lacks yakcli fails in the ordinary way.
    """
    task = pickle.dumps((run, preparations, work))

    class Call:
        def __reduce__(self) -> tuple[Any, ...]:
            return _perform, (BUILD, task)

    return pickle.dumps(Call())


def _perform(build: str, task: bytes) -> object:
    if build != BUILD:
        raise other_build("a worker", f"yakcli {BUILD}", build)
    run, preparations, work = pickle.loads(task)
    with _preparing:
        for prepare in preparations[_prepared[run] :]:
            prepare()
            _prepared[run] += 1
    return work()
