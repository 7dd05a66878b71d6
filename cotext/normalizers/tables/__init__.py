"""The word lists of the normalizers."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def load_table(name: str) -> dict[str, Any]:
    """The table in `name`.toml, or an empty one for a language that has none."""
    path = files(__name__) / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}


@cache
def table_names(folder: str) -> list[str]:
    names = (path.name for path in (files(__name__) / folder).iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))
