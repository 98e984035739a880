"""Draw `data/turning_letter.npz`: `python -m tools.turning_letter`."""

import numpy as np
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from course_lib.support.paths import COURSE


def draw() -> np.ndarray:
    """180 images of 32 × 32 pixels, two degrees apart, anticlockwise."""
    font = ImageFont.truetype(findfont("DejaVu Sans:bold"), 210)
    left, top, right, bottom = font.getbbox("ع")
    upright = Image.new("L", (256, 256))
    ImageDraw.Draw(upright).text((128 - (left + right) / 2, 128 - (top + bottom) / 2), "ع", fill=255, font=font)
    upright = upright.filter(ImageFilter.GaussianBlur(2))
    turns = [upright.rotate(angle, Image.Resampling.BICUBIC).reduce(8) for angle in range(0, 360, 2)]
    return np.array(turns)


if __name__ == "__main__":
    np.savez_compressed(COURSE / "data" / "turning_letter.npz", images=draw())
