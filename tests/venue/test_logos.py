from io import BytesIO

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, PngImagePlugin

from tests.support.venues import picture
from venue import logos, pictures

SCRIPT = b"<script>alert(1)</script>"


def cleaned(data, name="logo.png"):
    return logos.LogoField().clean(SimpleUploadedFile(name, data))


def opened(data):
    return Image.open(BytesIO(data))


@pytest.mark.parametrize("kind", logos.FORMATS)
def test_each_format_becomes_a_png_that_fits(kind):
    kept = opened(cleaned(picture((2000, 500), kind=kind), "any.name"))
    assert (kept.format, kept.size) == ("PNG", (960, 240))


def test_nothing_but_pixels_is_kept():
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Comment", SCRIPT.decode())
    upload = picture(pnginfo=notes, icc_profile=SCRIPT) + SCRIPT
    assert upload.count(SCRIPT) == 2
    assert cleaned(upload) == cleaned(picture())


def test_a_photograph_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert opened(cleaned(picture(kind="JPEG", exif=exif))).size == (60, 120)


@pytest.mark.parametrize(
    ("make", "told"),
    [
        (lambda: b'<svg xmlns="http://www.w3.org/2000/svg">' + SCRIPT + b"</svg>", "SVG"),
        (lambda: b"<html>" + SCRIPT, "not a PNG"),
        (lambda: picture(kind="BMP"), "not a PNG"),
        (lambda: picture()[:60], "damaged"),
        (lambda: b"", "empty"),
        (lambda: picture() + bytes(logos.MOST_BYTES), "5 MB at most"),
        (lambda: picture((4001, 4000), 0, mode="1"), "16 million pixels"),
        (lambda: picture(colour=(0, 0, 0, 0), mode="RGBA"), "transparent"),
    ],
)
def test_a_bad_upload_is_refused_with_its_cause(make, told):
    with pytest.raises(ValidationError, match=told):
        cleaned(make())


@pytest.mark.parametrize(("ink", "plate_is_white"), [("#000", True), ("#fff", False)])
def test_a_logo_with_a_clear_background_gets_a_plate_that_it_shows_on(ink, plate_is_white):
    drawing, file = Image.new("RGBA", (80, 80)), BytesIO()
    drawing.paste(ink, (0, 0, 40, 40))
    drawing.paste(ink, (40, 40, 80, 80))
    drawing.save(file, "PNG")
    shown = opened(pictures.logo(cleaned(file.getvalue()), "#7a1f3d", pictures.PAGE_SIZE))
    assert (shown.getpixel((0, 0)) == (255, 255, 255)) == plate_is_white


@pytest.mark.parametrize("size", [(1, 1), (3000, 1), (1, 3000)])
def test_any_shape_gives_an_icon_and_a_preview(size):
    logo = cleaned(picture(size))
    assert opened(pictures.icon(logo, "#7a1f3d")).size == pictures.ICON_SIZE
    assert opened(pictures.preview(logo, "#7a1f3d")).size == pictures.PREVIEW_SIZE
