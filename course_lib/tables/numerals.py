"""The ways in which people write one number, in Arabic and in English."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

# Arabic, Persian and full-width digits; the look-alikes of minus, comma, per cent and space.
PLAIN = {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0, 0xFF10) for digit in range(10)}
PLAIN |= dict(zip("−–－،．٪’\xa0\u2009\u202f\n", "---,.%'    ", strict=True))

NO_RESULT = "=?"  # Stands for a formula that was saved without its result.
MISSING = re.compile(
    r"[\W_ـ]*|n[./]?a\.?|<na>|nan|null|none|nil|missing|unknown|\\n|#(n/a|div/0!|value!|ref!|num!|name\?|null!)"
    r"|غير (متوفرة?|متاحة?|معروف|محدد)|غ[./]م|لا ?(يوجد|توجد|ينطبق)|مفقود|فارغ",
    re.IGNORECASE,
)

# Between two commas are the spellings of one unit, which goes by the first.
SPELLINGS = (
    "%, $ US$ USD دولار, € EUR يورو, £ GBP, EGP LE E£ ج.م جنيه, SAR SR ريال ﷼ \u20c1 ر.س, QAR ر.ق, OMR ر.ع, YER ر.ي, "
    "AED درهم د.إ, MAD د.م, دينار, KWD KD د.ك, BHD د.ب, JOD JD د.أ د.ا, IQD د.ع, DZD د.ج, TND د.ت, LYD د.ل, "
    "ليرة, SYP ل.س, LBP ل.ل, ₺, ₪ شيكل, ¥, ₹, هـ ه AH, م AD"
)
UNITS = {"": ""} | {word: unit.split()[0] for unit in SPELLINGS.split(",") for word in unit.split()}
POWERS = {"k": 3, "K": 3, "ألف": 3, "M": 6, "مليون": 6, "million": 6, "B": 9, "bn": 9, "مليار": 9, "billion": 9}
SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}  # Accountants write -5 as (5).
OTHER_MARK = {".": ",", ",": "."}
PARTS = re.compile(
    r"(?P<before>\D*?)(?P<digits>[.,٫]?\d(?:[\d.,٫٬' ]*\d)?\.?(?P<exponent>[eE][+-]?\d+)?)"
    rf"(?(exponent)|(?: ?(?P<power>{'|'.join(POWERS)})\b)?)(?P<after>\D*?)\**"
)
DIGITS = {
    mark: re.compile(rf"(\d*|[1-9]\d{{0,2}}([{other}٬' ])(\d\d,)*\d{{3}}(\2\d{{3}})*)([{mark}٫]\d*)?([eE][+-]?\d+)?")
    for mark, other in OTHER_MARK.items()
}


@dataclass(frozen=True)
class Form:
    digits: str  # With their separators, but without the sign or the unit.
    start: int  # Where they begin.
    sign: int
    power: int  # Of ten: 3 for 25.5k.
    unit: str
    marks: str  # The decimal marks that it can be read with: ".", "," or both.
    doubtful: bool  # Whether the two marks give different values, as for 1,234.


def plain(text: str) -> str:
    for written, meant in PLAIN.items():  # On a long text, several times faster than str.translate.
        text = text.replace(written, meant)
    return text


@lru_cache(4096)
def form_of(shape: str) -> Form | None:
    """The form of a `plain` text, or None if it is not a number."""
    if not (parts := PARTS.fullmatch(shape)):
        return None
    around, digits = parts["before"] + parts["after"], parts["digits"]
    sign = SIGNS.get(re.sub(r"[^-+()]", "", around))
    unit = UNITS.get(re.sub(r"[-+() ]|(?<=\w)\.(?= *$)", "", around).upper())
    marks = "".join(mark for mark, pattern in DIGITS.items() if pattern.fullmatch(digits))
    if sign is None or unit is None or not marks or (unit in ("م", "هـ") and parts["before"].strip("-( ")):
        return None
    doubtful = len(marks) == 2 and any(mark in digits for mark in marks)
    return Form(digits, parts.start("digits"), sign, POWERS.get(parts["power"], 0), unit, marks, doubtful)


def values_of(letters: np.ndarray, starts: np.ndarray, form: Form, mark: str) -> np.ndarray:
    """The values of numbers of one form, which begin at these places in the ASCII codes of a `plain` text."""
    digits = {place: sign for place, sign in enumerate(form.digits, form.start) if sign not in OTHER_MARK[mark] + "٬' "}
    shape = "".join(digits.values()).replace(mark, ".").replace("٫", ".")
    texts, is_point = letters[starts[:, None] + list(digits)], np.array(list(shape)) == "."
    if len(shape) > 15 or "e" in shape.lower():
        texts[:, is_point] = ord(".")
        return form.sign * texts.view(f"S{len(shape)}").ravel().astype(float) * 10**form.power
    # Several times faster, and as exact: a whole number of up to 15 digits, divided once by a power of ten.
    wholes = (texts[:, ~is_point] - ord("0")) @ 10 ** np.arange(sum(~is_point), dtype=np.int64)[::-1]
    return form.sign * wholes * 10.0**form.power / 10 ** len(shape.partition(".")[2])


def rough_size(cell: str) -> float:
    """The whole part of the cell's number, which is enough to compare sizes."""
    return float(re.findall(r"\d+", re.sub("[,٬]", "", cell))[0]) if is_number(cell) else np.nan


@lru_cache(4096)
def is_number(cell: str) -> bool:
    return len(cell) < 100 and form_of(re.sub("[1-9]", "9", plain(cell))) is not None


def is_missing(cell: str) -> bool:
    return MISSING.fullmatch(cell) is not None
