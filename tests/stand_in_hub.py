"""A stand-in for the Hugging Face Hub on loopback, which the unmodified clients can talk to.

It has commits, tags, large files, private repositories and one token. It has no Xet, and does not
validate cards. The clients read their settings on import, so they run in other processes: `call`
runs a function in one that is kept warm, and `run` starts a command.
"""

import base64
import hashlib
import json
import os
import re
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

from loky import ProcessPoolExecutor

TOKEN = "stand-in-token"
_REPOSITORY = r"(?P<name>[^/]+/[^/]+)"
_API = f"/api/datasets/{_REPOSITORY}"
_ROUTES = [
    ("POST", "/api/repos/create", "create"),
    ("POST", "/api/validate-yaml", "validate"),
    ("GET", f"{_API}(/revision/(?P<revision>[^/]+))?", "info"),
    ("GET", f"{_API}/refs", "refs"),
    ("GET", f"{_API}/tree/(?P<revision>[^/]+)(/(?P<folder>.*))?", "tree"),
    ("POST", f"{_API}/paths-info/(?P<revision>[^/]+)", "paths_info"),
    ("POST", f"{_API}/preupload/main", "preupload"),
    ("POST", f"{_API}/commit/main", "commit"),
    ("POST", f"{_API}/tag/(?P<revision>[^/]+)", "tag"),
    ("POST", rf"/datasets/{_REPOSITORY}\.git/info/lfs/objects/batch", "batch"),
    ("PUT", r"/large/(?P<oid>\w+)", "store"),
    ("GET", f"/datasets/{_REPOSITORY}/resolve/(?P<revision>[^/]+)/(?P<file>.+)", "resolve"),
]


class Refusal(Exception):
    def __init__(self, status, code):
        self.status, self.code = status, code


@dataclass
class Repository:
    private: bool
    commits: dict = field(default_factory=dict)  # files by commit, the oldest first
    tags: dict = field(default_factory=dict)

    def commit(self, files):
        sha = os.urandom(20).hex()
        self.commits[sha] = files
        return sha

    def sha(self, revision=None):
        sha = list(self.commits)[-1] if revision in (None, "main") else revision
        if (sha := self.tags.get(sha, sha)) not in self.commits:
            raise Refusal(404, "RevisionNotFound")
        return sha

    def files(self, revision=None):
        return self.commits[self.sha(revision)]


class StandInHub:
    def __init__(self, home):
        self.repositories = {}
        self.large_files = {}
        self.actions = []  # the name of each route that was asked for, in order
        self.before = {}  # by route: a function to call first, which may raise Refusal
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.hub = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.environment = {
            "HF_ENDPOINT": self.url,
            "HF_HOME": str(home),
            "HF_HUB_CACHE": str(home / "hub"),
            "HF_DATASETS_CACHE": str(home / "datasets"),
            "HF_TOKEN": TOKEN,
            "HF_HUB_OFFLINE": "0",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "no_proxy": "127.0.0.1",
        }
        self._client = ProcessPoolExecutor(1, env=self.environment)
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def create(self, name, private, files=()):
        self.repositories[name] = repository = Repository(private)
        repository.commit({".gitattributes": b"*.parquet filter=lfs\n", **dict(files)})
        return repository

    def call(self, function, *arguments, **options):
        return self._client.submit(function, *arguments, **options).result()

    def load(self, *arguments, **options):
        """The rows of `load_dataset`, as a list for each split."""
        return self.call(_load, *arguments, **options)

    def run(self, *arguments, **environment):
        """`cotext` with these arguments."""
        command = [sys.executable, "-m", "cotext", *map(str, arguments)]
        environment = os.environ | self.environment | environment
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    def clear(self):
        for record in (self.repositories, self.large_files, self.actions, self.before):
            record.clear()

    def close(self):
        self._client.shutdown(kill_workers=True)
        self._server.shutdown()
        self._server.server_close()


def _load(*arguments, **options):
    import datasets

    datasets.config.USE_PARQUET_EXPORT = False  # it would ask the real Hub's viewer
    return {name: list(rows) for name, rows in datasets.load_dataset(*arguments, **options).items()}


def _entry(path, content):
    blob = hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
    return {"type": "file", "path": path, "size": len(content), "oid": blob}


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        self.hub, address = self.server.hub, urlsplit(self.path)
        self.query = parse_qs(address.query)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            reply = self._route(address.path)
            status, headers, content = reply if isinstance(reply, tuple) else (200, {}, reply)
        except Refusal as refusal:
            status, content = refusal.status, {"error": refusal.code}
            headers = {"X-Error-Code": refusal.code}
        if not isinstance(content, bytes):
            content, headers["Content-Type"] = json.dumps(content).encode(), "application/json"
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_HEAD = do_POST = do_PUT = answer

    def log_message(self, *arguments):
        pass

    def _route(self, path):
        is_owner = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        for method, pattern, action in _ROUTES:
            match = re.fullmatch(pattern, path)
            if not match or method != self.command.replace("HEAD", "GET"):
                continue
            self.hub.actions.append(action)
            if action in self.hub.before:
                self.hub.before[action]()
            if method == "POST" and action != "paths_info" and not is_owner:
                raise Refusal(401, "Invalid credentials")
            parts = {key: value and unquote(value) for key, value in match.groupdict().items()}
            if name := parts.pop("name", None):
                self.name, self.repository = name, self.hub.repositories.get(name)
                if not self.repository or (self.repository.private and not is_owner):
                    raise Refusal(404, "RepoNotFound")
            return getattr(self, f"_{action}")(**parts)
        raise Refusal(404, "EntryNotFound")

    def _create(self):
        asked = json.loads(self.body)
        name = f"{asked['organization']}/{asked['name']}"
        exists = name in self.hub.repositories
        if not exists:
            self.hub.create(
                name, asked.get("visibility") == "private" or bool(asked.get("private"))
            )
        return 409 if exists else 200, {}, {"url": f"{self.hub.url}/datasets/{name}"}

    def _validate(self):
        return {}

    def _info(self, revision):
        return {
            "id": self.name,
            "sha": self.repository.sha(revision),
            "private": self.repository.private,
            "siblings": [{"rfilename": name} for name in self.repository.files(revision)],
        }

    def _refs(self):
        tags = [
            {"name": name, "ref": f"refs/tags/{name}", "targetCommit": sha}
            for name, sha in self.repository.tags.items()
        ]
        return {"branches": [], "converts": [], "tags": tags}

    def _entries(self, revision):
        entries = {}
        for path, content in self.repository.files(revision).items():
            for slash in re.finditer("/", path):
                folder = path[: slash.start()]
                entries[folder] = {"type": "directory", "path": folder, "oid": "0" * 40}
            entries[path] = _entry(path, content)
        return entries

    def _tree(self, revision, folder):
        prefix = f"{folder}/" if folder else ""
        is_deep = self.query.get("recursive", [""])[0].lower() == "true"
        return [
            entry
            for path, entry in self._entries(revision).items()
            if path.startswith(prefix) and (is_deep or "/" not in path.removeprefix(prefix))
        ]

    def _paths_info(self, revision):
        entries = self._entries(revision)
        return [entries[path] for path in parse_qs(self.body.decode())["paths"] if path in entries]

    def _preupload(self):
        held, files = self.repository.files(), []
        ignored = held.get(".gitignore", b"").decode().split()
        for path in (file["path"] for file in json.loads(self.body)["files"]):
            is_large = path.endswith(".parquet")
            mode = "lfs" if is_large else "regular"
            files.append({"path": path, "uploadMode": mode, "shouldIgnore": path in ignored})
            if path in held:
                large_oid = hashlib.sha256(held[path]).hexdigest()
                files[-1]["oid"] = large_oid if is_large else _entry(path, held[path])["oid"]
        return {"files": files}

    def _batch(self):
        objects = json.loads(self.body)["objects"]
        for each in objects:
            if each["oid"] not in self.hub.large_files:
                each["actions"] = {"upload": {"href": f"{self.hub.url}/large/{each['oid']}"}}
        return {"transfer": "basic", "objects": objects}

    def _store(self, oid):
        if hashlib.sha256(self.body).hexdigest() != oid:
            raise Refusal(400, "Wrong checksum")
        self.hub.large_files[oid] = self.body
        return {}

    def _commit(self):
        files, head = dict(self.repository.files()), self.repository.sha()
        for line in map(json.loads, self.body.splitlines()):
            key, value = line["key"], line["value"]
            if key == "header" and value.get("parentCommit", head) != head:
                raise Refusal(412, "A commit has happened since")
            if key == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            elif key == "lfsFile":
                files[value["path"]] = self.hub.large_files[value["oid"]]
            elif key == "deletedFile" and files.pop(value["path"], None) is None:
                raise Refusal(404, "EntryNotFound")
        sha = self.repository.commit(files)
        return {"commitOid": sha, "commitUrl": f"{self.hub.url}/datasets/{self.name}/commit/{sha}"}

    def _tag(self, revision):
        tag = json.loads(self.body)["tag"]
        if tag in self.repository.tags:
            raise Refusal(409, "Tag exists")
        self.repository.tags[tag] = self.repository.sha(revision)
        return {}

    def _resolve(self, revision, file):
        content = self.repository.files(revision).get(file)
        if content is None:
            raise Refusal(404, "EntryNotFound")
        headers = {
            "X-Repo-Commit": self.repository.sha(revision),
            "ETag": f'"{_entry(file, content)["oid"]}"',
        }
        wanted = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))
        if not wanted:
            return 200, headers, content
        start = int(wanted[1])
        part = content[start : int(wanted[2] or len(content)) + 1]
        headers["Content-Range"] = f"bytes {start}-{start + len(part) - 1}/{len(content)}"
        return 206, headers, part
