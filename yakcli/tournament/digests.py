"""Digests of a bot's files, which are stored so that one name never stands for two bots.

They cover the files that its command names and, if it has a folder of its own, the source files
there. Those are told by their extensions, since a bot may write files of any other kind as it runs.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from hashlib import file_digest
from itertools import islice

from msgspec.structs import replace

from yakcli.bots.entrants import Entrant
from yakcli.core.text import listed, printable, shell_quoted

MAX_SOURCES = 1000  # For each bot. This keeps tournament.json within its size limit.
_MAX_NAMED = 3  # How many of a bot's changed files a message names.
_EXTENSIONS = (
    ".asm .awk .bash .c .cc .cjs .clj .cpp .cs .cxx .d .dart .erl .ex .exs .f90 .fs .go .h .hh "
    ".hpp .hs .java .jl .jq .js .jsx .kt .kts .lisp .lua .m .mjs .ml .mts .nim .pas .php .pl .pm "
    ".py .pyx .r .rb .rkt .rs .s .scala .scm .sh .swift .tcl .ts .tsx .zig .zsh"
)
_SOURCE_EXTENSIONS = tuple(_EXTENSIONS.split())
_TOOL_FOLDERS = "__pycache__", "node_modules", "site-packages"
_TOOL_MARKS = "pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"  # What else shows a folder to be a tool's.


def with_digests(bot: Entrant, directory: str) -> Entrant:
    """Return a bot with the present digests of its files."""
    files = bot.files_in(directory)
    if len(files) > 1:
        files.pop(bot.command[0], None)  # That is an interpreter, which may well be upgraded.
    sources = None if bot.sources is None else _digests(_sources_of(bot, directory))
    return replace(bot, digests=_digests(files), sources=sources)


def differs(stored: Entrant, now: Entrant, league: Sequence[Entrant], directory: str) -> bool:
    """Tell whether a bot's entry or files differ from those that were stored.

    Version 1.0 stored no digests, and 1.1 none of sources. What is not stored counts as unchanged.
    """
    now = replace(now, sources=stored.sources)
    if stored not in (now, replace(now, digests={})):
        return True
    return bool(changed_sources(stored, league, directory))


def changed_files(bot: Entrant, directory: str) -> list[str]:
    """Return the changed files of a bot's command. A missing one is reported when it starts."""
    now = _digests(
        {word: path for word, path in bot.files_in(directory).items() if word in bot.digests}
    )
    return [word for word, digest in now.items() if digest != bot.digests[word]]


def changed_sources(bot: Entrant, league: Sequence[Entrant], directory: str) -> list[str]:
    """Return the source files that were edited, added or removed in a bot's own folder.

    Bots may share a folder, so the files that only other bots' commands name are left out.
    """
    folder = bot.folder_in(directory) or ""
    if bot.sources is None or not os.path.isdir(folder):
        return []
    now = _digests(_sources_of(bot, directory))
    changed = {name for name, _ in now.items() ^ bot.sources.items()}
    own = {*map(os.path.abspath, bot.files_in(directory).values())}
    named = {os.path.abspath(path) for each in league for path in each.files_in(directory).values()}
    return sorted(
        name for name in changed if os.path.abspath(os.path.join(folder, name)) not in named - own
    )


def describe(changed: Mapping[str, Sequence[str]]) -> str:
    """Say which files have changed, given those of each bot."""
    parts = []
    for name, files in changed.items():
        words = list(map(shell_quoted, files))
        if len(words) > _MAX_NAMED:
            words[_MAX_NAMED - 1 :] = [f"{len(words) - _MAX_NAMED + 1} other files"]
        if words:
            parts.append(f"{listed(words)} of {name}")
    verb = "have" if sum(map(len, changed.values())) > 1 else "has"
    return f"{listed(parts)} {verb} changed since being entered"


def _sources_of(bot: Entrant, directory: str) -> dict[str, str]:
    """Return the path of each source file, by its printable path from the bot's folder."""
    folder = bot.folder_in(directory) or ""
    paths = islice(_walk_sources(folder), MAX_SOURCES)
    return {printable(os.path.relpath(path, folder).replace(os.sep, "/")): path for path in paths}


def _walk_sources(top: str) -> Iterator[str]:
    """Yield source files in a fixed order, without hidden files or the folders of tools."""
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = sorted(name for name in subfolders if not _is_for_tools(folder, name))
        for name in sorted(names):
            is_source = name.lower().endswith(_SOURCE_EXTENSIONS) and not name.startswith(".")
            if is_source and os.path.isfile(path := os.path.join(folder, name)):
                yield path


def _is_for_tools(parent: str, name: str) -> bool:
    is_marked = any(os.path.exists(os.path.join(parent, name, mark)) for mark in _TOOL_MARKS)
    return is_marked or name.startswith(".") or name in _TOOL_FOLDERS


def _digests(paths: Mapping[str, str]) -> dict[str, str]:
    return {name: digest for name, path in paths.items() if (digest := _digest(path))}


def _digest(path: str) -> str | None:
    try:
        with open(path, "rb") as file:
            return file_digest(file, "sha256").hexdigest()
    except OSError:
        return None
