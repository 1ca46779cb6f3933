"""The HTTP interface of a table. Guests follow it by long polling on its version."""

import asyncio
import socket
from collections import Counter
from collections.abc import Awaitable, Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import uvicorn
from msgspec import Struct
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from yakcli.core.errors import BadFile, YakError
from yakcli.engine.store import Warn
from yakcli.play.game_in_play import ChangedElsewhere
from yakcli.web import pages
from yakcli.web.gate import BACKLOG, Gate, limited_connections, refusal
from yakcli.web.seating import is_secret
from yakcli.web.table import Conflict, Forbidden, Snapshot, Table

MAX_BODY_BYTES = 4096
MAX_WAITING_WATCHERS = 128
# Of each kind, for each token. Seats have allowances of their own, so watchers cannot stop a game.
MAX_WAITING = 6
POLL_SECONDS = 25.0
_BODY_SECONDS = 5.0
_REFRESH_SECONDS = 0.25
_STATIC = {"page.js": "text/javascript", "page.css": "text/css", "icon.svg": "image/svg+xml"}

T = TypeVar("T")


class SeatBody(Struct, forbid_unknown_fields=True):
    name: str


class MoveBody(Struct, forbid_unknown_fields=True):
    move: str
    version: int
    may_cross: bool = True  # The page asks before a cross, so mistyped dice must not make one.


class HostBody(Struct, forbid_unknown_fields=True):
    action: str
    name: str = ""  # Of a player, or for `start` of a game.
    length: int | None = None
    pad: bool = False
    hints: bool = False


class TableServer:
    """The requests of one table. All that is not the table's own work runs on the event loop."""

    def __init__(self, table: Table, listener: socket.socket, bases: list[str], warn: Warn) -> None:
        """`bases` are the addresses at which guests may reach the socket, the best first."""
        self._table, self._listener, self._warn = table, listener, warn
        self._snapshot = table.snapshot
        self.url, *self.other_urls = (f"{base}/{table.snapshot.seating.link}" for base in bases)
        # A browser never sends what follows the #, so no proxy logs the host's token.
        self.host_url = f"{self.url}#host={table.snapshot.seating.host_token}"
        self._changed, self._stopping = asyncio.Event(), asyncio.Event()
        self._answers: dict[Hashable, Any] = {}  # Those of this version, which guests share.
        self._waiting: Counter[Hashable] = Counter()
        self._last_failure = ""
        # The coach has its own thread, so that no move waits for a hint.
        self._mover, self._coach = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        routes = [
            Route("/", self._page),
            Route("/seats", self._join, methods=["POST"]),
            Route("/state", self._state),
            Route("/moves", self._move, methods=["POST"]),
            Route("/host", self._host, methods=["POST"]),
            Route("/view", self._view),
            Route("/part/rules", self._rules),
            Route("/part/host-code", self._host_code),
            Route("/part/entry", self._entry),
            Route("/part/hint", self._hint),
            Route("/part/coach", partial(self._ask_coach, pages.coach)),
            Route("/qr.svg", self._qr_code),
            *(Route(f"/{name}", partial(_static, name)) for name in _STATIC),
        ]
        handlers: dict[Any, Any] = dict.fromkeys((HTTPException, YakError), self._refuse)
        app = Gate(
            Starlette(routes=routes, exception_handlers=handlers), self._snapshot.seating.link
        )
        config = uvicorn.Config(
            app,
            http=limited_connections(),
            backlog=BACKLOG,
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",  # A guest's malformed request is no news for the host.
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=int(_BODY_SECONDS) + 1,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until a signal or `stop` ends it."""

        async def serve() -> None:
            await asyncio.gather(self._server.serve([self._listener]), self._follow_the_file())

        asyncio.run(serve())

    def stop(self) -> None:
        self._server.should_exit = True

    def check_running(self, label: str, done: int, total: int) -> None:
        """Interrupt a long solve once the server is stopping. This is its progress callback."""
        if self._server.should_exit:
            raise HTTPException(503, "the server is stopping")

    async def _follow_the_file(self) -> None:
        while not self._server.should_exit:
            await asyncio.sleep(_REFRESH_SECONDS)
            try:
                await self._change(self._table.refresh)
                self._last_failure = ""
            except YakError as error:
                self._tell_host(error)
        self._stopping.set()

    # The documented interface

    async def _page(self, request: Request) -> Response:
        return HTMLResponse(pages.shell(self._snapshot))

    async def _join(self, request: Request) -> Response:
        body = await _body(request, SeatBody)
        with self._allowance("change", None):
            name, token = await self._change(partial(self._table.join, body.name))
        return _json({"name": name, "token": token}, 201)

    async def _state(self, request: Request) -> Response:
        await self._wait_for_news(request)
        return _json(self._snapshot.states[self._seat(request)])

    async def _move(self, request: Request) -> Response:
        token = _token(request)
        if token is None or self._seat(request) is None:
            raise Forbidden("only a seat's token can move")
        body = await _body(request, MoveBody)
        with self._allowance("change", token):
            move = partial(self._table.move, token, body.move, body.version, body.may_cross)
            await self._change(move)
        return _json(self._snapshot.states[self._snapshot.seat_of(token)])

    async def _host(self, request: Request) -> Response:
        self._require_host(request)
        with self._allowance("change", _token(request)):
            body, table = await _body(request, HostBody), self._table
            actions: dict[str, Callable[[], None]] = {
                "start": partial(table.start, body.name, body.length, body.pad, body.hints),
                "rematch": table.rematch,
                "lobby": table.open_lobby,
                "add": partial(table.add, body.name),
                "drop": partial(table.drop, body.name),
                "free": partial(table.free, body.name),
                "hints": partial(table.allow_hints, body.hints),
            }
            if body.action not in actions:
                raise HTTPException(400, f"the action is one of: {', '.join(actions)}")
            await self._change(actions[body.action])
        return _json(self._snapshot.states[None])

    # What only the page asks for

    async def _view(self, request: Request) -> Response:
        """Answer with the HTML of each moment since a version, for the page to play out."""
        after = await self._wait_for_news(request)
        snapshot, seat = self._snapshot, self._seat(request)
        key = "view", seat, snapshot.log_lengths.get(after or 0)
        if key not in self._answers:
            frames = pages.frames(snapshot, seat, since=key[2])
            self._answers[key] = msgspec.json.encode(
                {"version": snapshot.version, "frames": frames}
            )
        return Response(self._answers[key], media_type="application/json")

    async def _rules(self, request: Request) -> Response:
        self._seat(request)
        return HTMLResponse(pages.rules(self._snapshot))

    async def _host_code(self, request: Request) -> Response:
        self._require_host(request)
        return HTMLResponse(pages.host_code(self.host_url))

    async def _entry(self, request: Request) -> Response:
        if self._seat(request) is None:
            raise HTTPException(404)
        player, line = (request.query_params.get(key, "") for key in ("player", "line"))
        with self._allowance("part", _token(request)):
            return HTMLResponse(await asyncio.to_thread(pages.entry, self._snapshot, player, line))

    async def _hint(self, request: Request) -> Response:
        pages.require_hint(self._snapshot, self._seat(request))
        return await self._ask_coach(pages.hint, request)

    async def _ask_coach(self, draw: Callable[[Snapshot], str], request: Request) -> Response:
        """Answer with a part of the page that the coach works out once for each version."""
        with self._allowance("part", None if self._seat(request) is None else _token(request)):
            if draw not in self._answers:
                self._answers[draw] = self._coach.submit(
                    self._unless_outdated, draw, self._snapshot
                )
            answer = self._answers[draw]
            await self._wait(request, asyncio.shield(asyncio.wrap_future(answer)))
        if not answer.done():
            raise HTTPException(408, "the coach is still at work")
        return HTMLResponse(answer.result())

    def _unless_outdated(self, draw: Callable[[Snapshot], str], snapshot: Snapshot) -> str:
        """Skip the coach's work on a version that has passed, so that no backlog builds up."""
        return draw(snapshot) if snapshot is self._snapshot else ""

    async def _qr_code(self, request: Request) -> Response:
        return Response(pages.qr_code(self.url), media_type="image/svg+xml")

    # Shared steps

    def _is_host(self, request: Request) -> bool:
        return is_secret(_token(request) or "", self._snapshot.seating.host_token)

    def _require_host(self, request: Request) -> None:
        if not self._is_host(request):
            raise Forbidden("only the host can do that")

    def _seat(self, request: Request) -> int | None:
        """Return the seat that is asking, or None for a watcher."""
        token = _token(request)
        seat = self._snapshot.seat_of(token)
        if seat is None and token is not None and not self._is_host(request):
            raise Forbidden("this token has no seat")
        return seat

    @contextmanager
    def _allowance(self, kind: str, token: str | None) -> Iterator[None]:
        """Count a request while it waits, or refuse it if too many do. The token is a valid one."""
        key = kind, token
        is_watching = token is None and kind != "change"
        if self._waiting[key] >= (MAX_WAITING_WATCHERS if is_watching else MAX_WAITING):
            raise HTTPException(429, "too many requests are waiting", {"Retry-After": "2"})
        self._waiting[key] += 1
        try:
            yield
        finally:
            self._waiting -= Counter([key])  # This also drops a key whose count is 0.

    async def _wait_for_news(self, request: Request) -> int | None:
        """Wait while the version is the request's `after`, and return that."""
        self._seat(request)
        if (typed := request.query_params.get("after")) is None:
            return None
        if not (typed.isascii() and typed.isdigit() and len(typed) < 20):
            raise HTTPException(400, "after takes a version, which is a whole number")
        if int(typed) == self._snapshot.version:
            with self._allowance("poll", _token(request)):
                await self._wait(request, self._changed.wait())
        return int(typed)

    async def _wait(self, request: Request, news: Awaitable[object]) -> None:
        """Wait for something, but not for long, nor once the guest or the server has gone."""
        endings = news, _until_disconnected(request), self._stopping.wait()
        tasks = [asyncio.ensure_future(ending) for ending in endings]
        done, pending = await asyncio.wait(
            tasks, timeout=POLL_SECONDS, return_when=asyncio.FIRST_COMPLETED
        )
        for task in pending:
            task.cancel()
        for task in done:
            task.result()  # This raises its error, if it had one.

    async def _change(self, work: Callable[[], T]) -> T:
        """Run work on the table's thread, and wake those who wait for what it changed."""
        try:
            return await asyncio.wrap_future(self._mover.submit(work))
        finally:
            if self._table.snapshot is not self._snapshot:
                self._snapshot, self._answers = self._table.snapshot, {}
                self._changed.set()
                self._changed = asyncio.Event()

    async def _refuse(self, request: Request, error: HTTPException | YakError) -> Response:
        if isinstance(error, HTTPException):
            return refusal(error.status_code, error.detail, error.headers)
        if error.exit_code >= BadFile.exit_code:  # Its message has paths, so it is for the host.
            self._tell_host(error)
            return refusal(503, "the game cannot be saved; the host's terminal says why")
        statuses = {Forbidden: 403, Conflict: 409, ChangedElsewhere: 409}
        return refusal(statuses.get(type(error), 422), error.brief)

    def _tell_host(self, error: YakError) -> None:
        if error.message != self._last_failure:
            self._last_failure = error.message
            self._warn(error.message)


def _token(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


async def _body(request: Request, kind: type[T]) -> T:
    data = b""
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for chunk in request.stream():
                if len(data := data + chunk) > MAX_BODY_BYTES:
                    raise HTTPException(413, f"a request has at most {MAX_BODY_BYTES} bytes")
        return msgspec.json.decode(data, type=kind)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "the request did not arrive whole") from None
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise HTTPException(400, f"the request's JSON is wrong: {error}") from None


async def _until_disconnected(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


async def _static(name: str, request: Request) -> Response:
    path = Path(__file__).with_name("static") / name
    return Response(path.read_bytes(), media_type=_STATIC[name])
