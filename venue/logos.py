"""Uploaded logos. Only their pixels are kept, so nothing else that a file holds is ever served."""

from io import BytesIO
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

MOST_BYTES = 5 * 2**20
MOST_PIXELS = 16_000_000
KEPT_SIZE = (960, 480)
FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
_UNREADABLE = "That is not a PNG, JPEG, WebP or GIF picture, or it is damaged."
_TOO_MANY_PIXELS = f"A logo may have {MOST_PIXELS // 10**6} million pixels at most. Scale it down."


def redrawn(upload: bytes) -> bytes:
    """As a PNG that fits `KEPT_SIZE`, upright and without its transparent margins."""
    from PIL import Image, ImageOps  # Few processes ever need it.

    try:
        with Image.open(BytesIO(upload), formats=FORMATS) as opened:
            if opened.width * opened.height > MOST_PIXELS:  # Known before anything is unpacked.
                raise ValidationError(_TOO_MANY_PIXELS)
            picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise ValidationError(_TOO_MANY_PIXELS) from None
    except ValidationError:
        raise
    except Exception:  # A damaged file can raise almost anything.
        is_svg = b"<svg" in upload[:2000].lower()
        reason = "An SVG file can carry script. Save it as a PNG." if is_svg else _UNREADABLE
        raise ValidationError(reason) from None
    if (drawn := picture.getbbox()) is None:
        raise ValidationError("That picture is wholly transparent.")
    picture = picture.crop(drawn)
    picture.thumbnail(KEPT_SIZE, Image.Resampling.LANCZOS)
    kept = BytesIO()
    Image.frombytes("RGBA", picture.size, picture.tobytes()).save(kept, "PNG")
    return kept.getvalue()


class LogoField(forms.FileField):
    """Cleans to the bytes for `Venue.logo`, or with no upload to its initial value or None."""

    widget = forms.FileInput(attrs={"accept": "image/png,image/jpeg,image/webp,image/gif"})

    def __init__(self, **options: Any) -> None:
        words = f"A PNG, JPEG, WebP or GIF picture of up to {MOST_BYTES // 2**20} MB."
        super().__init__(**{"required": False, "help_text": words, **options})

    def to_python(self, data: Any) -> Any:
        if (upload := super().to_python(data)) is None:
            return None
        if upload.size > MOST_BYTES:
            raise ValidationError(f"A logo may have {MOST_BYTES // 2**20} MB at most.")
        upload.seek(0)
        return redrawn(upload.read())
