"""Fetch a public corpus at its pinned commit, and check it."""

import os
from dataclasses import dataclass
from pathlib import Path

from zp_hf.corpora.cache import cache_folder
from zp_hf.errors import ZpError
from zp_hf.files.sources import MAX_SOURCE_BYTES, SourceFile, Wanted, digest, read_source
from zp_hf.files.writing import replacing

ATTEMPTS = 3
TIMEOUT_SECONDS = 30
_BUSY = (408, 429, 500, 502, 503, 504)


@dataclass(frozen=True)
class PinnedCorpus:
    """A GitHub repository at one commit.

    `digest` covers the data files, not the archive, because GitHub does not promise the same archive bytes twice.
    """

    repository_url: str
    commit: str
    digest: str
    wanted: Wanted

    @property
    def url(self) -> str:
        return f"{self.repository_url}/archive/{self.commit}.tar.gz"

    @property
    def archive_name(self) -> str:
        return f"{self.repository_url.rpartition('/')[2]}-{self.commit}.tar.gz"

    def read(self) -> list[SourceFile]:
        """Read the data files from the folder that `ZP_HF_CORPORA` names, or else from the cached download."""
        if folder := os.environ.get("ZP_HF_CORPORA"):
            archive = Path(folder, self.archive_name).expanduser()
            if not archive.is_file():
                raise ZpError(f"{archive}: no such file. Save {self.url} there, or unset ZP_HF_CORPORA to download it.")
        else:
            archive = cache_folder() / "downloads" / self.archive_name
            if not archive.is_file():
                return self._download(archive)
        return self._read_checked(archive)

    def _read_checked(self, archive: Path) -> list[SourceFile]:
        files, _ = read_source(archive, self.wanted)
        if digest(files) != self.digest:
            raise ZpError(f"{archive}: its data files are not those of the pinned commit. Fetch it again.")
        return files

    def _download(self, archive: Path) -> list[SourceFile]:
        import requests
        from urllib3.exceptions import HTTPError
        from urllib3.util import Retry

        archive.parent.mkdir(parents=True, exist_ok=True)
        retry = Retry(ATTEMPTS - 1, status_forcelist=_BUSY, backoff_factor=0.5, retry_after_max=300)
        with replacing(archive) as draft, requests.Session() as session:
            for scheme in ("http://", "https://"):
                session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
            for _ in range(ATTEMPTS):  # the client retries a refusal, but not a body that breaks off
                try:
                    with session.get(self.url, timeout=TIMEOUT_SECONDS, stream=True) as response:
                        response.raise_for_status()
                        draft.write_bytes(response.raw.read(MAX_SOURCE_BYTES))
                    return self._read_checked(draft)
                except ZpError, HTTPError:
                    cause = "what arrived was cut short or is not the pinned data"
                except requests.RequestException as error:
                    cause = str(error)
                    break
            raise ZpError(
                f"{self.url}: the download failed ({cause}). "
                f"Try again, or save it as {self.archive_name} in a folder and set ZP_HF_CORPORA to that folder."
            )
