"""Writes a game's site, and reads its pages back."""

from html.parser import HTMLParser

from bot.archive.publishing import publish

TRICK = '<script>alert(1)</script><img src=x onerror="alert(2)">[a](javascript:b)'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


def write(table, folder):
    publish(table.store, table.game_id, table.now, folder)
    return {path.relative_to(folder).as_posix(): Page(path) for path in folder.rglob("*.html")}


def tea_party(table):
    table.adopt("Tea is served at four, and costs 2 points.", title="Tea", effects="Bob gains 5 points")
    table.adopt("Tea is served at five, and costs 2 points.", kind="amend", rule=10, effects="Cleo gains 8 points")
    table.do("Bob", "dispute", text="Is coffee tea?", rules="10")
    table.do("Ann", "ruling", dispute=1, text="It is not.")
    table.vote(table.propose("Cleo", "Cake follows tea.", title="Cake"), Dev="no")
