"""Inline formulas, in MathML or TeX, as one line of plain text."""

import html.entities
import re

from lxml import etree

from cotext.normalizers.cleaning import subscript, superscript

_TEX_DOCUMENT = re.compile(
    r"\\documentclass.{0,2000}?\\begin\{document\}(.{0,5000}?)\\end\{document\}", re.DOTALL
)
_TEX_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S| ")
_DEEPEST_GROUP = 50
# Most of TeX's symbols have the names of HTML's entities. These do not, or mean something else.
_TEX_SYMBOLS = {
    "cdot": "·",
    "infty": "∞",
    "neq": "≠",
    "to": "→",
    "partial": "∂",
    "circ": "°",
    "ldots": "…",
    "dots": "…",
    "cdots": "…",
    "sim": "~",
    "varepsilon": "ε",
    "quad": " ",
    **dict.fromkeys(",;: \\", " "),
    **dict.fromkeys(("!", "(", ")", "[", "]", "left", "right", "rm", "it", "bf", "cal"), ""),
}
_TEX_STYLE = re.compile(r"(?:math|text|bold|big|Big|display|operator|var(?=vec))\w*|[hm]box|bm")
_TEX_ACCENTS = {"bar": "\u0304", "overline": "\u0304", "hat": "\u0302", "tilde": "\u0303"}


def mathml_text(element: etree._Element) -> str:
    """The white space between its elements means nothing."""
    name = element.tag.rpartition("}")[2].lower()
    if name in ("annotation", "annotation-xml"):
        return ""
    parts = [mathml_text(child) for child in element]
    match name, parts:
        case "msup", [base, power]:
            return base + superscript(power)
        case "msub", [base, index]:
            return base + subscript(index)
        case "msubsup", [base, index, power]:
            return base + subscript(index) + superscript(power)
        case "mfrac", [numerator, denominator]:
            return _fraction(numerator, denominator)
        case "msqrt", _:
            return f"√({''.join(parts)})"
        case "mfenced", _:
            return element.get("open", "(") + ",".join(parts) + element.get("close", ")")
        case "mspace", _:
            return " "
    return (element.text or "").strip() + "".join(parts)


def tex_text(source: str) -> str:
    """Written as the same formula in MathML would be. An unknown command keeps its name."""
    if document := _TEX_DOCUMENT.search(source):
        source = document[1]
    tokens = _TEX_TOKEN.findall(" ".join(source.split()))[::-1]
    text = ""
    while tokens:
        text += _tex_term(tokens, 0)
    return text.strip()


def without_tex_documents(text: str) -> str:
    """Publishers wrap each formula in a whole LaTeX document, which also turns up as plain text."""
    return _TEX_DOCUMENT.sub(lambda document: tex_text(document[1]), text)


def _tex_term(tokens: list[str], depth: int) -> str:
    """Takes one symbol, group or command off the end of `tokens`."""

    def argument() -> str:
        while tokens and tokens[-1] == " ":
            tokens.pop()
        return _tex_term(tokens, depth + 1) if tokens and depth < _DEEPEST_GROUP else ""

    token = tokens.pop()
    if token == "{":
        terms = []
        while tokens and tokens[-1] != "}" and depth < _DEEPEST_GROUP:
            terms.append(_tex_term(tokens, depth + 1))
        del tokens[-1:]
        return "".join(terms)
    if token in ("^", "_"):
        script = argument()
        return script and (superscript(script) if token == "^" else subscript(script))
    if not token.startswith("\\"):
        return "" if token in "$}" else token.replace("~", " ")
    name = token[1:]
    if name in ("frac", "dfrac", "tfrac"):
        return _fraction(argument(), argument())
    if name == "sqrt":
        return f"√({argument()})"
    if name in _TEX_ACCENTS:
        return argument() + _TEX_ACCENTS[name]
    if _TEX_STYLE.fullmatch(name):
        return ""
    return _TEX_SYMBOLS.get(name, html.entities.html5.get(name.removeprefix("up") + ";", name))


def _fraction(*parts: str) -> str:
    return "/".join(part if part.isalnum() else f"({part})" for part in parts)
