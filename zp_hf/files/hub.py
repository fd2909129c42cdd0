"""Push to the Hugging Face Hub. Models and datasets may hold private text, so a repository is private by default."""

from collections.abc import Iterator
from contextlib import contextmanager

from huggingface_hub import HfApi
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import httpx

from zp_hf.errors import ZpError


def open_repository(repo_id: str, kind: str, private: bool, token: str | bool | None, how_to_publish: str) -> str:
    """Make the repository if it is new, and give its whole ID. A public one is refused if it should be `private`."""
    api = HfApi(token=token)
    with explained_push(repo_id):
        repo_id = api.create_repo(repo_id, repo_type=kind, private=private, exist_ok=True).repo_id
        if private and not api.repo_info(repo_id, repo_type=kind).private:
            raise ZpError(f"{repo_id} exists and is public. Name another, or pass {how_to_publish} if the data allows.")
    return repo_id


@contextmanager
def explained_push(repo_id: str | None, then: str = "try again") -> Iterator[None]:
    """Turn the Hub client's errors into one that says what to do."""
    try:
        yield
    except (httpx.HTTPError, HFValidationError, OSError) as error:
        remedy = f"Check the name, the network and `hf auth login`, then {then}"
        raise ZpError(f"cannot push to {repo_id or 'the Hub'} ({error}). {remedy}") from error
