"""The ways in which people write one number, in Arabic and in English."""

import re
from dataclasses import dataclass

import numpy as np

# Arabic, Persian and full-width digits; the look-alikes of minus, comma, per cent and space.
PLAIN = {
    **{chr(zero + digit): str(digit) for zero in (0x660, 0x6F0, 0xFF10) for digit in range(10)},
    **dict.fromkeys("−–－", "-"),
    **dict.fromkeys("\xa0\u2009\u202f\n", " "),
    **{"،": ",", "．": ".", "٪": "%", "’": "'"},
}

MISSING = {
    *("", "-", "--", "---", "—", "ـ", "_", ".", "..", "...", "…", "?", "؟"),
    *("na", "n/a", "n.a.", "n.a", "<na>", "nan", "null", "none", "nil", "missing", "unknown", "\\n"),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
    *("غير متوفر", "غير متوفرة", "غير متاح", "غير متاحة", "غير معروف", "غير محدد", "غ/م", "غ.م"),
    *("لا يوجد", "لايوجد", "لا توجد", "لا ينطبق", "مفقود", "فارغ"),
}

# Each line holds the spellings of one unit, which goes by the first.
SPELLINGS = (
    "%",
    "$ US$ USD دولار",
    "€ EUR يورو",
    "£ GBP EGP LE E£ ج.م جنيه",
    "ريال ﷼ \u20c1 SAR SR QAR OMR YER ر.س ر.ق ر.ع ر.ي",
    "درهم AED MAD د.إ د.م",
    "دينار KWD KD BHD JOD JD IQD DZD TND LYD د.ك د.ب د.أ د.ا د.ع د.ج د.ت د.ل",
    "ليرة SYP LBP ₺ ل.س ل.ل",
    "₪ شيكل",
    "¥",
    "₹",
)
UNITS = {"": ""} | {word.upper(): line.split()[0] for line in SPELLINGS for word in line.split()}

PARTS = re.compile(r"(?P<before>\D*?)(?P<digits>[.,٫]?\d(?:[\d.,٫٬' ]*\d)?\.?(?:[eE][+-]?\d+)?)(?P<after>\D*)")
SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}  # Accountants write -5 as (5).
OTHER_MARK = {".": ",", ",": "."}
DIGITS = {
    mark: re.compile(rf"(?:\d*|[1-9]\d{{0,2}}([{other}٬' ])\d{{3}}(?:\1\d{{3}})*)(?:[{mark}٫]\d*)?(?:[eE][+-]?\d+)?")
    for mark, other in OTHER_MARK.items()
}


@dataclass(frozen=True)
class Form:
    """How a number is written."""

    digits: str  # With their separators, but without the sign or the unit.
    start: int  # Where the digits begin.
    sign: int
    unit: str
    marks: str  # The decimal marks that it can be read with: ".", "," or both.
    doubtful: bool  # Whether the two marks give different values, as for 1,234.


def plain(text: str) -> str:
    if text.isascii():
        return text.replace("\n", " ")
    # On a long text, a few dozen replacements are several times faster than one str.translate.
    for written, meant in PLAIN.items():
        text = text.replace(written, meant)
    return text


def form_of(text: str) -> Form | None:
    """The form of a `plain` text, or None if it is not a number."""
    parts = PARTS.fullmatch(text) if len(text) < 100 else None
    if parts is None:
        return None
    around = parts["before"] + parts["after"]
    sign = SIGNS.get(re.sub(r"[^-+()]", "", around))
    unit = UNITS.get(re.sub(r"[-+() ]|(?<=\w)\.(?= *$)", "", around).upper())
    marks = "".join(mark for mark, pattern in DIGITS.items() if pattern.fullmatch(parts["digits"]))
    if sign is None or unit is None or not marks:
        return None
    doubtful = len(marks) == 2 and any(mark in parts["digits"] for mark in marks)
    return Form(parts["digits"], parts.start("digits"), sign, unit, marks, doubtful)


def values_of(letters: np.ndarray, form: Form, mark: str) -> np.ndarray:
    """The values of numbers that share one form, given as one row of ASCII codes each."""
    kept = {place: char for place, char in enumerate(form.digits) if char not in OTHER_MARK[mark] + "٬' "}
    digits = letters.take([form.start + place for place in kept], axis=1)
    digits[:, [char in (mark, "٫") for char in kept.values()]] = ord(".")
    with np.errstate(over="ignore"):
        return form.sign * digits.view(f"S{len(kept)}").ravel().astype(float)


def is_number(cell: str) -> bool:
    return form_of(plain(cell)) is not None


def is_missing(cell: str) -> bool:
    return plain(cell).lower() in MISSING
