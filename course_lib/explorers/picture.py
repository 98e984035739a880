"""The widget that shows a scene. `picture.js` is its other half, in the browser."""

from base64 import b64encode
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import traitlets
from anywidget import AnyWidget
from PIL import Image

from course_lib.figures.style import TILE

TILES_ACROSS = 32


class Picture(AnyWidget):
    """Decoding a whole sharp frame takes a browser longer than drawing it took us. So after the
    first frame, only the tiles that have changed are sent, packed into one small JPEG.
    """

    _esm = Path(__file__).with_name("picture.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("picture.css").read_text(encoding="utf-8")
    first_frame = traitlets.Unicode().tag(sync=True)
    alt = traitlets.Unicode().tag(sync=True)
    stopped = traitlets.Unicode().tag(sync=True)  # What to say once the kernel has gone.
    play_labels: Any = traitlets.List().tag(sync=True)
    pointing = traitlets.Unicode().tag(sync=True)  # "", "drag" or "hover".
    view: Any = traitlets.List().tag(sync=True, echo_update=False)  # Empty if the picture does not turn.
    pointer: Any = traitlets.List().tag(sync=True, echo_update=False)  # Shares of the width and height.

    def __init__(self, pixels: np.ndarray, sentence: str, **traits: Any) -> None:
        self.pixels, self.sentence = pixels.copy(), sentence
        super().__init__(first_frame=jpeg(pixels), **traits)
        # A view that has just opened may have missed some tiles, so it asks for them all.
        self.on_msg(lambda *_: self._send_tiles(np.ones(_tiled(self.pixels).shape[:2], dtype=bool)))

    def show(self, pixels: np.ndarray, sentence: str) -> None:
        """`pixels` is (height, width), with a colour packed into each uint32."""
        rows = (pixels != self.pixels).reshape(-1, TILE, pixels.shape[1]).any(axis=1)
        self.pixels[:], self.sentence = pixels, sentence
        self._send_tiles(rows.reshape(len(rows), -1, TILE).any(axis=2))

    def _send_tiles(self, which: np.ndarray) -> None:
        places = np.flatnonzero(which)
        sheet = np.zeros(((len(places) // TILES_ACROSS + 1) * TILE, TILES_ACROSS * TILE), dtype=np.uint32)
        _tiled(sheet)[np.divmod(np.arange(len(places)), TILES_ACROSS)] = _tiled(self.pixels)[which]
        self.send({"sentence": self.sentence, "tile": TILE, "places": places.tolist(), "tiles": jpeg(sheet)})


def jpeg(pixels: np.ndarray) -> str:
    """The pixels as a data URL. Without subsampling, no colour bleeds from one tile into the next."""
    encoded = BytesIO()
    image = Image.frombuffer("RGBX", pixels.shape[::-1], pixels, "raw", "RGBX", 0, 1)
    image.save(encoded, "jpeg", quality=60, subsampling=0)
    return f"data:image/jpeg;base64,{b64encode(encoded.getvalue()).decode('ascii')}"


def _tiled(pixels: np.ndarray) -> np.ndarray:
    """The same pixels, seen as (tiles down, tiles across, TILE, TILE)."""
    return pixels.reshape(len(pixels) // TILE, TILE, -1, TILE).swapaxes(1, 2)
