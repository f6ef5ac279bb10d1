"""The shell of every page: one file that works offline, in which users' text stays text."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from talkturn.about import __version__
from talkturn.report import formatting

TEMPLATES = Path(__file__).with_name("templates")
# Paul Tol's "muted" colours and one of Okabe and Ito's, which colour-blind readers tell apart.
# There are more labels than colours, so a colour always stands beside its label.
PALETTE = (
    "#332288",
    "#44aa99",
    "#cc6677",
    "#ddcc77",
    "#117733",
    "#88ccee",
    "#882255",
    "#e69f00",
    "#aa4499",
    "#999933",
)


def colour(index: int) -> str:
    return PALETTE[index % len(PALETTE)]


def render_page(
    template: str,
    *,
    title: str,
    data: Any = None,
    styles: Sequence[str] = (),
    scripts: Sequence[str] = (),
    **context: Any,
) -> str:
    """Fill a template that extends base.html. `styles` and `scripts` name files beside it.

    Scripts find `data` as the constant `DATA`. The page's policy lets no other script run, and
    lets nothing be fetched.
    """
    script, digest = _script(("base.js", *scripts))
    shell = {"style": _joined(("base.css", *styles)), "script": script, "script_digest": digest}
    return _environment().get_template(template).render(title=title, data=data, **shell, **context)


@cache
def _joined(names: tuple[str, ...]) -> Markup:
    return Markup("".join((TEMPLATES / name).read_text(encoding="utf-8") for name in names))


@cache
def _script(names: tuple[str, ...]) -> tuple[Markup, str]:
    script = _joined(names)
    return script, base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals.update(version=__version__, colour=colour)
    for name in ("clock", "counted", "number", "percent", "spaced"):
        environment.filters[name] = getattr(formatting, name)
    return environment
