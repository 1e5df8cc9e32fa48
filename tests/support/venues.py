"""A venue with a look, and pictures to upload."""

from io import BytesIO

from PIL import Image

from venue import logos
from venue.models import Venue


def picture(size=(120, 60), colour="#c02040", kind="PNG", mode="RGB", **options):
    file = BytesIO()
    Image.new(mode, size, colour).save(file, kind, **options)
    return file.getvalue()


def make_venue(**changes):
    usual = {
        "name": "Mill Lane Legion",
        "logo": logos.redrawn(picture()),
        "colour": "#7a1f3d",
        "sponsors": "Ales by Oak & Ash\nPrizes from <Corner> Cycles",
    }
    venue = Venue(**usual | changes)
    venue.save()
    return venue
