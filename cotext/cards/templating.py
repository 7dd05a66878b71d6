"""The Jinja settings that the card and the report share."""

from collections.abc import Mapping
from typing import Any

import jinja2


def render(template: str, escaping: Mapping[str, Any], **values: object) -> str:
    """`escaping` holds the options by which a value stays text in the template's language."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("cotext.cards"),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
        optimized=False,  # each template is rendered once, so compiling is most of the time
        **escaping,
    )
    return environment.get_template(template).render(values)
