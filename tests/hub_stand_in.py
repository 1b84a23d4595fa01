"""As much of the Hub's HTTP interface as pushing and loading need, on loopback."""

import base64
import hashlib
import itertools
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

from card_rules import metadata_errors

TOKEN, READ_TOKEN = "may-write", "may-read"
_COMMIT_NUMBERS = itertools.count()  # Shared by all stand-ins, since the tests share a cache that is keyed on commits.
_KIND = r"(?P<kind>model|dataset|space)s/"
_REPO = r"(?P<repo>[\w.-]+/[\w.-]+?)"


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.snapshots, self.large_files = {}, {}, {}
        self.failing = None  # a pattern of paths that get a server error
        self.failure = (500, "The stand-in is failing")  # that error's status and words
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def files(self, repo, kind="model", revision="main"):
        return self.snapshots[self.repos[kind, repo]["refs"].get(revision, revision)]

    def clone(self, repo, folder, kind="model"):
        """Write a repository's files into a new folder, as git would."""
        for name, data in self.files(repo, kind).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        return str(folder)

    def snapshot(self, files):
        sha = hashlib.sha1(str(next(_COMMIT_NUMBERS)).encode()).hexdigest()
        self.snapshots[sha] = files
        return sha


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle_any(self):
        self.hub, address = self.server, urlsplit(self.path)
        self.query = parse_qs(address.query)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.hub.failing and re.search(self.hub.failing, address.path):
            return self.refuse(*self.hub.failure)
        is_writing = (
            self.command == "POST"
            and not address.path.endswith(("validate-yaml", "batch"))
            and "paths-info" not in address.path
        )
        if is_writing and (token := self.headers.get("Authorization")) != f"Bearer {TOKEN}":
            return self.reply({"error": "No"}, 403 if token == f"Bearer {READ_TOKEN}" else 401)
        for pattern, route in [
            (r"/api/repos/create", self.create),
            (r"/api/whoami-v2", lambda: self.reply({"name": "me"})),
            (r"/api/validate-yaml", self.validate),
            (r".*/info/lfs/objects/batch", self.large_file_batch),
            (r"/large/(?P<oid>\w+)", self.large_file),
            (
                rf"/api/{_KIND}{_REPO}/(?P<action>preupload|commit|branch|tree|paths-info|revision)/(?P<revision>[^/]+)/?(?P<path>.*)",
                self.api,
            ),
            (rf"/api/{_KIND}{_REPO}", self.api),
            (rf"/(?:{_KIND})?{_REPO}/resolve/(?P<revision>[^/]+)/(?P<path>.+)", self.resolve),
        ]:
            if match := re.fullmatch(pattern, address.path):
                try:
                    return route(**{name: unquote(part) for name, part in match.groupdict().items() if part})
                except KeyError:
                    return self.reply({}, 404, {"X-Error-Code": "RepoNotFound"})
        return self.reply({}, 404)

    do_GET = do_HEAD = do_POST = do_PUT = handle_any

    def reply(self, content, status=200, headers=None):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        if wanted := status == 200 and re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            content, status = content[int(wanted[1]) : int(wanted[2] or len(content)) + 1], 206
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else content)

    def refuse(self, status, reason):
        self.reply({"error": reason}, status, {"X-Error-Message": reason})

    def validate(self):
        request = json.loads(self.body)
        errors = metadata_errors(request["content"], request["repoType"])
        self.reply({"errors": [{"message": error} for error in errors], "warnings": []}, 400 if errors else 200)

    def create(self):
        request = json.loads(self.body)
        kind, repo = request.get("type") or "model", f"{request.get('organization') or 'me'}/{request['name']}"
        private, exists = (
            request.get("private") or request.get("visibility") == "private",
            (kind, repo) in self.hub.repos,
        )
        self.hub.repos.setdefault(
            (kind, repo), {"private": private, "refs": {"main": self.hub.snapshot({})}, "commits": 0}
        )
        self.reply({"url": f"{self.hub.url}/{f'{kind}s/' * (kind != 'model')}{repo}"}, 409 if exists else 200)

    def large_file_batch(self):
        objects = json.loads(self.body)["objects"]
        self.reply(
            {"objects": [o | {"actions": {"upload": {"href": f"{self.hub.url}/large/{o['oid']}"}}} for o in objects]}
        )

    def large_file(self, oid):
        self.hub.large_files[oid] = self.body
        self.reply({})

    def api(self, kind, repo, action="revision", revision="main", path=""):
        state = self.hub.repos[kind, repo]
        if action == "branch":
            state["refs"].setdefault(revision, state["refs"]["main"])
            return self.reply({})
        files, sha = self.hub.files(repo, kind, revision), state["refs"].get(revision, revision)
        entries = [
            {"type": "file", "path": name, "size": len(data), "oid": hashlib.sha1(data).hexdigest()}
            for name, data in files.items()
        ]
        if action == "preupload":
            names = [each["path"] for each in json.loads(self.body)["files"]]
            modes = ["lfs" if name.endswith((".safetensors", ".parquet")) else "regular" for name in names]
            return self.reply(
                {
                    "files": [
                        {"path": n, "uploadMode": m, "shouldIgnore": False} for n, m in zip(names, modes, strict=True)
                    ]
                }
            )
        if action == "commit":
            return self.commit(state, repo, revision, dict(files))
        if action == "paths-info":
            return self.reply(
                [each for each in entries if each["path"] in parse_qs(self.body.decode()).get("paths", ())]
            )
        if action == "tree":
            found = [each for each in entries if each["path"].startswith(path and f"{path}/")]
            return self.reply(found) if found or not path else self.reply({}, 404, {"X-Error-Code": "EntryNotFound"})
        siblings = [{"rfilename": name} for name in files]
        return self.reply({"id": repo, "sha": sha, "private": state["private"], "tags": [], "siblings": siblings})

    def commit(self, state, repo, revision, files):
        for line in map(json.loads, self.body.splitlines()):
            kind, value = line["key"], line["value"]
            if kind == "header" and value.get("parentCommit") not in (None, state["refs"][revision]):
                return self.refuse(412, "A commit has happened since. Please refresh and try again.")
            if kind == "deletedFile":
                del files[value["path"]]
            elif kind != "header":
                files[value["path"]] = (
                    base64.b64decode(value["content"]) if kind == "file" else self.hub.large_files[value["oid"]]
                )
        is_request = "create_pr" in self.query
        state["refs"]["refs/pr/1" if is_request else revision] = sha = self.hub.snapshot(files)
        state["commits"] += 1
        request = f"{self.hub.url}/{repo}/discussions/1" if is_request else None
        return self.reply(
            {"commitUrl": f"{self.hub.url}/{repo}/commit/{sha}", "commitOid": sha, "pullRequestUrl": request}
        )

    def resolve(self, repo, revision, path, kind="model"):
        files = self.hub.files(repo, kind, revision)
        headers = {"X-Repo-Commit": self.hub.repos[kind, repo]["refs"].get(revision, revision)}
        if path not in files:
            return self.reply({}, 404, headers | {"X-Error-Code": "EntryNotFound"})
        return self.reply(files[path], headers=headers | {"ETag": f'"{hashlib.sha1(files[path]).hexdigest()}"'})
