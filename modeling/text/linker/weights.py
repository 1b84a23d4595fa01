"""Where the linker's weights are. A config names them by their digest, so a reader keeps those it was trained with.

`linker.safetensors`, beside this file, is written by `scripts/remake/linker/remake.py`. Its ranker learned from GAP
(Webster et al., 2018; Apache-2.0) and LitBank (Bamman et al., 2020; CC BY 4.0). Its tagger learned from the labels that
spaCy's en_core_web_sm (MIT) gave to their texts, and to some of FairytaleQA's (Apache-2.0), HotpotQA's (CC BY-SA 4.0)
and bAbI's (CC BY 3.0). Both also learned from model-written texts.
"""

import hashlib
from pathlib import Path

from ...common.checkpoints.downloads import find_file
from ...common.errors import InputError

LINKER_WEIGHTS_NAME = "linker.safetensors"
SHIPPED_WEIGHTS = Path(__file__).with_name(LINKER_WEIGHTS_NAME)  # A checkpoint's code has no such file beside it.
SHIPPED_DIGEST = "d8fe0466282e9dd0"

_weights_by_digest: dict[str, bytes] = {}


def register_weights(weights: bytes) -> str:
    """Let `find_weights` give these contents of a linker's file from now on, and return their digest."""
    digest = hashlib.sha256(weights).hexdigest()[: len(SHIPPED_DIGEST)]
    _weights_by_digest.setdefault(digest, weights)
    return digest


def find_weights(digest: str = SHIPPED_DIGEST, checkpoint: str = "", revision: str | None = None) -> bytes:
    """The contents of the linker's file that has this digest.

    Args:
        digest: A config's `linker_digest`.
        checkpoint: The folder or the Hub's repository to look in, if the file is neither registered nor ours.
        revision: The commit of that repository.
    """
    if digest not in _weights_by_digest and SHIPPED_WEIGHTS.is_file():
        register_weights(SHIPPED_WEIGHTS.read_bytes())
    if digest not in _weights_by_digest and checkpoint:
        file = find_file(checkpoint, LINKER_WEIGHTS_NAME, revision=revision)
        if file is not None:
            register_weights(Path(file).read_bytes())
    if digest not in _weights_by_digest:
        raise InputError(
            f"the config's linker_digest is {digest}, and no such linker was found: load the processor of the "
            f"checkpoint that has its {LINKER_WEIGHTS_NAME}"
        )
    return _weights_by_digest[digest]
