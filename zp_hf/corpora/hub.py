"""Push to the Hugging Face Hub."""

from collections.abc import Iterator
from contextlib import contextmanager

from huggingface_hub import HfApi
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import httpx

from zp_hf.corpora.prepare import PreparedDataset
from zp_hf.errors import ZpError


def push_dataset(prepared: PreparedDataset, repo_id: str, public: bool = False) -> str:
    """Upload every config and the card in one commit, and return the repository's address.

    Corpus texts are often not free to share, so the data goes to a public repository only if `public` is set.
    """
    api = HfApi()
    with explained_push(repo_id):
        url = api.create_repo(repo_id, repo_type="dataset", private=not public, exist_ok=True)
        if not public and not api.dataset_info(url.repo_id).private:
            raise ZpError(
                f"{url.repo_id} exists and is public. Name another, or pass --public if the texts' terms allow."
            )
        api.upload_folder(repo_id=url.repo_id, repo_type="dataset", folder_path=prepared.folder)
    return str(url)


@contextmanager
def explained_push(repo_id: str | None, then: str = "try again") -> Iterator[None]:
    """Turn the Hub client's errors into one that says what to do."""
    try:
        yield
    except (httpx.HTTPError, HFValidationError, OSError) as error:
        remedy = f"Check the name, the network and `hf auth login`, then {then}"
        raise ZpError(f"cannot push to {repo_id or 'the Hub'} ({error}). {remedy}") from error
