"""Small copies of figures and films, for a page that can be mailed."""

import io
from pathlib import Path

from PIL import Image

MOST_PIXELS = (1500, 4000)


def preview(path: Path) -> bytes:
    """Return a PNG or GIF file as WebP."""
    written = io.BytesIO()
    with Image.open(path) as image:
        if path.suffix == ".gif":
            image.save(written, "webp", save_all=True, quality=35, method=0)
        else:
            small = image.convert("RGB")
            small.thumbnail(MOST_PIXELS, Image.Resampling.HAMMING)
            small.save(written, "webp", quality=62, method=2)
    return written.getvalue()
