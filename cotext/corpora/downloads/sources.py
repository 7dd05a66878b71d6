"""The files that a recipe's `downloads` stand for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import quote, urljoin

import lxml.html
from langcodes import Language

from cotext.corpora.downloads.eutils import fetch_records
from cotext.corpora.downloads.transfers import Remote, fetch, read_url
from cotext.corpora.input_files import find_files
from cotext.corpora.language_labels import asked_for
from cotext.corpora.recipe import Download, Source
from cotext.documents import Langs
from cotext.errors import CotextError
from cotext.normalizers.languages import language_code

# Where a release of OpenSubtitles has no files under our code for a language, or has a variant.
_OPUS_CODES = {
    "/OPUS-OpenSubtitles/v2018/": {
        "fil": "tl",
        "zh": "zh_cn",
        "zh-Hant": "zh_tw",
        "pt-BR": "pt_br",
    },
    "/OPUS-OpenSubtitles/v2024/": {
        "fil": "tl",
        "zh": "zh_CN",
        "zh-Hant": "zh_TW",
        "pt-BR": "pt_BR",
    },
}


@dataclass(frozen=True, slots=True)
class Fetched:
    paths: list[Path] = field(default_factory=list)
    notes: dict[str, int] = field(default_factory=dict)


def download_sources(sources: Sequence[Source], langs: Langs, folder: Path) -> dict[str, Fetched]:
    """Each source's files, by its name. `folder` is the recipe's."""
    remotes = {
        s.name: [remotes_of(each, langs, s.variants) for each in s.downloads] for s in sources
    }
    fetch([remote for groups in remotes.values() for group in groups for remote in group])
    fetched = {source.name: Fetched() for source in sources}
    for source in sources:
        for download, group in zip(source.downloads, remotes[source.name], strict=True):
            paths = [remote.path for remote in group]
            if download.pmids:
                pmids = _pmids(paths or [folder / download.pmids], langs)
                paths, missing = fetch_records(download.url, pmids)
                notes, note = fetched[source.name].notes, "listed PMIDs that PubMed did not return"
                notes[note] = notes.get(note, 0) + missing
            fetched[source.name].paths.extend(paths)
    return fetched


def remotes_of(download: Download, langs: Langs, variants: Sequence[str] = ()) -> list[Remote]:
    """The files to fetch. For E-utilities that is the list of PMIDs, unless it is local."""
    url = _with_languages(download.url, langs, variants)
    if download.pmids:
        return [Remote(download.pmids, download.sha256)] if "://" in download.pmids else []
    if download.listing:
        addresses: list[tuple[str, str | None]] = [
            (a, None) for a in _listed(url, download.listing)
        ]
    elif download.files:
        addresses = [(urljoin(url, quote(name)), sha256) for name, sha256 in download.files.items()]
    else:
        addresses = [(url, download.sha256)]
    return [
        Remote(url, sha256, f"{url}.md5" if download.md5 else None) for url, sha256 in addresses
    ]


def _with_languages(url: str, langs: Langs, variants: Sequence[str]) -> str:
    codes = next((codes for release, codes in _OPUS_CODES.items() if release in url), {})

    def code(lang: str) -> str:
        tag = Language.get(asked_for(variants, lang))
        names = f"{lang}-{tag.territory}", f"{lang}-{tag.maximize().script}", lang
        return next((codes[name] for name in names if name in codes), lang)

    first, second = sorted(map(code, langs))
    return url.replace("{first}", first).replace("{second}", second)


def _listed(url: str, pattern: str) -> list[str]:
    page = lxml.html.fromstring(read_url(url) or b"<html/>")
    links = {urljoin(url, anchor.get("href", "")) for anchor in page.iter("a")}
    names = {link.removeprefix(url) for link in links if link.startswith(url)}
    if not (found := sorted(name for name in names if fnmatchcase(name, pattern))):
        raise CotextError(f"{url}: lists no file like {pattern}")
    return [url + name for name in found]


def _pmids(paths: list[Path], langs: Langs) -> list[str]:
    """In an archive of several lists, ours is the one whose name has both languages."""
    files = find_files(paths)
    if len(files) > 1:
        files = [
            file
            for file in files
            if set(langs) <= set(map(language_code, re.split(r"[\W_]+", file.plain_name.stem)))
        ]
    if not files:
        raise CotextError(f"{paths[0]}: holds no list of PMIDs for {'-'.join(langs)}")
    pmids = []
    for file in files:
        for number, line in enumerate(map(str.strip, file.lines()), 1):
            if line and not (line.isascii() and line.isdecimal()):
                raise file.error(f"line {number} is not a PMID: {line[:40]!r}")
            pmids += [line] * bool(line)
    return pmids
