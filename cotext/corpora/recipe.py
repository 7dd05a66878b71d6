"""Recipes: which files make a release, and with what settings."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal, get_args

import msgspec
from langcodes import Language
from msgspec import Meta, Struct

from cotext.documents import Langs
from cotext.errors import CotextError
from cotext.files import require_encoding
from cotext.normalizers.languages import language_code, parse_languages
from cotext.settings import in_plain_words, layered_settings

FORMAT_VERSION = 1
MAX_LANGUAGES = 64
BUILT_IN = Path(__file__).parent / "recipes"
_SECRETS = re.compile(
    r"(?<=://)[^/@]*@|(?<=[?&])[^=&]*(token|key|sig|secret|pass|auth|credential)[^=&]*=[^&]*",
    re.IGNORECASE,
)

_PATTERNS = {
    r"^\w[\w.-]*\Z": "a name of letters, digits, dots and hyphens, without spaces",
    r"^[A-Za-z]\w*\Z": "a tag of letters and digits, such as MED",
    r"^(train|(validation|test)(\.[A-Za-z0-9_]+)*)\Z": "train, validation, test or like test.mine",
    r"^[0-9a-f]{64}\Z": "64 hexadecimal digits in lower case",
    r"^https?://": "an address that starts with http:// or https://",
}
_NAME, _TAG, _SPLIT, _SHA256, _ADDRESS = (Meta(pattern=pattern) for pattern in _PATTERNS)

Name = Annotated[str, _NAME]
CorpusTag = Annotated[str, _TAG]
SplitName = Annotated[str, _SPLIT]
Sha256 = Annotated[str, _SHA256]
Count = Annotated[int, Meta(ge=0)]
Share = Annotated[float, Meta(ge=0, le=1)]
Seconds = Annotated[float, Meta(ge=0)]
Completion = Literal["random", "partial-copy", "partial-copy-3", "full-copy", "retrieved"]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of a recipe. A key that it does not have is an error."""


class Download(Settings, frozen=True, kw_only=True):
    """One file; or `files` or a `listing` under a folder; or `pmids` through E-utilities."""

    url: Annotated[str, _ADDRESS]  # {first} and {second} are the languages
    sha256: Sha256 | None = None
    md5: bool = False  # the publisher keeps NAME.md5 beside each file
    files: dict[str, Sha256] = {}
    listing: str | None = None  # a glob pattern for the links of the page at `url`
    pmids: str | None = None  # the address or the path of a list

    def __post_init__(self) -> None:
        if sum(map(bool, (self.files, self.listing, self.pmids))) > 1:
            raise ValueError("a download has only one of files, listing and pmids")
        if (self.files or self.listing) and (self.sha256 or not self.url.endswith("/")):
            raise ValueError("with files or listing, url ends in / and has no sha256 of its own")


class Source(Settings, frozen=True, kw_only=True):
    """Files that share a name, terms and a split."""

    name: Name
    paths: tuple[str, ...] = ()  # glob patterns; none takes every file of the format
    downloads: tuple[Download, ...] = ()
    format: str | None = None
    encoding: str = "utf-8"
    split: SplitName = "train"
    split_by_name: bool = False  # set where the recipe states no split: `test.en` is then `test`
    variants: tuple[str, ...] = ()  # the scripts or regions to read; by default those of `langs`
    optional: bool = False
    license: str | None = None
    terms: str | None = None
    citation: str | None = None
    homepage: str | None = None

    def __post_init__(self) -> None:
        require_encoding(self.encoding)
        if not all(map(language_code, self.variants)):
            raise ValueError("variants takes language tags such as zh-CN or pt-BR")


class AbstractsSource(Source, frozen=True, kw_only=True):
    domain: Literal["M", "G"] = "M"
    corpus: CorpusTag | None = None  # the name in upper case unless given
    monolingual: bool = False  # also take English-only articles and unpaired text files

    @property
    def corpus_tag(self) -> str:
        return self.corpus or re.sub(r"\W", "_", self.name.upper())


class Corpus(Settings, frozen=True, kw_only=True):
    """The settings that both kinds of corpus have."""

    langs: tuple[str, ...] = ()
    dev: Count = 0
    test: Count = 0
    test_from_year: Count | None = None
    min_score: Share = 0.5
    held_out_min_score: Share = 0.0  # for the dev and test rows that cotext aligns itself
    embeddings: str | None = None  # the name or folder of LaBSE, as evidence for the aligner
    sources: tuple[Source, ...]

    def __post_init__(self) -> None:
        if not self.sources:
            raise ValueError("no sources")

    @property
    def pairs(self) -> list[Langs]:
        """The first language with each of the others."""
        if not self.langs:
            raise CotextError("the recipe names no languages: give --langs, such as --langs en,fr")
        pivot, *others = self.langs
        return [(min(pivot, other), max(pivot, other)) for other in others]

    @property
    def pivot(self) -> str | None:
        """The language that several pairs share."""
        return self.langs[0] if len(self.langs) > 2 else None


class Abstracts(Corpus, frozen=True, kw_only=True):
    sources: tuple[AbstractsSource, ...]
    headings: dict[str, str] = {}
    bodies: bool = False  # also read the bodies of JATS articles


class Subtitles(Corpus, frozen=True, kw_only=True):
    held_out_min_score: Share = 0.9  # the least at which 95% of pairs were exactly right
    min_overlap: Share = 0.9
    max_pause: Seconds = 7.0
    short_contexts: bool = True  # else a training row with one or two real predecessors has none
    context_share: Share = 1.0  # at most this share of the training rows keep real context
    completions: tuple[Completion, ...] = get_args(Completion)
    monolingual: bool | tuple[str, ...] = True  # languages; true is each but English
    monolingual_max_pause: Seconds = 2.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.langs and not set(self.monolingual_langs) <= set(self.langs):
            raise ValueError(f"monolingual may only list {' and '.join(self.langs)}")

    @property
    def monolingual_langs(self) -> list[str]:
        if isinstance(self.monolingual, bool):
            return [lang for lang in self.langs if self.monolingual and lang != "en"]
        return sorted({language_code(name) or name for name in self.monolingual})


class Recipe(Settings, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    name: Name
    description: str = ""
    card: dict[str, str] = {}  # the maker's own sections, by heading
    seed: int = 0
    where: str | None = None  # keeps the training rows that meet it, as `cotext filter` does
    abstracts: Abstracts | None = None
    subtitles: Subtitles | None = None

    def __post_init__(self) -> None:
        if not self.corpora:
            raise ValueError("needs an [abstracts] or a [subtitles] table")
        names = [source.name for corpus in self.corpora.values() for source in corpus.sources]
        if repeated := {name for name in names if names.count(name) > 1}:
            raise ValueError(f"two sources are named {min(repeated)!r}")
        if self.abstracts and self.subtitles and self.abstracts.langs and self.subtitles.langs:
            one, other = self.abstracts, self.subtitles
            clashes = ["-".join(pair) for pair in one.pairs if pair in other.pairs]
            clashes += [
                f"{lang}-monolingual" for lang in other.monolingual_langs if lang in one.langs
            ]
            if clashes:
                raise ValueError(f"[abstracts] and [subtitles] would both give {clashes[0]}")

    @property
    def corpora(self) -> dict[str, Corpus]:
        """The tables that this recipe has, by name."""
        tables = {name: getattr(self, name) for name in self.__struct_fields__}
        return {name: table for name, table in tables.items() if isinstance(table, Corpus)}


def recipe_file(recipe: str | Path) -> Path:
    """The file that a built-in name or a path stands for."""
    built_in = {file.stem: file for file in sorted(BUILT_IN.glob("*.toml"))}
    if isinstance(recipe, str) and recipe in built_in:
        return built_in[recipe]
    if not Path(recipe).is_file():
        raise CotextError(f"{recipe}: neither a recipe file nor one of {', '.join(built_in)}")
    return Path(recipe)


def load_recipe(
    file: Path, seed: int | None = None, encoding: str | None = None, **settings: Any
) -> Recipe:
    """The recipe in `file`. Arguments that are not None replace what it says."""
    table = layered_settings([file], _extended, "recipe", FORMAT_VERSION)
    table.setdefault("name", re.sub(r"\W+", "-", file.stem).strip("-") or "recipe")
    if seed is not None:
        table["seed"] = seed
    for corpus in (each for key, each in table.items() if key != "card" and isinstance(each, dict)):
        corpus.update({key: value for key, value in settings.items() if value is not None})
        variants = []
        if "langs" in corpus:
            names = corpus["langs"]
            codes = parse_languages(names, MAX_LANGUAGES)
            corpus["langs"] = codes if len(codes) > 2 else sorted(codes)
            variants = _variant_tags(names.split(",") if isinstance(names, str) else names)
        sources = corpus.get("sources")
        for source in sources if isinstance(sources, list) else ():
            if isinstance(source, dict):
                source.setdefault("split_by_name", "split" not in source)
                source["variants"] = variants or source.get("variants", [])
                source.update({"encoding": encoding} if encoding else {})
    try:
        return msgspec.convert(table, Recipe)
    except msgspec.ValidationError as error:
        raise CotextError(f"{file}: {in_plain_words(error, _PATTERNS)}") from None


def _variant_tags(names: Sequence[str]) -> list[str]:
    """Those that name a script or a region, in their standard form."""
    tags = (Language.get(name.strip()) for name in names)
    return sorted(tag.to_tag() for tag in tags if tag.script or tag.territory)


def _extended(name: str, folder: Path) -> list[Path]:
    return [recipe_file(folder / name if name.endswith(".toml") else name)]


def portable(recipe: Recipe) -> dict[str, Any]:
    """The recipe as plain data, less local folders and the secrets in addresses."""
    table: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(recipe))
    for source in (source for name in recipe.corpora for source in table[name]["sources"]):
        source["paths"] = list(map(_shareable, source["paths"]))
        for download in source["downloads"]:
            download.update(
                {key: _shareable(download[key]) for key in ("url", "pmids") if download[key]}
            )
    for name, corpus in recipe.corpora.items():
        table[name]["embeddings"] = corpus.embeddings and _shareable(corpus.embeddings)
    return {key: value for key, value in table.items() if value or key not in ("card", "where")}


def _shareable(place: str) -> str:
    if "://" in place:
        return _SECRETS.sub("", place)
    path = PurePosixPath(Path(place).as_posix())
    is_local = Path(place).is_absolute() or ".." in path.parts or place.startswith("~")
    return path.name if is_local else place
