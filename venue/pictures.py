"""The pictures that are made from the venue's logo and colour."""

from io import BytesIO

from PIL import Image, ImageDraw, ImageOps, ImageStat

from venue import palette

PAGE_SIZE, MAIL_SIZE, ICON_SIZE, PREVIEW_SIZE = (640, 320), (400, 112), (96, 96), (1200, 630)
_LIGHT_LOGO = 200  # its mean grey, of 255
_GOLD, _CARD = "#f2b63d", "#fffdf7"


def _png(picture: Image.Image) -> bytes:
    file = BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def _on_a_plate(logo: bytes, colour: str) -> Image.Image:
    """A logo with a clear background would vanish on either a dark header or white paper."""
    picture = Image.open(BytesIO(logo)).convert("RGBA")
    opacity = picture.getchannel("A")
    if ImageStat.Stat(opacity).mean[0] > 254:
        return picture.convert("RGB")
    drawn = opacity.point(lambda level: 255 * (level > 0))
    is_light = ImageStat.Stat(picture.convert("L"), drawn).mean[0] > _LIGHT_LOGO
    margin = max(1, min(picture.size) // 8)
    size = (picture.width + 2 * margin, picture.height + 2 * margin)
    plate = Image.new("RGB", size, palette.shades(colour)["brand-deep"][0] if is_light else "#fff")
    plate.paste(picture, (margin, margin), picture)
    return plate


def logo(stored: bytes, colour: str, size: tuple[int, int]) -> bytes:
    picture = _on_a_plate(stored, colour)
    picture.thumbnail(size, Image.Resampling.LANCZOS)
    return _png(picture)


def _fitted(picture: Image.Image, size: tuple[int, int]) -> Image.Image:
    scale = min(size[0] / picture.width, size[1] / picture.height)
    width, height = (max(1, round(scale * side)) for side in picture.size)
    return picture.resize((width, height), Image.Resampling.LANCZOS)


def _centre(picture: Image.Image, on: Image.Image, mask: Image.Image | None = None) -> None:
    on.paste(picture, ((on.width - picture.width) // 2, (on.height - picture.height) // 2), mask)


def icon(stored: bytes, colour: str) -> bytes:
    square = Image.new("RGBA", ICON_SIZE)
    _centre(_fitted(_on_a_plate(stored, colour), ICON_SIZE), square)
    return _png(square)


def preview(stored: bytes, colour: str) -> bytes:
    """For shared links. It has no words, since whoever shows it puts the title beside it."""
    picture = Image.new("RGB", PREVIEW_SIZE, palette.shades(colour)["brand"][0])
    if stored:  # Small enough for the square that some apps cut from the middle.
        plate = _fitted(_on_a_plate(stored, colour), (590, 400))
        corners = Image.new("L", plate.size)
        ImageDraw.Draw(corners).rounded_rectangle((0, 0, *plate.size), 16, fill=255)
        _centre(plate, picture, corners)
    else:
        cards = _two_cards(palette.shades(colour)["brand-deep"][0])
        _centre(cards, picture, cards)
    return _png(picture)


def _two_cards(ink: str) -> Image.Image:
    """As in logo.svg. Drawn large and then reduced, which smooths the edges."""
    both = Image.new("RGBA", (1200, 1200))
    for face, degrees, left in ((_CARD, 12, 170), (_GOLD, -10, 490)):
        card = Image.new("RGBA", both.size)
        pen, middle = ImageDraw.Draw(card), left + 270
        pen.rounded_rectangle((left, 220, left + 540, 980), 80, face, ink, 20)
        if face == _GOLD:
            pen.polygon(
                [(middle, 400), (middle + 140, 600), (middle, 800), (middle - 140, 600)], ink
            )
        both.alpha_composite(card.rotate(degrees, Image.Resampling.BICUBIC, center=(middle, 600)))
    return ImageOps.scale(both, 0.45, Image.Resampling.LANCZOS)
