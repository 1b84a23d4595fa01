"""Starting the page's server, on this machine alone unless a password guards it."""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from ipaddress import ip_address
from typing import TYPE_CHECKING, Any

from ..arguments import ModelArguments
from ..errors import UsageError, first_line
from ..retrieval.indexing import MAX_FILE_SIZE

if TYPE_CHECKING:
    from gradio import Blocks

logger = logging.getLogger(__name__)

PASSWORD_VARIABLE = "EDGEWISE_PASSWORD"
USER_NAME = "edgewise"
LOOPBACK = "127.0.0.1"


def serve(
    paths: str | Sequence[str] = (),
    *,
    host: str | None = None,
    port: int | None = None,
    password: str | None = None,
    models: Sequence[str] = (),
    device: str | None = None,
    bf16: bool = False,
    int8: bool = False,
    float32: bool = False,
    block: bool = True,
    **index_options: Any,
) -> "Blocks":
    """Serve a page on which to try the three readers, with Gradio's HTTP API and MCP tools.

    Args:
        paths: Files and folders that every visitor may ask about. Without any, visitors bring their own.
        host: The address to listen on: 127.0.0.1 by default, and all of them in a Space. Outside a Space, any but the
            loopback needs a password.
        port: By default, the first free one from 7860.
        password: That of the user `edgewise`. By default, the variable `EDGEWISE_PASSWORD`, if it is set.
        models: Checkpoints, each of which takes the place of the ready-made reader for its task.
        device: Where the readers run. By default, on the first accelerator.
        bf16: Run them in bfloat16.
        int8: Run them in int8, on the CPU.
        float32: Run the ready-made ones in full precision, and not in the fastest.
        block: Return only once the server is stopped. Otherwise, stop it with the result's `close`.
        index_options: Those of `index_documents`, such as `exclude`. Its `max_file_size` also limits an upload.

    Returns:
        The Gradio app. Its address is its `local_url`.
    """
    password = password or os.environ.get(PASSWORD_VARIABLE)
    host = _checked_host(host, password)
    if not (find_spec("gradio") and find_spec("mcp")):
        raise UsageError('serve needs Gradio: install the extra, as in pip install ".[serve]" in a clone of edgewise')
    from .app import build_app
    from .readers import Readers

    paths = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    readers = Readers(
        paths, models, ModelArguments(device=device, bf16=bf16, int8=int8, float32=float32), index_options
    )
    if paths:
        readers.index(paths)  # Now, so that a mistake reaches whoever starts the server.
    app = build_app(readers)
    _launch(app, host, port, password, index_options.get("max_file_size", MAX_FILE_SIZE))
    logger.info("serving on %s%s", app.local_url, f", to the user {USER_NAME}" if password else "")
    if block:
        app.block_thread()
    return app


def _checked_host(host: str | None, password: str | None) -> str:
    """A Space's own settings decide who may see it."""
    is_space = bool(os.environ.get("SPACE_ID"))
    host = host or ("0.0.0.0" if is_space else LOOPBACK)
    is_loopback = host == "localhost"
    with suppress(ValueError):
        is_loopback = ip_address(host.strip("[]")).is_loopback
    if not (is_loopback or password or is_space):
        raise UsageError(f"on {host}, other machines could read the documents; set a password in {PASSWORD_VARIABLE}")
    return host


def _launch(app: "Blocks", host: str, port: int | None, password: str | None, max_megabytes: int) -> None:
    """Each option that Gradio would otherwise take from the environment, and that could open the server, is given."""
    try:
        app.launch(
            server_name=host,
            server_port=port,
            auth=(USER_NAME, password) if password else None,
            max_file_size=f"{max_megabytes}mb",
            mcp_server=True,
            share=False,
            ssr_mode=False,
            enable_monitoring=False,
            footer_links=["api"],
            quiet=True,
            prevent_thread_lock=True,
        )
    except OSError as error:
        cause = f"port {port} is taken, or the address is not this machine's" if port else first_line(error)
        raise UsageError(f"cannot listen on {host}: {cause}") from None
