"""The shell of every page: one file that works offline, in which users' text stays text."""

import base64
import hashlib
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from talkturn.about import __version__
from talkturn.formulas import FORMULA_START
from talkturn.report import formatting
from talkturn.topics.names import topic_name

TEMPLATES = Path(__file__).with_name("templates")
COLOURS = 10  # In base.css. There are more labels, so a colour always stands beside its label.


def colour(index: int) -> str:
    return f"var(--colour-{index % COLOURS})"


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
    """Every page carries a copy, so indents and lines of comment are left out."""
    text = "".join((TEMPLATES / name).read_text(encoding="utf-8") for name in names)
    return Markup(re.sub(r"(?m)^(//.*|/\*.*\*/)?\n", "", re.sub(r"(?m)^ +", "", text)))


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
    environment.globals.update(version=__version__, colour=colour, formula=FORMULA_START)
    environment.filters["topic_name"] = topic_name
    for name in ("clock", "counted", "number", "percent", "spaced"):
        environment.filters[name] = getattr(formatting, name)
    return environment
