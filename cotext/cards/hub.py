"""A version of a dataset on the Hugging Face Hub: its shards, then its card, and last its tag."""

import hashlib
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, RemoteEntryNotFoundError
from huggingface_hub.hf_api import RepoFile
from huggingface_hub.utils import httpx, validate_repo_id  # type: ignore[attr-defined]

from cotext.cards.uploads import Upload
from cotext.errors import CotextError
from cotext.progress import progress_bar
from cotext.release.manifest import CARD, MANIFEST, Manifest, parse_manifest

_TAG = re.compile(r"[A-Za-z0-9]+([._-][A-Za-z0-9]+)*")
_SHORTEST_TOKEN = 12  # a shorter one is a placeholder, and may be a word of the corpus
_NUMBERED = re.compile(r"v([0-9]+)")
_SHARD = re.compile(r"data/[^/]+/[^/]+-[0-9]{5,}-[0-9a-f]{16}\.parquet")
FILES_IN_A_COMMIT = 100  # the Hub may time out on more
# Without a card, `load_dataset` would take the shards that have arrived for the whole dataset.
_UNFINISHED_CARD = b"""---
viewer: false
configs:
- config_name: default
  data_files: upload-not-finished.parquet
---

The upload of this dataset has not finished.
"""

_Operation = CommitOperationAdd | CommitOperationDelete


def check_names(repository: str, tag: str | None) -> None:
    try:
        validate_repo_id(repository)
    except HFValidationError as error:
        raise CotextError(f"{repository}: {error}") from None
    if "/" not in repository:
        raise CotextError(f"{repository}: name the repository with its owner, as ORG/NAME")
    if tag is not None and (tag == "main" or not _TAG.fullmatch(tag)):
        raise CotextError(f"{tag!r} cannot be a tag: try one such as v1.0 or 2027-01")


class Repository:
    """A dataset repository as it stood when opened. It is made if it does not exist."""

    def __init__(self, name: str, public: bool) -> None:
        self.name, self._api = name, HfApi()
        self.url = f"{self._api.endpoint}/datasets/{name}"
        self._api.create_repo(name, repo_type="dataset", private=not public, exist_ok=True)
        # Whether it was there or is new, only the Hub knows who can read it.
        info = self._api.dataset_info(name, revision="main")
        if not public and not info.private:
            raise CotextError(
                f"{name}: is public; give --public to publish openly, or choose another name"
            )
        if public and info.private:
            raise CotextError(
                f"{name}: is private, and opening it would open all its history too; "
                "publish under another name"
            )
        self._head = info.sha

    def publish(self, upload: Upload, tag: str | None, message: str, overwrite: bool) -> str:
        """Returns the tag. Shards that an interrupted run has sent are not sent again.

        A card lists its shards by name, so the version before stays whole until the one commit
        that replaces the card and the manifest. Old shards go only from then on.
        """
        tag, is_new = self._choose_tag(tag, upload)
        present, previous = self._files(), self._manifest()
        if not overwrite:
            self._refuse_to_replace_others(present.keys() & upload.keys(), previous, upload)
        shards: list[_Operation] = []
        switch: list[_Operation] = []
        for name, content in upload.items():
            if isinstance(content, bytes):
                switch.append(CommitOperationAdd(name, content))
            elif not _is_uploaded(content, present.get(name)):
                shards.append(CommitOperationAdd(name, content))
        # Old pages first, as only the old manifest tells them. A later run knows shards by name.
        stale = [*(previous.pages if previous else ()), *filter(_SHARD.fullmatch, sorted(present))]
        switch += [CommitOperationDelete(x) for x in stale if x in present and x not in upload]
        if len(shards) + len(switch) <= FILES_IN_A_COMMIT:
            shards, switch = [], shards + switch
        elif CARD not in present:
            shards.insert(0, CommitOperationAdd(CARD, _UNFINISHED_CARD))
        self._commit(shards, f"{tag}: shards of {message}")
        self._commit(switch, f"{tag}: {message}")
        if missing := upload.keys() - self._files().keys():
            raise CotextError(f"{self.name}: did not take {min(missing)}; see its .gitignore")
        if is_new:
            self._api.create_tag(self.name, tag=tag, revision=self._head, repo_type="dataset")
        return tag

    def _commit(self, operations: Sequence[_Operation], message: str) -> None:
        starts = range(0, len(operations), FILES_IN_A_COMMIT)
        for start in progress_bar(starts, desc="publish", unit=" commits", leave=False):
            self._head = self._api.create_commit(
                self.name,
                operations[start : start + FILES_IN_A_COMMIT],
                commit_message=message,
                repo_type="dataset",
                parent_commit=self._head,  # fails if someone else has committed meanwhile
            ).oid

    def _choose_tag(self, wanted: str | None, upload: Upload) -> tuple[str, bool]:
        """A tag, and whether it is yet to be made. One that exists is never moved."""
        tags = [ref.name for ref in self._api.list_repo_refs(self.name, repo_type="dataset").tags]
        last = max(
            (int(match[1]) for tag in tags if (match := _NUMBERED.fullmatch(tag))), default=0
        )
        tag = wanted or f"v{last}"
        if tag in tags and self._read(MANIFEST, tag) == upload[MANIFEST]:
            return tag, False
        if wanted in tags:
            raise CotextError(f"{self.name}: the tag {wanted} is taken by another version")
        return wanted or f"v{last + 1}", True

    def _refuse_to_replace_others(
        self, clashing: set[str], previous: Manifest | None, upload: Upload
    ) -> None:
        own = previous.pages if previous else {}
        for name in sorted(clashing):
            if isinstance(upload[name], Path) or (name == MANIFEST and previous):
                continue  # shards of one name have one content
            content = self._read(name, self._head) or b""
            if content != _UNFINISHED_CARD and hashlib.sha256(content).hexdigest() != own.get(name):
                raise CotextError(
                    f"{self.name}: its {name} is not as cotext wrote it; --overwrite replaces it"
                )

    def _files(self) -> dict[str, RepoFile]:
        tree = self._api.list_repo_tree(
            self.name, repo_type="dataset", revision=self._head, recursive=True
        )
        return {entry.path: entry for entry in tree if isinstance(entry, RepoFile)}

    def _manifest(self) -> Manifest | None:
        try:
            return parse_manifest(self._read(MANIFEST, self._head) or b"", self.name)
        except CotextError:
            return None

    def _read(self, name: str, revision: str | None) -> bytes | None:
        with tempfile.TemporaryDirectory() as folder:
            try:
                file = self._api.hf_hub_download(
                    self.name, name, repo_type="dataset", revision=revision, cache_dir=folder
                )
            except RemoteEntryNotFoundError:
                return None
            return Path(file).read_bytes()


def _is_uploaded(shard: Path, remote: RepoFile | None) -> bool:
    """The name of a shard ends in the start of its hash."""
    if remote is None or remote.size != shard.stat().st_size:
        return False
    return remote.lfs is None or remote.lfs.sha256[:16] in shard.name


def refuse_own_token(upload: Upload) -> None:
    token = (get_token() or "").encode()
    for name, content in upload.items():
        if len(token) >= _SHORTEST_TOKEN and isinstance(content, bytes) and token in content:
            raise CotextError(f"{name}: holds your Hugging Face token")


@contextmanager
def opening_repository(name: str, public: bool) -> Iterator[Repository]:
    """Turns whatever goes wrong on the way to the Hub into one line."""
    try:
        yield Repository(name, public)
    except HfHubHTTPError as error:
        status = error.response.status_code
        cause = error.server_message or error.response.reason_phrase
        if status in (401, 403):
            cause += "; log in with `hf auth login`, or set HF_TOKEN to a token that may write"
        raise CotextError(f"{name}: the Hub answered {status}: {cause}") from None
    except (httpx.HTTPError, OSError, RuntimeError, ValueError) as error:
        raise CotextError(f"{name}: publishing stopped: {' '.join(str(error).split())}") from None
