import base64
import json
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx2

CHECKOUT = Path(__file__).parents[1]
DIALECTS = CHECKOUT / "tests" / "data" / "treebank-dialects.psd"
DDQA_LIKE = CHECKOUT / "tests" / "data" / "ddqa-like.json"
KNP = CHECKOUT / "tests" / "data" / "shopping.knp"
FAST_FLAGS = ["--preset", "trial", "--learning_rate", "3e-3", "--head_learning_rate", "3e-3", "--bf16", "false",
              "--disable_tqdm", "true", "--use_cpu"]  # fmt: skip


@contextmanager
def no_file_over(size):
    """Stands in for a full disk: the system itself refuses the write, inside whichever library makes it."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def tree(number, word="走っ", pronoun="*pro*"):
    """A one-clause tree whose text is unique to `number`."""
    return f"( (IP-MAT (NP-SBJ {pronoun}) (NP-MSR (NUM {number})) (VB {word}) (AXD た)) (ID {number}_t;JP))\n"


def row(context, question, answer=None, label="pro-SBJ", start=None):
    """A row of npcmj_zp. Offsets are those of the first occurrence, unless `start` gives the predicate's."""
    return {
        "id": "row",
        "context": context,
        "question": question,
        "predicate_start": context.index(question) if start is None else start,
        "answers": {"text": [answer] if answer else [], "answer_start": [context.index(answer)] if answer else []},
        "label": label if answer else "none",
    }


def knp_text(name):
    """The KNP sample as a document of this name, whose text no other name shares."""
    return KNP.read_text(encoding="utf-8").replace("shop-", f"{name}-").replace("すぐ すぐ すぐ", f"{name} すぐ すぐ")


def knp_corpus(folder, change=lambda text: text):
    """A corpus with one such document in each split."""
    folder.mkdir()
    for name in ("train", "dev", "test"):
        (folder / f"{name}.knp").write_text(change(knp_text(name)), encoding="utf-8")
    return str(folder)


def tensors(processor, windows):
    import torch

    return {name: torch.from_numpy(array) for name, array in processor.collate(windows).items()}


def facts(document):
    """All that a Document says, but its scores, which rounding may change."""
    return json.loads(json.dumps(document.to_dict()), object_hook=lambda fields: fields | {"score": None})


class FakeHub:
    """The part of the Hub's API that a push uses. It keeps what was committed."""

    def __init__(self):
        self.private = {}
        self.files = {}
        self.uploads = []
        self.refuse_commits = self.unreachable = False
        self._blobs = {}

    def save(self, folder):
        for name, data in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        return str(folder)

    def handle(self, request):
        if self.unreachable:
            raise httpx2.ConnectError("no route")
        path, body = request.url.path, request.read()
        if path == "/api/repos/create":
            return self._create(json.loads(body))
        if path == "/api/validate-yaml":
            return httpx2.Response(200, json={})
        if "/preupload/" in path:
            files = [
                {"path": f["path"], "shouldIgnore": False, "uploadMode": "lfs" if f["size"] > 50_000 else "regular"}
                for f in json.loads(body)["files"]
            ]
            return httpx2.Response(200, json={"files": files})
        if path.endswith("/info/lfs/objects/batch"):
            objects = [
                blob | {"actions": {"upload": {"href": f"http://localhost/blob/{blob['oid']}"}}}
                for blob in json.loads(body)["objects"]
            ]
            return httpx2.Response(200, json={"objects": objects})
        if path.startswith("/blob/"):
            self._blobs[path.removeprefix("/blob/")] = body
            return httpx2.Response(200)
        if "/commit/" in path:
            return self._commit(body)
        if (repo := "/".join(path.split("/")[3:5])) in self.private:
            return httpx2.Response(200, json={"id": repo, "private": self.private[repo]})
        return httpx2.Response(404)

    def _create(self, asked):
        repo = f"{asked['organization']}/{asked['name']}"
        exists = repo in self.private
        self.private.setdefault(repo, bool(asked.get("private")) or asked.get("visibility") == "private")
        kind = "datasets/" if asked.get("type") == "dataset" else ""
        return httpx2.Response(409 if exists else 200, json={"url": f"https://huggingface.co/{kind}{repo}"})

    def _commit(self, body):
        if self.refuse_commits:
            return httpx2.Response(403, json={"error": "no write access"})
        for line in map(json.loads, body.splitlines()):
            if line["key"] == "file":
                self.files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            elif line["key"] == "lfsFile":
                self.files[line["value"]["path"]] = self._blobs[line["value"]["oid"]]
        self.uploads += [*self.files.values(), *self._blobs.values()]
        return httpx2.Response(200, json={"commitUrl": "https://huggingface.co/me/repo/commit/0", "commitOid": "0"})


@contextmanager
def running(*words):
    """Start `zp-hf serve` or `review` on a free port. Give its address and process, whose output is in `stdout`."""
    # A test run in the background ignores Ctrl-C, and the server would inherit that.
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); import zp_hf.cli; zp_hf.cli.main()"
    command = [sys.executable, "-c", code, *map(str, words), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            said = ""
            while not (address := re.search(r"http://\S+/", said)):
                said += (line := process.stdout.readline())
                assert line, said
            yield address[0], process
        finally:
            process.kill()


def analysis(folder):
    """Write a model's output for two texts. In the second, `😀` makes JavaScript's offsets differ from Python's."""
    from zp_hf import Document
    from zp_hf.files.jsonl import to_line
    from zp_hf.japanese.sentences import split_sentences
    from zp_hf.spans import Argument, Predicate

    def document(id, text, *heads):
        def span(words):
            return text.index(words), text.index(words) + len(words), words

        def argument(case, words, score):
            if words == "author":
                return Argument(case, True, exophor=words, score=score)
            return Argument(case, score < 0.9, *span(words), score=score)

        predicates = [Predicate(*span(head), arguments=[argument(*own) for own in each]) for head, *each in heads]
        return to_line(Document(id, text, split_sentences(text), predicates).to_dict())

    bought, ate = (
        ("買っ", ("ガ", "姉", 0.99), ("ヲ", "パン", 0.98)),
        ("食べ", ("ガ", "author", 0.4), ("ヲ", "パン", 0.7)),
    )
    lines = document("bread", "姉がパンを買った。すぐ食べた。", bought, ate) + document(
        "<b>",
        "😀<img src=x onerror=alert(1)>弟が傘を忘れた。経理に届けた。",
        ("忘れ", ("ガ", "弟", 0.95)),
        ("経", ("ヲ", "傘", 0.5)),
    )
    (path := folder / "texts.jsonl").write_text(lines, encoding="utf-8")
    return path
