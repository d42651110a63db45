"""Has the actions behind `/rules` and `/rule`, and the buttons and menus that lead from one screen to the next."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

from bot.api import (
    MENU_LIMIT,
    Arg,
    Button,
    Caller,
    Entry,
    Game,
    Menu,
    Message,
    Option,
    Page,
    Refusal,
    count,
    escape,
    fold,
    line,
    literal,
    paged,
    search_form,
    straighten,
    whole,
    with_names,
)
from cogs.core.rulebook import contents, history, rule_page
from cogs.core.rulebook.contents import Part
from cogs.core.rulebook.editions import Edition, heading_of, quoted
from cogs.core.rulebook.moments import MOMENT, Moment
from cogs.core.rulebook.rules import RULE, RuleButtons, option_label, read_rule, rulebook
from models import Rule

#: The address of a screen of contents is the number of each pick that leads to it, as in "3.1". It starts with this
#: for the rules that are not in force.
_GONE = "gone"
#: This many runs of rules, or fewer, are offered as buttons, which take less tapping than a menu.
_MOST_BUTTONS = 6
_Address = Annotated[str, replace(line("Which part of the contents", 20), hidden=True)]


@rulebook.view("rules", "Read or search the rulebook, today's or an earlier one", reads_history=True)
def rules(
    game: Game,
    _caller: Caller,
    search: Annotated[str, literal("Words, a number, a %tag, or a field such as power=3", 100)] = "",
    as_of: Annotated[Moment | None, MOMENT] = None,
    page: Page = 0,
    part: _Address = "",
    choice: _Address = "",
) -> Message:
    """Show the contents, or with `search` or `page` the rules' text. To link to it, post `rules.button(label)`."""
    edition = Edition(game, as_of)
    # A tag is found with or without its mark.
    search = " ".join(search.replace("%", " ").split())
    here = {"search": search, "as_of": as_of.words if as_of else "", "part": part, "page": str(page or "")}
    here = {name: value for name, value in here.items() if value}
    if choice.startswith("-"):
        return _rule_screen(edition, read_rule(game, choice), back=rules.pager(**here)("Back"))
    if search or page:
        return _text_screen(edition, search, part, page, here)
    return _contents_screen(edition, choice or part)


def _follow(edition: Edition, address: str) -> tuple[list[str], list[Part], int]:
    """Return the steps of an address, the parts of the screen above it, and the index of its own among those.

    If the book has changed since the address was made, this stops at the last screen that still exists.
    """
    steps = [_GONE] if address.startswith(_GONE) else []
    parts: list[Part] = [(edition.gone if steps else edition.book).entries]
    index = 0
    for pick in map(int, re.findall(r"[0-9]+", address)):
        inner = contents.divide(parts[index], is_first_screen=not steps)
        if pick >= len(inner) or len(inner[pick]) == 1:
            break
        steps, parts, index = [*steps, str(pick)], inner, pick
    return steps, parts, index


def _title(edition: Edition, steps: list[str], shown: Part) -> str:
    name = "No longer in force" if _GONE in steps else contents.name_of(edition, shown) if steps else "The rulebook"
    return f"{name}{edition.when}: {count(len(shown), 'rule')}"


def _contents_screen(edition: Edition, address: str) -> Message:
    steps, siblings, index = _follow(edition, address)
    shown, as_of = siblings[index], {"as_of": edition.as_of.words} if edition.as_of else {}
    parts, go = contents.divide(shown, is_first_screen=not steps), rules.pager(**as_of)
    here, above = ".".join(steps), steps[:-1]
    choices = [contents.part_choice(edition, part, ".".join([*steps, str(n)])) for n, part in enumerate(parts)]
    buttons = []
    if len(parts) <= _MOST_BUTTONS and not any(contents.is_section(edition, part) for part in parts):
        buttons, choices = [go(each.label.removeprefix("Rules "), part=each.value) for each in choices], []
    for label, others in (("Previous", range(index - 1, -1, -1)), ("Next", range(index + 1, len(siblings)))):
        buttons += [go(label, part=".".join([*above, str(n)])) for n in others if siblings[n][1:]][:1]
    if steps:
        buttons.append(go("Back" if above else "Contents", part=".".join(above) or None))
    if shown:
        buttons.append(go("Read these" if steps else "Read it all", part=here or None, page=1))
    if not steps and edition.gone.entries:
        buttons.append(go("No longer in force", part=_GONE))
    placeholder = "Open a rule" if len(parts) == len(shown) else "Open a part of the book"
    menu = Menu(placeholder, rules.name, as_of | ({"part": here} if here else {}), tuple(choices)) if choices else None
    text = contents.listed(edition, parts) or "It has no rules."
    return Message(text, _title(edition, steps, shown), buttons=tuple(buttons), menu=menu)


def _searchable(text: str) -> str:
    """Return text as a search compares it. A field and its value are one word, as in "power=3"."""
    # Unlike the names that `fold` is for, a whole rule's text is too long to be cached.
    return re.sub(r" ?[=:] ?", "=", fold.__wrapped__(straighten(text)))


def _matching(edition: Edition, search: str) -> list[Entry]:
    """Return the rules that have all the words. In today's book, repealed rules are found too, and come last.

    Those that have the words in their number, title, tag or fields lead the rest.
    """
    words, found = _searchable(search_form(search)).replace('"', " ").split(), []
    for entry in (*edition.book.entries, *(() if edition.as_of else edition.gone.entries)):
        about = _searchable(" ".join([f"rule {entry.number}", entry.title, *edition.details(entry)]))
        missing = [word for word in words if word not in about]
        text = _searchable(with_names(edition.game, edition.text(entry))) if missing else ""
        if all(word in text for word in missing):
            found.append((entry.id not in edition.book.by_id, entry.number not in words, bool(missing), entry))
    return [entry for *_, entry in sorted(found, key=lambda each: each[:3])]


def _text_block(edition: Edition, entry: Entry) -> str:
    version = edition.versions[entry.id]
    heading = escape(f"{entry.number}{'' if '.' in entry.number else '.'} {entry.title}".strip())
    details = escape(" · ".join(edition.details(entry)))
    lines = [" · ".join([f"**{heading}**", *edition.marks(entry)]), details and f"-# {details}"]
    return "\n".join(filter(None, [*lines, version.wording and quoted(version)]))


def _text_screen(edition: Edition, search: str, address: str, page: int, here: dict[str, str]) -> Message:
    steps, siblings, index = _follow(edition, address)
    shown = _matching(edition, search) if search else siblings[index]
    title = _title(edition, steps, shown) + (f" with “{search}”" if search else "")
    blocks = [_text_block(edition, entry) for entry in shown] or ["No rule matches." if search else "It has no rules."]
    menu = Menu("Open a rule", rules.name, here, tuple(contents.rule_choice(edition, entry) for entry in shown))
    turn = rules.pager(**{name: value for name, value in here.items() if name != "page"})
    message = paged(title, blocks, page, turn, gap="\n\n", menu=menu)
    to_contents = rules.pager(as_of=here.get("as_of"), part=here.get("part"))("Contents")
    return replace(message, buttons=(*message.buttons, to_contents))


def _every_rule(game: Game, _player: object) -> Iterable[Option]:
    for each in game.law.book():
        yield Option(each.shown, option_label(each))
    for each in game.state.all(Rule):
        if not game.law.stands(each):
            yield Option(str(game.law.handle(each)), f"{option_label(each)} (not in force)")


@rulebook.view("rule", "Read one rule, with its rulings and every earlier version", shareable=True, reads_history=True)
def rule(
    game: Game,
    _caller: Caller,
    number: Annotated[Rule | None, RULE.but("A whole number, such as 101")] = None,
    page: Page = 1,
    name: Annotated[Rule | None, Arg("A title, a %tag, or any number, such as 2.1", read_rule, _every_rule)] = None,
    as_of: Annotated[Moment | None, replace(MOMENT, hidden=True)] = None,
    links: Page = 1,
    choice: Annotated[Rule | None, replace(RULE, hidden=True)] = None,
    skip: Annotated[int, whole("How many of the newest versions to skip", hidden=True)] = 0,
) -> Message:
    """Show one rule's page. To link to it, post `rule.button(label, number=game.law.handle(rule))`."""
    if number and name and number is not name:
        raise Refusal(f"`number` is rule {number.shown}, and `name` is rule {name.shown}. Give only one of them.")
    wanted, edition = choice or number or name, Edition(game, as_of)
    return _rule_screen(edition, wanted, page, links, skip=skip) if wanted else _contents_screen(edition, "")


def _rule_screen(
    edition: Edition, shown: Rule, page: int = 1, links: int = 1, back: Button | None = None, skip: int = 0
) -> Message:
    if shown.id not in edition.versions:
        raise Refusal(f"Rule {shown.shown} had not been enacted{edition.when}.")
    as_of = {"as_of": edition.as_of.words} if edition.as_of else {}
    past, turn_history = history.stretch(edition, shown, skip), rule.pager(number=-shown.id, **as_of)
    turn = rule.pager(number=-shown.id, skip=past.skipped or None, **as_of)
    title = heading_of(edition.entry(shown.id)) + (f",{edition.when}" if as_of else "")
    message = paged(title, rule_page.blocks(edition, shown, past), page, turn, gap="\n\n")
    buttons, linked = list(message.buttons), rule_page.links(edition, shown)
    if past.skipped:
        buttons.append(turn_history("Newer versions", skip=max(past.skipped - history.VERSIONS_SHOWN, 0) or None))
    if (seen := past.skipped + len(past.steps)) < past.total:
        buttons.append(turn_history("Older versions", skip=seen))
    start = max(links - 1, 0) * MENU_LIMIT
    choices = linked[start : start + MENU_LIMIT] or linked[:MENU_LIMIT]
    if linked[MENU_LIMIT:]:
        buttons.append(turn("More in the menu", page=page, links=links + 1 if linked[start + MENU_LIMIT :] else 1))
    if as_of:
        buttons.append(rule.pager(number=-shown.id)("As it is today"))
    else:
        buttons += edition.game.hooks.ask(RuleButtons(shown))
    buttons += filter(None, [back, rules.pager(**as_of)("Contents")])
    buttons.append(rule.share_button(number=-shown.id, page=page, skip=past.skipped or None, **as_of))
    menu = Menu("Go to a related rule", rule.name, as_of, tuple(choices)) if choices else None
    return replace(message, buttons=tuple(buttons), menu=menu)
