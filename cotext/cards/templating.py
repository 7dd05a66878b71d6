"""The Jinja settings that the card and the report share."""

from collections.abc import Callable
from functools import cache

import jinja2


def render(template: str, finalize: Callable[[object], object], **values: object) -> str:
    """Each value passes through `finalize`, and is then escaped if the template is of HTML."""
    return _compiled(template, finalize).render(values)


@cache
def _compiled(template: str, finalize: Callable[[object], object]) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("cotext.cards"),
        autoescape=".html" in template,
        finalize=finalize,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
        optimized=False,  # a template is rendered once or twice, so compiling is most of the time
    )
    return environment.get_template(template)
