"""Push a prepared dataset to the Hugging Face Hub."""

from huggingface_hub import HfApi

from zp_hf.corpora.prepare import PreparedDataset
from zp_hf.errors import ZpError


def push_dataset(prepared: PreparedDataset, repo_id: str, public: bool = False) -> str:
    """Upload both configs and the card in one commit, and return the repository's address.

    Treebank texts are often not free to share, so the data goes to a public repository only if `public` is set.
    """
    api = HfApi()
    url = api.create_repo(repo_id, repo_type="dataset", private=not public, exist_ok=True)
    if not public and not api.dataset_info(url.repo_id).private:
        raise ZpError(f"{url.repo_id} exists and is public. Name another, or pass --public if the texts' terms allow.")
    api.upload_folder(repo_id=url.repo_id, repo_type="dataset", folder_path=prepared.folder)
    return str(url)
