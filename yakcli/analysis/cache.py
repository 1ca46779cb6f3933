"""Tables kept between runs. Whatever goes wrong with them costs only time."""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256

import msgspec

_VERSION = 1  # Raise it when a table's layout or meaning changes.


def folder() -> str:
    if chosen := os.environ.get("YAK_CACHE"):
        return chosen
    from platformdirs import user_cache_dir

    return user_cache_dir("yakcli")


def cached(kind: str, subject: object, build: Callable[[], bytes]) -> memoryview:
    """The table of this kind for `subject`, which is all that the table depends on."""
    key = sha256(msgspec.json.encode([_VERSION, kind, subject])).digest()
    path = os.path.join(folder(), f"{kind}-{key.hex()[:24]}.table")
    with suppress(OSError), open(path, "rb") as file:
        stored = memoryview(file.read())
        if stored[-4:] == _seal(key, stored[:-4]):
            return stored[:-4]
    table = memoryview(build())
    staged = f"{path}.{os.getpid()}"
    try:
        with suppress(OSError):
            os.makedirs(folder(), exist_ok=True)
            with open(staged, "wb") as file:
                file.writelines((table, _seal(key, table)))
            os.replace(staged, path)
    finally:
        with suppress(OSError):
            os.unlink(staged)
    return table


def _seal(key: bytes, table: memoryview) -> bytes:
    """A checksum that covers the key too, so that another ruleset's table does not pass."""
    return zlib.crc32(table, zlib.crc32(key)).to_bytes(4)
