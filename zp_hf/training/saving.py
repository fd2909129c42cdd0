"""Save and push without the `Trainer`'s pickle of its arguments, which holds the Hub token and local paths."""

from pathlib import Path
from typing import Any

import torch
from huggingface_hub import HfApi
from transformers import Trainer

from zp_hf.errors import ZpError
from zp_hf.files.hub import explained_push, open_repository


class SafelySavingTrainer(Trainer):
    """It saves no weights that have diverged, and pushes to a private repository unless told otherwise."""

    def _diverged(self) -> ZpError:
        return ZpError(f"training diverged by step {self.state.global_step}. Start again with a lower --learning_rate.")

    def _save(self, output_dir: str | None = None, state_dict: dict[str, torch.Tensor] | None = None) -> None:
        if not all(weight.isfinite().all() for weight in self.model.parameters() if weight.requires_grad):
            raise self._diverged()
        if self.args.should_save:
            self.model.save_pretrained(output_dir or self.args.output_dir, state_dict=state_dict)
            self.processing_class.save_pretrained(output_dir or self.args.output_dir)

    def init_hf_repo(self, token: str | None = None, private: bool | None = None) -> None:
        """Make the repository. One that is public is refused, unless `hub_private_repo` is False."""
        if self.is_world_process_zero():
            name = self.args.hub_model_id or Path(self.args.output_dir).absolute().name
            private = (self.args.hub_private_repo if private is None else private) is not False
            token = token or self.args.hub_token
            self.hub_model_id = open_repository(name, "model", private, token, "--hub_private_repo false")
            self.push_in_progress = None

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        args = self.args
        if not self.is_world_process_zero() or args.hub_strategy == "end":
            return
        self.callback_handler.on_push_begin(args, self.state, self.control)
        uploads: list[dict[str, Any]] = [{"ignore_patterns": ["*.pt", "*.pth", "*.bin", "trainer_state.json"]}]
        if args.hub_strategy != "every_save":
            name = "last-checkpoint" if args.hub_strategy == "checkpoint" else Path(checkpoint_folder).name
            uploads.append({"path_in_repo": name})
        with explained_push(self.hub_model_id, then="run the same command again to resume"):
            for upload in uploads:
                HfApi(token=args.hub_token).upload_folder(
                    repo_id=self.hub_model_id,
                    folder_path=checkpoint_folder,
                    commit_message=f"Training in progress, step {self.state.global_step}",
                    revision=args.hub_revision,
                    **upload,
                )
