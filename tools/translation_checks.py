"""What a translation must keep from the English, and the traps that Arabic text must avoid."""

import re
from collections import Counter
from collections.abc import Iterator

from tools.passages import CODE, FORMULA, prose

ARABIC = "[ء-ي]"
PLACEHOLDER = r"\{[^{}]*\}"
NUMBER = r"(?<![A-Za-z_])\d+(?:[.,]\d+)*"

TRAPS = {
    "[یکەہ]": "has a Persian or Urdu letter: write ي, ك and ه",
    "[٠-٩۰-۹٫٬]": "has Arabic-Indic digits: the course uses 0-9, as code does",
    "[\ufb50-\ufdff\ufe70-\ufeff]": "has presentation forms, which defeat search and are shaped twice",
    "[\u00a0\u200b\u202a-\u202e]": "has an invisible character",
    rf"{ARABIC}[^A-Za-z\n]*?(?<![\w)□])[-−]\d": "has a plain negative number, which flips: write it as maths",
    rf"{ARABIC}[^A-Za-z\n]*?\d ?[-–−/×÷] ?\d": "has a plain range or sum, which flips: write it as maths or in words",
    rf"{ARABIC}[^A-Za-z\n]*?\de[-+]\d": "has a number with an exponent, which comes apart",
    rf"{ARABIC}[,;?]": "has Latin punctuation after an Arabic word: write ، ؛ ؟",
}


def faults(language: str, english: str, translation: str) -> list[str]:
    found = [
        f"differs from the English in its {kind}: {dict((original - kept) + (kept - original))}"
        for (kind, original), (_, kept) in zip(_kept(english), _kept(translation), strict=True)
        if original != kept
    ]
    if language == "ar":
        found += arabic_traps(translation)
        words = re.findall(r"[A-Za-z]{4,}", prose(re.sub(PLACEHOLDER, "", english)))
        if len(words) > 1 and not re.search(ARABIC, translation):
            found.append("is not in Arabic")
    return found


def arabic_traps(text: str) -> list[str]:
    found = [fault for pattern, fault in TRAPS.items() if re.search(pattern, prose(text))]
    formulas = re.findall(FORMULA, re.sub(CODE, "", text, flags=re.DOTALL), re.DOTALL)
    if any(re.search(ARABIC, formula) for formula in formulas):
        found.append("has Arabic inside maths, where it comes out reversed")
    return found


def _kept(text: str) -> Iterator[tuple[str, Counter]]:
    """Names may be repeated or replaced by a pronoun, so code and maths are compared as sets."""
    for kind, pattern in [
        ("code", CODE),
        ("maths", FORMULA),
        ("placeholders", PLACEHOLDER),
        ("links", r"\]\(.*?\)|</?\w+>"),
    ]:
        yield kind, Counter(set(re.findall(pattern, text, re.DOTALL)))
        text = re.sub(pattern, " ", text, flags=re.DOTALL)
    yield "numbers", Counter(set(re.findall(NUMBER, text)))
    yield "structure", Counter(re.findall(r"^#+ |^- |^> |\|", text, re.MULTILINE))
