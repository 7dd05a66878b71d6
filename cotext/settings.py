"""Settings in layers of TOML, for recipes and experiments."""

import re
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import msgspec

from cotext.errors import CotextError
from cotext.files import decoded

# From the value of a file's `extends`, and its folder, to the files that it names.
ExtendsResolver = Callable[[str, Path], Iterable[Path]]


def layered_settings(
    files: Iterable[Path],
    find: ExtendsResolver,
    kind: str,
    version: int,
    within: tuple[Path, ...] = (),
) -> dict[str, Any]:
    """Each file over those before it, and over those that it `extends`."""
    settings: dict[str, Any] = {}
    for file in files:
        if file.resolve() in within:
            raise CotextError(f"{file}: extends itself")
        try:
            layer = tomllib.loads(decoded(file.read_bytes(), file))
        except tomllib.TOMLDecodeError as error:
            raise CotextError(f"{file}: not TOML: {error}") from None
        if (found := layer.get("format_version", version)) != version:
            raise CotextError(f"{file}: {kind} format {found!r} needs a newer version of cotext")
        if not isinstance(extended := layer.pop("extends", ""), str):
            raise CotextError(f"{file}: extends takes the name of a {kind}, as a string")
        parents = find(extended, file.parent) if extended else ()
        inherited = layered_settings(parents, find, kind, version, (*within, file.resolve()))
        settings = _merged(settings, _merged(inherited, layer))
    return settings


def in_plain_words(error: msgspec.ValidationError, patterns: dict[str, str] | None = None) -> str:
    """`patterns` says what each regular expression of a schema stands for."""
    message = str(error).replace("`$.", "`")
    for pattern, meaning in (patterns or {}).items():
        message = message.replace(f"`str` matching regex {pattern!r}", meaning)
    return re.sub(r"^Object missing required field", "Needs", message)


def _merged(below: Any, above: Any) -> Any:
    """Tables merge, and all else is replaced."""
    if not (isinstance(below, dict) and isinstance(above, dict)):
        return above
    return below | {key: _merged(below.get(key), value) for key, value in above.items()}
