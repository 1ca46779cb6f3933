"""A rules file is bundled or a user's TOML, with `extends` and `--set`. It is only ever data."""

from collections.abc import Callable, MutableMapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.core.protocol import Ruleset
from yakcli.core.text import printable, quoted, suggestion
from yakcli.games.build import build_ruleset
from yakcli.games.families import FAMILIES
from yakcli.games.rules_search import DEFAULT, PRESETS, find_file, named_files, preset_names
from yakcli.games.toml_file import parse_toml, read_toml

_LONGEST_CHAIN = 8  # Of files that extend each other.


class _Layer(Struct):
    """A layer is one file, or one `--set`."""

    data: dict[str, Any]
    text: str = ""


class Listing(Struct):
    """A ruleset that `-r` finds by name is listed with the comment that opens its file."""

    name: str
    summary: str
    file: str | None  # None for a bundled one.


def list_rulesets(nearby: Path = Path()) -> list[Listing]:
    listings = []
    for name, path in named_files(nearby).items():
        try:
            layer = _read(path)
        except BadInput as error:
            is_rules, summary = False, f"(It cannot be read: {error.message})"
        else:
            is_rules = "extends" in layer.data or "family" in layer.data
            first_line = layer.text.partition("\n")[0]
            summary = first_line.lstrip("# ")[:100] if first_line.startswith("#") else ""
        if is_rules or path.parent != nearby:  # Other programs have .toml files too.
            file = None if path.parent == PRESETS else printable(str(path))
            listings.append(Listing(printable(name), printable(summary), file))
    return listings


def load_ruleset(
    source: str | None = None,
    settings: Sequence[str] = (),
    warn: Callable[[str], None] | None = None,
) -> Ruleset:
    """Return the ruleset with this name or path, after these KEY=VALUE changes."""
    source = DEFAULT if source is None else source
    where = f"rules {printable(source)}" + (" with --set" if settings else "")
    try:
        root, *changes = _layers(source, settings)
        for change in changes:
            _apply(root.data, change.data)
        ruleset = build_ruleset(root.data)
        ruleset.require_an_end()
    except BadInput as error:
        raise BadInput(f"{where}: {error.message}", error.hint) from None
    if warn and (settings or source not in preset_names()):
        family = FAMILIES[ruleset.rules.family]()
        for key, why in family.idle_rules(ruleset.rules, load_ruleset(family.plain_game).rules):
            warn(f"{where}: {key} can have no effect, for {why}")
    return ruleset


def rules_toml(source: str | None = None, settings: Sequence[str] = ()) -> str:
    """Write a whole rules file to start from, with the comments of the file that it rests on."""
    import tomlkit

    version = load_ruleset(source, settings).rules.format
    root, *changes = _layers(DEFAULT if source is None else source, settings)
    document = tomlkit.parse(root.text)
    for change in changes:
        _apply(document, change.data)
    if document.get("format", 1) != version:
        document["format"] = version
    document.pop("name", None)  # So that a copy is named after its own file.
    text = tomlkit.dumps(document)
    title = next((c.text for c in reversed(changes) if c.text.startswith("#")), None)
    if title and text.startswith("#"):
        return title.partition("\n")[0] + "\n" + text.partition("\n")[2]
    return text


def _layers(source: str, settings: Sequence[str]) -> list[_Layer]:
    path = _locate(source, Path())
    layers = [_read(path)]
    layers[0].data.setdefault("name", printable(path.stem)[: limits.NAME_LENGTH])
    while (parent := layers[0].data.pop("extends", None)) is not None:
        if not isinstance(parent, str):
            raise BadInput('extends must be the name of a ruleset, as in extends = "yakzee"')
        if len(layers) == _LONGEST_CHAIN:
            raise BadInput(f"extends goes round in a circle, or over {_LONGEST_CHAIN} files deep")
        try:
            path = _locate(parent, path.parent)
            layers.insert(0, _read(path))
        except BadInput as error:
            raise BadInput(f"extends {quoted(parent)}: {error.message}", error.hint) from None
    if "replace" in layers[0].data:
        raise BadInput("replace has a meaning only beside extends")
    return layers + [_setting(setting) for setting in settings]


def _locate(source: str, folder: Path) -> Path:
    if path := find_file(source, folder):
        return path
    names = [listing.name for listing in list_rulesets(folder)]
    raise BadInput("no such ruleset or .toml file", suggestion(source, names))


def _read(path: Path) -> _Layer:
    return _Layer(*read_toml(path))


def _setting(setting: str) -> _Layer:
    key, equals, text = (part.strip() for part in setting.partition("="))
    parts = key.split(".")
    if not equals or not all(parts) or len(parts) > limits.NESTING:
        raise BadInput(f"--set takes KEY=VALUE, as in rounds=3, not {quoted(setting)}")
    if key == "extends":
        raise BadInput("extends belongs in a rules file", "choose the ruleset with -r")
    try:
        value = parse_toml(f"value = {text}")["value"]
    except BadInput:
        value = text  # A bare word needs no quotes.
    for part in reversed(parts):
        value = {part: value}
    return _Layer(value)


def _apply(base: MutableMapping[str, Any], change: dict[str, Any]) -> None:
    replaced = change.pop("replace", [])
    if not isinstance(replaced, list) or not all(isinstance(path, str) for path in replaced):
        raise BadInput('replace must be a list of tables, as in replace = ["cards.deck"]')
    for path in replaced:
        table: Any = base
        for key in path.split("."):
            tables = [name for name in table if isinstance(table[name], MutableMapping)]
            if key not in tables:
                hint = suggestion(key, tables) if tables else ""
                raise BadInput(f"replace: there is no table {quoted(path)}", hint)
            table = table[key]
        for key in list(table):
            del table[key]
    _merge(base, change, "")


def _merge(base: MutableMapping[str, Any], change: dict[str, Any], path: str) -> None:
    """Merge tables key by key. `false` removes a key, and any other value takes its place."""
    for key, value in change.items():
        if value is False:
            if key not in base:
                hint = suggestion(key, base) if base else ""
                raise BadInput(f"there is no {quoted(path + key)} to remove", hint)
            del base[key]
        elif isinstance(value, dict) and isinstance(base.get(key), MutableMapping):
            _merge(base[key], value, f"{path}{key}.")
        else:
            base[key] = value
