"""Copy a class's code into a checkpoint. transformers loads only flat folders, so imports are rewritten on the way."""

import inspect
import os
import re
from pathlib import Path

_RELATIVE_IMPORT = re.compile(r"^(?P<indent>[ \t]*)from (?P<dots>\.+)(?P<module>[\w.]+) import", re.MULTILINE)


def export_code(exported_class: type, folder: str | os.PathLike[str]) -> str:
    """Write the class's file, and all that it imports, side by side into `folder`.

    Returns:
        The class's entry for a config's `auto_map`, such as `"modeling_git.GITForMultiHopQA"`.
    """
    class_file = Path(inspect.getfile(exported_class))
    Path(folder).mkdir(parents=True, exist_ok=True)
    pending = [class_file]
    exported = set()
    while pending:
        source_file = pending.pop()
        if source_file in exported:
            continue
        exported.add(source_file)
        source = source_file.read_text(encoding="utf-8")
        for match in _RELATIVE_IMPORT.finditer(source):
            package = source_file.parents[len(match["dots"]) - 1]
            pending.append(package.joinpath(*match["module"].split(".")).with_suffix(".py"))
        flat_source = _RELATIVE_IMPORT.sub(_as_sibling_import, source)
        Path(folder, source_file.name).write_text(flat_source, encoding="utf-8")
    return f"{class_file.stem}.{exported_class.__name__}"


def _as_sibling_import(match: re.Match[str]) -> str:
    file_name = match["module"].rpartition(".")[2]
    return f"{match['indent']}from .{file_name} import"
