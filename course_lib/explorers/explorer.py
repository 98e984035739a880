"""An explorer is a few controls over a scene: when a control moves, the scene is drawn again."""

import gc
from contextlib import suppress
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython

from course_lib.explorers.picture import Picture
from course_lib.figures.cloud import View
from course_lib.figures.scene import Bundle, Scene
from course_lib.support.cards import STILL
from course_lib.support.language import direction, tr

Values = dict[str, Any]


class Explorer(widgets.VBox):
    """`controls` are named for the arguments of the scene's `update`; the first is the main one."""

    def __init__(
        self,
        scene: Scene,
        controls: dict[str, widgets.ValueWidget],
        *,
        presets: dict[str, Values] | None = None,
        view: View | None = None,
        hover: bool = False,
        play: widgets.Play | None = None,
    ) -> None:
        self.scene, self.controls, self._setting = scene, controls, False
        start = {name: control.value for name, control in controls.items()} | ({"view": view} if view else {})
        sentence = scene.draw(**start)
        self.picture = Picture(
            scene.pixels,
            sentence,
            alt=scene.alt,
            stopped=tr("The kernel has stopped, and these controls with it. Run the cells again, from the top."),
            view=list(view or ()),
            pointing="" if scene.pick is None else "hover" if hover else "drag",
            play_labels=[tr("Play or pause"), tr("Back to the start"), ""],
        )
        self.presets = (presets or {}) | {tr("Reset"): start}  # Each moves only the controls that it names.
        buttons = [widgets.Button(description=name) for name in self.presets]

        def press(button: widgets.Button) -> None:
            if play:
                play.playing = False
            self.set(**self.presets[button.description])

        for button in buttons:
            button.on_click(press)
        for control in controls.values():
            control.observe(self._redraw, "value")
        self.picture.observe(self._redraw, "view")
        self.picture.observe(self._pick, "pointer")

        row = [*([play] if play else []), *controls.values(), box(buttons, "khutwa-presets")]
        super().__init__([box(row), self.picture])
        self.add_class("khutwa-explorer").add_class(f"khutwa-{direction()}")
        close_with_cell(self)

    @property
    def values(self) -> Values:
        view = {"view": tuple(self.picture.view)} if self.picture.view else {}
        return {name: control.value for name, control in self.controls.items()} | view

    @property
    def sentence(self) -> str:
        return self.picture.sentence

    def set(self, **values: Any) -> None:
        """Move several controls, and draw once."""
        self._setting = True
        try:
            for name, value in values.items():
                if name == "view":
                    self.picture.view = list(value)
                else:
                    self.controls[name].value = value
        finally:
            self._setting = False
        self._redraw()

    def _redraw(self, _: object = None) -> None:
        if not self._setting:
            sentence = self.scene.draw(**self.values)
            self.picture.show(self.scene.pixels, sentence)

    def _pick(self, _: object) -> None:
        assert self.scene.pick is not None
        values = self.scene.pick(self.scene.figure.transFigure.transform(self.picture.pointer[:2]))
        if self.values | values != self.values:
            self.set(**values)

    def _repr_mimebundle_(self, **kwargs: Any) -> Bundle:
        """The live widget, and its present frame for wherever no kernel is running."""
        data, metadata = self.scene._repr_mimebundle_()
        return super()._repr_mimebundle_(**kwargs) | data, metadata | STILL


def box(children: list[widgets.Widget], style: str = "khutwa-row") -> widgets.HBox:
    return widgets.HBox(children).add_class("khutwa-row").add_class(style)


_by_cell: dict[str, tuple[str, list[widgets.Widget]]] = {}


def close_with_cell(widget: widgets.Widget) -> None:
    """Close this widget when its cell is run again. ipywidgets would keep it, figure and all, for ever."""
    with suppress(AttributeError, KeyError):  # No kernel, or no cell is running.
        request = get_ipython().kernel.get_parent()
        cell, run = request["metadata"].get("cellId") or request["content"]["code"], request["header"]["msg_id"]
        last_run, made = _by_cell.get(cell, (run, []))
        if last_run != run:
            while made:
                close(made.pop())
            gc.collect()  # A figure is a web of cycles that holds megabytes of pixels.
        _by_cell[cell] = run, [*made, widget]


def close(widget: widgets.Widget) -> None:
    """Close a widget with everything in it."""
    for part in [*getattr(widget, "children", ()), *getattr(widget, "links", ())]:
        close(part)
    for part in (widget, getattr(widget, "layout", None), getattr(widget, "style", None)):
        if part is not None:
            part.close()
