import io
import tarfile
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import PurePosixPath

import pytest
from helpers import tree

from zp_hf import ZpError
from zp_hf.corpora.catalog import KEYAKI
from zp_hf.files.sources import SourceFile, digest

TREES = "".join(map(tree, range(200))).encode()


def archive(data=TREES, level=9):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=level) as tar:
        member = tarfile.TarInfo("Trees-abc/treebank/a.psd")
        member.size = len(data)
        tar.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A pinned corpus on a loopback server, and the list of (status, announced length, body) that it answers with."""
    replies = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, length, body = replies.pop(0) if self.path == "/Trees/archive/abc.tar.gz" else (404, 0, b"")
            self.send_response(status)
            if status == 429:
                self.send_header("Retry-After", "7")
            if length is not None:
                self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(body)

    monkeypatch.setenv("ZP_HF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("ZP_HF_CORPORA", raising=False)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        pinned = digest([SourceFile(PurePosixPath("a.psd"), "", TREES)])
        url = f"http://127.0.0.1:{server.server_port}/Trees"
        yield replace(KEYAKI, repository_url=url, commit="abc", digest=pinned), replies
        server.shutdown()


@pytest.mark.parametrize("level", [1, 9])
def test_a_download_is_checked_by_its_data_and_fetched_once(served, level):
    corpus, replies = served
    replies.append((200, None, archive(level=level)))
    assert [file.data for file in corpus.read() + corpus.read()] == [TREES, TREES]


def test_a_busy_server_is_left_alone_for_as_long_as_it_asks(served, monkeypatch):
    (corpus, replies), waits = served, []
    monkeypatch.setattr("urllib3.util.retry.time.sleep", waits.append)
    replies += [(429, 0, b""), (200, None, archive())]
    assert (corpus.read()[0].data, waits) == (TREES, [7])


def test_cut_connections_are_retried(served):
    corpus, replies = served
    whole = archive()
    replies += [(200, len(whole), whole[:300]), (200, None, whole[:300]), (200, len(whole), whole)]
    assert corpus.read()[0].data == TREES


@pytest.mark.parametrize(
    ("reply", "cause"),
    [((200, 9999, archive()[:300]), "cut short"), ((200, None, archive(b"other")), "pinned"), ((503, 0, b""), "503")],
)
def test_a_failed_download_names_the_remedy_and_leaves_nothing(served, tmp_path, reply, cause):
    corpus, replies = served
    replies += [reply] * 3
    with pytest.raises(ZpError, match=f"{cause}.*ZP_HF_CORPORA"):
        corpus.read()
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_the_corpora_folder_replaces_the_network(served, tmp_path, monkeypatch):
    corpus, _ = served
    monkeypatch.setenv("ZP_HF_CORPORA", str(tmp_path))
    with pytest.raises(ZpError, match=r"Trees-abc\.tar\.gz: no such file"):
        corpus.read()
    (tmp_path / "Trees-abc.tar.gz").write_bytes(archive(b"other"))
    with pytest.raises(ZpError, match="not those of the pinned commit"):
        corpus.read()
    (tmp_path / "Trees-abc.tar.gz").write_bytes(archive())
    assert corpus.read()[0].data == TREES
