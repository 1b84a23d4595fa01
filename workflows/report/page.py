"""A self-contained HTML page, and the pieces that the methods' views share."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..outputs import output_stream

_TEMPLATE_FOLDER = Path(__file__).with_name("templates")
# With autoescape, the user's text stays text wherever a template puts it.
_TEMPLATES = Environment(
    loader=FileSystemLoader(_TEMPLATE_FOLDER),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


class View(NamedTuple):
    """One example, ready to be shown.

    Args:
        template: A file in `templates/`.
        content: What that template gets as `content`.
        is_right: None where the example has no labels.
        content_with_uncited: What takes the place of `content` on request, where that leaves out uncited text.
    """

    template: str
    content: Any
    is_right: bool | None
    content_with_uncited: Any = None


class Section(NamedTuple):
    name: str
    view: View


class Arcs(NamedTuple):
    """Edges that one checkbox shows and hides.

    Args:
        name: The checkbox's label.
        style: A number, which picks a colour and a dash.
        pairs: The `data-node` numbers of each edge's ends.
        is_minor: Hidden at first, and drawn apart from the others.
    """

    name: str
    style: int
    pairs: list[tuple[int, int]]
    is_minor: bool = False


@dataclass(frozen=True)
class Report:
    """A page that works offline. In a notebook it shows itself.

    Args:
        html: The whole page, with its style and its script.
    """

    html: str

    def save(self, path: str | Path) -> None:
        """Write the page to a file, to be opened in a browser."""
        with output_stream(path) as stream:
            stream.write(self.html)

    def _repr_html_(self) -> str:
        return _TEMPLATES.get_template("notebook.html.jinja").render(page=self.html)


def make_report(title: str, sections: Sequence[Section], total: int) -> Report:
    """Join the sections into one page. `total` counts the examples that are not shown too."""
    script = (_TEMPLATE_FOLDER / "page.js").read_text("utf-8")
    # The page's policy lets only the script with this digest run, and nothing be fetched.
    script_digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    html = _TEMPLATES.get_template("page.html.jinja").render(
        title=title,
        sections=sections,
        total=total,
        num_wrong=sum(section.view.is_right is False for section in sections),
        script=script,
        script_digest=script_digest,
    )
    return Report(html)
