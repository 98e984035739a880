"""A sheet as it is, with its header, its data and its left-out rows marked."""

from collections.abc import Collection
from html import escape
from pathlib import Path

import traitlets
from anywidget import AnyWidget

from course_lib.support.cards import paragraph
from course_lib.support.language import tr, translatable
from course_lib.tables import Reading

AT_EACH_END = 4  # Rows of data.
MOST_MARKED = 150  # Doubtful rows, and as many left-out ones.
MOST_COLUMNS = 40

ACTIONS = {
    "header": translatable("Use as header"),
    "skip": translatable("Leave out"),
    "keep": translatable("Bring back"),
}


class SheetView(AnyWidget):
    """Sends the action and the row of any button in it that is pressed."""

    _esm = Path(__file__).with_name("sheet.js").read_text(encoding="utf-8")
    _css = "".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("picture.css", "sheet.css"))
    html = traitlets.Unicode().tag(sync=True)


def sheet_html(reading: Reading, asked: Collection[int] = (), live: bool = True) -> str:
    """Its first and last rows, every marked one, and those that were `asked` for."""
    cells, data = reading.cells, set(reading.rows)
    filled = cells.index[cells.astype(bool).any(axis=1)]
    ends = [*filled[: AT_EACH_END if data else 15], *reading.rows[:AT_EACH_END], *reading.rows[-AT_EACH_END:]]
    marked = [row for rows in (reading.doubtful, reading.left_out) for row in sorted(rows)[:MOST_MARKED]]
    numbers = cells.index.intersection([*ends, *filled[-AT_EACH_END:], *reading.header, *marked, *asked]).sort_values()
    shown = cells.loc[numbers]
    shown = shown.loc[:, shown.astype(bool).any()]
    lines, last = [], 0
    for number, texts in zip(numbers, shown.iloc[:, :MOST_COLUMNS].to_numpy().tolist(), strict=True):
        if hidden := filled.searchsorted(number) - filled.searchsorted(last, "right"):
            gap = escape(tr("⋮ Rows not shown: {count}", count=f"{hidden:,}"))
            lines.append(f'<tr class="khutwa-gap"><td colspan="{len(texts) + 3}">{gap}</td></tr>')
        lines.append(_row(reading, number, texts, number in data, live))
        last = number
    more = tr("Only the first {count} columns are shown.", count=MOST_COLUMNS) * (shown.shape[1] > MOST_COLUMNS)
    table = f'<div class="khutwa-sheet" tabindex="0"><table><tbody>{"".join(lines)}</tbody></table></div>'
    return table + (more and paragraph(more))


def _row(reading: Reading, number: int, texts: list[str], is_data: bool, live: bool) -> str:
    if number in reading.header:
        kind, label, actions = "header", tr("Header"), ["header"] * (len(reading.header) > 1)
    elif number in reading.doubtful:
        kind, label, actions = "doubtful", f"{tr('Data?')} {reading.doubtful[number]}", ["skip", "header"]
    elif is_data:
        kind, label, actions = "data", tr("Data"), ["skip", "header"]
    elif number in reading.left_out or reading.rows:
        kind, label, actions = "left-out", f"✗ {reading.left_out.get(number, tr('Left out'))}", ["keep", "header"]
    else:  # The table could not be settled.
        kind, label, actions = "data", "", ["skip", "header"]
    buttons = "".join(
        f'<button type="button" data-action="{action}" data-row="{number}">{escape(tr(ACTIONS[action]))}</button>'
        for action in actions
    )
    tag, most = ("th", 120) if kind == "header" else ("td", 50)
    values = "".join(f"<{tag}><bdi>{escape(text[:most])}{'…' * (len(text) > most)}</bdi></{tag}>" for text in texts)
    start = f'<th scope="row">{number}</th><td class="khutwa-mark">{escape(label)}</td>'
    controls = f'<td class="khutwa-actions">{buttons}</td>' * live
    return f'<tr class="khutwa-{kind}">{start}{controls}{values}</tr>'
