"""Model files from the Hugging Face cache, downloaded the first time."""

import os
from pathlib import Path

from mindprint.errors import Unavailable


def model_file(repository: str, name: str) -> Path:
    """A cached file is used without asking the network."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(repository, name), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(repository, name))
    except Exception as error:  # The hub raises those of its HTTP client, and more.
        raise Unavailable(
            f"The model {repository} is not cached and could not be downloaded "
            f"({type(error).__name__}). Connect to the internet once and run this again, or copy "
            "the Hugging Face cache (~/.cache/huggingface, or HF_HOME) from a machine that has it. "
            "Nothing you observed is lost."
        ) from error
