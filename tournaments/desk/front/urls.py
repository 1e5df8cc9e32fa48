from tournaments.desk.pages import Page

PAGES: list[Page] = []
