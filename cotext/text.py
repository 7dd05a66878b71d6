"""Files as people save them: their encoding, and settings in layers of TOML."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from cotext.errors import CotextError

# From the value of a file's `extends`, and its folder, to the files that it names.
Finder = Callable[[str, Path], Iterable[Path]]


def encoding_of(content: bytes, otherwise: str = "utf-8") -> str:
    """The kind of Unicode that the first bytes announce, as Excel's and PowerShell's do."""
    announced = json.detect_encoding(content)
    return otherwise if announced == "utf-8" else announced


def require_encoding(name: str) -> None:
    try:
        "é".encode(name, "replace")  # refuses codecs that are not for text, such as base64
    except LookupError:
        raise CotextError(f"no encoding is called {name!r}; one such name is cp1252") from None


def decoded(content: bytes, name: object, encoding: str = "utf-8", advice: str = "") -> str:
    with suppress(UnicodeError):
        if "\0" not in (text := content.decode(encoding_of(content, encoding))):
            return text
    raise not_text(name, encoding, advice)


def not_text(name: object, encoding: str, advice: str) -> CotextError:
    return CotextError(f"{name}: is not {encoding.upper()} text; save it as UTF-8{advice}")


def layered_settings(
    files: Iterable[Path], find: Finder, kind: str, version: int, within: tuple[Path, ...] = ()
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
