from tournaments.desk.front import urls as front

PAGES = [*front.PAGES]
