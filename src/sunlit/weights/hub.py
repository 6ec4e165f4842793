"""Pretrained models. `fetch` is the only code that downloads one; all else reads the disk."""

from dataclasses import dataclass
from pathlib import Path

from sunlit.errors import BadInput, MissingDependency, NotFound, require_extra

CHAIN_SCORER = "cross-encoder/ms-marco-MiniLM-L6-v2"
READER = "google/flan-t5-large"
BUNDLES = {"beam": (CHAIN_SCORER, READER)}
"""The models that each answerer uses unless it is given others."""
REVISIONS = {
    CHAIN_SCORER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    READER: "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a",
}
"""The commit at which each was measured. Any other model may name one, as `OWNER/MODEL@COMMIT`."""

# Weights and vocabularies only: no pickles, and no code.
_WANTED = ["*.safetensors", "*.json", "*.txt", "*.model", "*.jinja"]


@dataclass(frozen=True, slots=True)
class Fetched:
    models: dict[str, Path]
    """The folder of each. It can be copied to a machine without a network, and named there."""
    revisions: dict[str, str]
    """The commit of each that was downloaded."""


def fetch(name: str) -> Fetched:
    """Download an answerer's models, or any one model by its name on Hugging Face."""
    require_extra("neural", "transformers", "Fetching a model")
    from huggingface_hub.errors import HFValidationError

    folders = {}
    for model in BUNDLES.get(name, (name,)):
        try:
            folders[model] = _snapshot(model, offline=False)
        except HFValidationError:
            raise BadInput(f"{model!r} is not a model's name. Give beam, or OWNER/MODEL.") from None
        except OSError as error:
            raise NotFound(
                f"{model} could not be downloaded ({type(error).__name__}). "
                "Check its name, the network and the disk."
            ) from None
        if not any(folders[model].glob("*.safetensors")):
            raise BadInput(f"{model} has no safetensors weights, and Sunlit loads no other kind.")
    return Fetched(folders, {model: folder.name for model, folder in folders.items()})


def locate(name: str) -> Path:
    """The folder of a model that has been fetched, or the folder that `name` is."""
    require_extra("neural", "transformers", "A pretrained model")
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    try:
        return _snapshot(name, offline=True)
    except ValueError:
        raise NotFound(f"There is no model at {name}.") from None
    except OSError:
        bundle = next((key for key, models in BUNDLES.items() if name in models), name)
        raise MissingDependency(
            f"The model {name} is not on this machine. Download it with `sunlit fetch {bundle}`."
        ) from None


def _snapshot(name: str, *, offline: bool) -> Path:
    from huggingface_hub import snapshot_download

    model, _, revision = name.partition("@")
    return Path(
        snapshot_download(
            model,
            revision=revision or REVISIONS.get(model),
            allow_patterns=_WANTED,
            ignore_patterns=["*/*"],
            local_files_only=offline,
        )
    )
