from tournaments.desk.front import (
    cash_pages,
    import_pages,
    player_pages,
    poster,
    print_pages,
    sale_pages,
    till_pages,
)
from tournaments.desk.pages import Page
from tournaments.staff import roles

PAGES = [
    Page("sell", "sell/", roles.WORK_DESK, sale_pages.sell),
    Page("sale", "sell/<int:entry_id>/", roles.WORK_DESK, sale_pages.sale),
    Page("players", "players/", roles.WORK_DESK, player_pages.players),
    Page("walk_in", "players/walk-in/", roles.WORK_DESK, sale_pages.walk_in),
    Page("take_back", "players/take-back/", roles.WORK_DESK, player_pages.take_back),
    Page("remove", "players/remove/", roles.WORK_DESK, player_pages.remove),
    Page("owed", "cash/", roles.WORK_DESK, cash_pages.owed),
    Page("cash", "cash/<int:entry_id>/", roles.WORK_DESK, cash_pages.person),
    Page("receipt", "cash/<int:entry_id>/receipt/", roles.WORK_DESK, cash_pages.receipt),
    Page("till", "till/", roles.WORK_DESK, till_pages.close),
    Page("export", "players/export/", roles.WORK_DESK, player_pages.export),
    Page("import", "players/import/", roles.WORK_DESK, import_pages.import_entrants),
    Page("print", "print/", roles.VIEW, print_pages.index),
    Page("print_poster", "print/poster/", roles.VIEW, poster.poster),
    Page("print_rules", "print/rules/", roles.VIEW, print_pages.rules_sheet),
    Page("print_prizes", "print/prizes/", roles.VIEW, print_pages.prize_sheet),
    *(
        Page(f"print_{sheet.name}", f"print/{sheet.name}/", roles.VIEW, sheet.view)
        for sheet in print_pages.ROUND_SHEETS
    ),
]
