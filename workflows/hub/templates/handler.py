"""Runs this repository's reader on a Hugging Face Inference Endpoint.

A request is `{"inputs": ..., "parameters": {...}}`. Its inputs are one example, as in the card, or a list of them. Its
parameters are optional, and are the options of the pipeline's call, such as `evidence`.
"""

from typing import Any

from transformers import AutoConfig, pipeline


class EndpointHandler:
    def __init__(self, path: str = ".") -> None:
        config = AutoConfig.from_pretrained(path, trust_remote_code=True)
        self.reader = pipeline(config.task, model=path, trust_remote_code=True)

    def __call__(self, request: dict[str, Any]) -> Any:
        """Return a result for an example, and a list of results for a list."""
        if "inputs" not in request:
            raise ValueError('expected a request such as {"inputs": example}')
        options = dict(request.get("parameters") or {})
        options.pop("num_workers", None)  # A request may not start processes.
        return self.reader(request["inputs"], **options)
