"""A ruleset's name leads to a file: a bundled one, one nearby, or one in the user's folder."""

import os
from pathlib import Path

DEFAULT = "yakzee"
PRESETS = Path(__file__).with_name("presets")


def preset_names() -> list[str]:
    names = (path.stem for path in PRESETS.glob("*.toml"))
    return sorted(names, key=lambda name: (name != DEFAULT, name))


def users_folder() -> Path:
    if chosen := os.environ.get("YAK_RULES_DIR"):
        return Path(chosen)
    from platformdirs import user_config_dir

    return Path(user_config_dir("yakcli"))


def find_file(source: str, nearby: Path) -> Path | None:
    """Return the file that a name or a path means, where paths start from `nearby`."""
    if source.lower() in preset_names():
        return PRESETS / f"{source.lower()}.toml"
    if "\0" in source or not source:
        return None
    if source.endswith(".toml") or os.sep in source or os.path.isfile(nearby / source):
        return nearby / source
    if os.path.isfile(path := nearby / f"{source}.toml"):
        return path
    return path if os.path.isfile(path := users_folder() / f"{source}.toml") else None


def named_files(nearby: Path) -> dict[str, Path]:
    """List every name that leads to a .toml file, in the order in which they are searched."""
    files = {name: PRESETS / f"{name}.toml" for name in preset_names()}
    for folder in (nearby, users_folder()):
        for path in sorted(folder.glob("[!.]*.toml")):
            if os.path.isfile(path) and find_file(path.stem, nearby) == path:
                files[path.stem] = path
    return files
