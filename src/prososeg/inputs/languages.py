"""Language names and tags as short codes."""

import re

from prososeg.errors import ProsoSegError

# Whisper's names and codes that are not ISO 639's, and varieties that count as their language.
_ALIASES = {
    "arb": "ar", "arz": "ar", "cantonese": "yue", "cmn": "zh", "farsi": "fa", "fil": "tl", "filipino": "tl",
    "greek": "el", "iw": "he", "jw": "jv", "mandarin": "zh", "myanmar": "my", "nb": "no", "nob": "no",
    "nynorsk": "nn", "occitan": "oc",
}  # fmt: skip


def language_code(name: object) -> str | None:
    """Turn "english", "en-US" or "eng" into "en". None for anything that names no language."""
    first = re.match(r"[\s<|]*([a-z]+)(?![^\W_])", name.lower()) if isinstance(name, str) else None
    if first is None or first[1] in ("und", "mul", "unk"):
        return None
    is_prose = re.match(r"\s+[^\W\d_]{3}", first.string[first.end() :])  # "no such language", but not "en US"
    if len(first[1]) == 1 or (is_prose and len(first[1]) <= 3):
        return None
    return _ALIASES.get(first[1]) or (first[1] if len(first[1]) == 2 else _iso_code(first[1]))


def _iso_code(spelling: str) -> str | None:
    """The shortest code of a name or a three-letter code. A code that is not listed stands as it is."""
    import iso639  # slow to import

    form = spelling if len(spelling) == 3 else spelling.title()
    if iso639.is_language(form):
        return iso639.Lang(form).pt1 or iso639.Lang(form).pt3 or None
    return spelling if len(spelling) == 3 else None


def checked_language(name: str | None) -> str | None:
    """The code of a language that a user asks for. None or "auto" leaves it open."""
    code = language_code(name)
    if name and code is None and name != "auto":
        raise ProsoSegError(f"{name!r} is not a language; give a code such as en or zh")
    return code
