import venue
from tests.support.venues import make_venue
from tests.support.waiting import wait_for
from venue import files


def test_a_shared_copy_follows_the_look_and_its_files_pass_the_gate_once(get, rendered):
    assert "· Cutcard</title>" in get("/").text
    make_venue()
    wait_for(lambda: "· Mill Lane Legion</title>" in get("/").text, "the new look")
    logo = files.url(files.LOGO, venue.current())
    answers = [get(logo) for _ in range(3)]
    assert rendered[logo] == 1
    assert len({(one.content, one.headers["cache-control"]) for one in answers}) == 1
    make_venue(logo=b"")
    venue.current()
    assert get(logo).status_code == 404
