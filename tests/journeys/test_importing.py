import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible, assert_fits
from tests.support.events import make_event
from tests.support.people import make_staff
from tournaments.staff import roles

pytestmark = pytest.mark.browser

LIST = b"Kolom,Lain,Status\nLee,Ann,Paid\nRay,Bo,Refunded\nOrr,Cy,Paid\n"


def test_the_desk_says_what_a_list_means(visit):
    director = make_staff("Dora", roles.VIEW, roles.WORK_DESK)
    event = make_event(in_person=True, director=director)
    page = visit(f"/admin/tournaments/event/{event.pk}/players/", director, PHONE)
    page.get_by_role("link", name="Import entrants").click()
    page.get_by_label("File").set_input_files(
        {"name": "list.csv", "mimeType": "text/csv", "buffer": LIST}
    )
    page.get_by_role("button", name="Preview").click()
    update = page.get_by_role("button", name="Update preview")
    page.get_by_label("A Kolom").select_option("Surname")
    page.get_by_label("B Lain").select_option("First name")
    update.click()
    page.get_by_label("Leave out row 4").check()
    page.get_by_label("Tender").select_option("Paid by card")
    confirm = page.get_by_role("button", name="Confirm import")
    expect(confirm).to_be_disabled()
    update.click()
    expect(page.get_by_text("11.00 as paid by card")).to_be_visible()
    assert_fits(page)
    assert_accessible(page)
    confirm.click()
    expect(page.get_by_text("Imported 1 entrant.")).to_be_visible()
    assert event.entries.get().user.name == "Ann Lee"
