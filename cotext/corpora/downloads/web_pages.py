"""Tells a web page from data. Servers label either as the other, so the content decides."""

import re

HEAD_BYTES = 4096
# A byte order mark, then any of white space, an XML declaration and comments.
_PROLOGUE = rb"(?:\xef\xbb\xbf)?(?:\s|<\?xml[^>]*>|<!--.*?-->)*+"
_PAGE = re.compile(
    _PROLOGUE + rb"<(?:!doctype\s+html|html|head|body|meta|script|iframe|frameset)[\s/>]",
    re.IGNORECASE | re.DOTALL,
)
# A line of a corpus may start like this too, so the server must also have called it HTML.
_FRAGMENT = re.compile(
    _PROLOGUE + rb"<(?:!--|(?:title|link|style|h[1-6]|div|center|form|table|pre|br|[abp])[\s/>])",
    re.IGNORECASE | re.DOTALL,
)


def is_web_page(start: bytes, content_type: str = "") -> bool:
    """By the first `HEAD_BYTES` of an answer, and its `Content-Type` where that is known."""
    start = start[:HEAD_BYTES]
    return bool(_PAGE.match(start) or ("html" in content_type.lower() and _FRAGMENT.match(start)))
