from tournaments.desk import (
    acting,
    control_room,
    event_files,
    money_pages,
    new_event,
    plan_editor,
    scores,
    seat_pages,
    writing,
)
from tournaments.desk.front import urls as front
from tournaments.desk.pages import Page
from tournaments.staff import roles

PAGES = [
    Page("control", "control/", roles.DIRECT, control_room.control_room),
    Page("act", "act/<slug:name>/", roles.DIRECT, acting.act),
    Page("write", "write/", roles.DIRECT, writing.write),
    Page("plan", "plan/", roles.EDIT, plan_editor.plan_page),
    Page("file", "event.json", roles.EDIT, event_files.download),
    Page("save_template", "template/", roles.CREATE, new_event.save),
    Page("publish", "publish/", roles.EDIT, plan_editor.publish),
    Page("scores", "scores/", roles.KEEP_SCORE, scores.scores),
    Page("score", "scores/<int:match_id>/", roles.KEEP_SCORE, scores.score),
    Page("won_seats", "won-seats/", roles.WORK_DESK, seat_pages.won_seats),
    Page("report", "money/", roles.WORK_DESK, money_pages.money),
    Page("report_csv", "money.csv", roles.WORK_DESK, money_pages.money_csv),
    *front.PAGES,
]
