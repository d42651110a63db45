"""Tells a player what has changed since they last caught up. All of it is public, or is their own."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Annotated, NamedTuple

from sqlalchemy import ColumnElement, Select, func, select

from bot.api import (
    ANY_PHASE,
    Button,
    Game,
    Message,
    Page,
    as_source,
    choice,
    echo,
    escape,
    set_off,
    shorten,
    split,
    stamp,
    whole,
)
from cogs.core.ballots.rules import Status
from cogs.core.holdings import things
from cogs.core.holdings.rules import held
from cogs.core.rulebook import difference
from cogs.core.rulebook.editions import text_of
from cogs.core.todo import visits
from cogs.core.todo.rules import News, to_do
from models import Phase, Player, Proposal, Rule, RuleVersion
from models.archive import Rewind
from models.games import Visit

#: A change of wording is shown with this many characters on each side, and is cut to the second figure in a summary
#: and to the third on a page of its own.
_CONTEXT, _BRIEF, _FULL = 40, 240, 600
INACTIVE = "💤 You are **inactive** until your next vote or proposal."


class Section(NamedTuple):
    """A section holds one page of one kind of news, and says how much of that kind there is."""

    lines: list[str]
    total: int


def _page_of(game: Game, ids: Select[int], start: int, size: int) -> tuple[list[int], int]:
    session = game.state.session
    total = session.scalar(select(func.count()).select_from(ids.order_by(None).subquery())) or 0
    return list(session.scalars(ids.offset(start).limit(size))) if start < total else [], total


def _is_seen(visit: Visit) -> ColumnElement[bool]:
    # A founder's first visit is the start of the game, and its id is from before the game was set up.
    return (RuleVersion.id <= visit.last_id) | (RuleVersion.at < visit.at)


def _rules(game: Game, _player: Player, visit: Visit, start: int, size: int, room: int) -> Section:
    changed = select(RuleVersion.rule_id).where(
        RuleVersion.game_id == game.record.id, RuleVersion.id > visit.last_id, RuleVersion.at >= visit.at
    )
    ids, total = _page_of(
        game, changed.group_by(RuleVersion.rule_id).order_by(func.max(RuleVersion.id).desc()), start, size
    )
    return Section([_rule_news(game, game.state.need(Rule, each), visit, room) for each in ids], total)


def _rule_news(game: Game, rule: Rule, visit: Visit, room: int) -> str:
    """Return the net change to one rule, however many versions it has been through."""
    seen = game.state.select(RuleVersion).where(RuleVersion.rule_id == rule.id, _is_seen(visit))
    was, now = next(iter(game.state.query(seen.order_by(RuleVersion.id.desc()).limit(1))), None), game.law.version(rule)
    name = f"**{escape(f'Rule {rule.shown}' + (f': {shorten(rule.title, 40)}' if rule.title else ''))}**"
    if not now.stands:
        return f"{name} is no longer in force." if was and was.stands else f"{name} came and went."
    text = text_of(now)
    if not (was and was.stands):
        lines = [f"{name} is {'back in force' if was else 'new'}."]
        wording = (as_source if now.markdown else escape)(shorten(text, 2 * room))
    else:
        values = [("number", was.shown, now.shown), ("title", was.title, now.title)]
        values += [(key, was.fields.get(key, ""), now.fields.get(key, "")) for key in {**was.fields, **now.fields}]
        notes = [*difference.changed_values(values), *(["Its effects changed."] if was.effects != now.effects else [])]
        is_reworded = text_of(was) != text
        wording = difference.marked(text_of(was), text, context=_CONTEXT, markdown=now.markdown) if is_reworded else ""
        lines = [name, *notes] if notes or wording else [f"{name} was {escape(now.event)}, and reads as it did."]
    first, *rest = split("\n".join([*lines, *([set_off(wording.strip())] if wording else [])]), room + len(name))
    return first + (f"\n-# `/rule number:{rule.shown}` has the rest." if rest else "")


def _results(game: Game, _player: Player, visit: Visit, start: int, size: int, _room: int) -> Section:
    decided = select(Proposal.id).where(
        Proposal.game_id == game.record.id,
        (Proposal.id > visit.last_id) | Proposal.id.in_(visit.open_ids),
        Proposal.status != Status.OPEN,
        Proposal.decided_at >= visit.at,
    )
    ids, total = _page_of(game, decided.order_by(Proposal.decided_at.desc(), Proposal.id.desc()), start, size)
    found = (game.state.need(Proposal, each) for each in ids)
    return Section([f"{each.capital_name} {echo(each.title, 40)}: **{each.status}**" for each in found], total)


def _gains(game: Game, player: Player, visit: Visit, start: int, size: int, _room: int) -> Section:
    if visit.holdings is None:
        return Section([], 0)
    lines = []
    for thing in things.in_play(game):
        has = held(game, player, thing)
        if change := has - Fraction(visit.holdings.get(str(thing.id), 0)):
            amount = things.counted(thing, abs(change))
            lines.append(f"{'+' if change > 0 else '−'}{amount} (you have {things.balance(thing, has)})")
    return Section(lines[start : start + size], len(lines))


class _Kind(NamedTuple):
    heading: str
    noun: str
    read: Callable[[Game, Player, Visit, int, int, int], Section]
    in_summary: int
    on_a_page: int


_KINDS = {
    "rules": _Kind("Rules", "rules", _rules, 3, 5),
    "results": _Kind("Results", "results", _results, 5, 20),
    "gains": _Kind("Your gains and losses", "gains and losses", _gains, 5, 20),
}


def _events(game: Game, visit: Visit) -> Iterator[str]:
    if game.phase is Phase.ENDED and visit.at < (game.record.stopped_at or game.now):
        yield f"🏁 The game is over. {split(game.record.ending, _BRIEF)[0]}"
    if any(each.entry > visit.entry > each.to for each in game.state.all(Rewind)):
        yield "⏪ An admin rewound the game, which undid some of what you had seen. `/log` marks what."
    yield from game.hooks.ask(News(visit))


def _summary(game: Game, player: Player, visit: Visit) -> Message | None:
    """Return the first few of each kind of news, with buttons to the rest, or None if nothing has changed."""
    blocks, buttons = ["\n".join(_events(game, visit))], []
    for part, kind in _KINDS.items():
        lines, total = kind.read(game, player, visit, 0, kind.in_summary, _BRIEF)
        more = [f"And {total - len(lines)} more."] if total > len(lines) else []
        blocks += ["\n".join([f"__{kind.heading}__", *lines, *more])] if lines else []
        buttons += [catch_up.button(f"All {total} {kind.noun}", since=visit.entry, part=part)] if more else []
    if not any(blocks) and (visit.inactive or not player.inactive):
        return None
    blocks[:0] = [INACTIVE] if player.inactive else []
    blocks += ["-# `/why` shows your gains and losses."] if visit.holdings is None else []
    if visits.latest(game, player, visit.entry - 1):
        buttons.append(catch_up.button("Further back", since=visit.entry - 1))
    text = "\n\n".join([f"**What changed since {stamp(visit.at)}**", *filter(None, blocks)])
    return Message(text, buttons=tuple(buttons))


def take_news(game: Game, player: Player) -> Message | None:
    """Return what has changed since the player last caught up, if anything has, and note that they now have."""
    if game.record.started_at is None:
        return None
    stored = visits.latest(game, player)
    visit = stored or visits.arrival(game, player)
    news = _summary(game, player, visit) if visit.entry < game.record.last_entry else None
    if news or not stored:
        visits.record(game, player, visit if news else None)
    return news


def way_back(game: Game, player: Player) -> tuple[Button, ...]:
    """Return a button that shows the player's last news again, if they have had any."""
    last = visits.latest(game, player)
    if last and visits.latest(game, player, last.entry - 1):
        return (catch_up.button("What changed", since=last.entry - 1),)
    return ()


@to_do.action("catch_up", "See what has changed since an earlier visit", phases=ANY_PHASE, personal=True)
def catch_up(
    game: Game,
    player: Player,
    since: Annotated[int, whole("The entry of the visit to start from", hidden=True)],
    part: Annotated[str, choice("Which kind of news", *_KINDS).but("Which kind of news", hidden=True)] = "",
    page: Page = 1,
) -> Message:
    visit = visits.latest(game, player, since) or visits.arrival(game, player)
    if not part:
        return _summary(game, player, visit) or Message(f"Nothing has changed since {stamp(visit.at)}.")
    kind, turn, page = _KINDS[part], catch_up.pager(since=visit.entry, part=part), max(page, 1)
    lines, total = kind.read(game, player, visit, (page - 1) * kind.on_a_page, kind.on_a_page, _FULL)
    buttons = [turn("Previous", page=page - 1)] if page > 1 else []
    buttons += [turn("Next", page=page + 1)] if page * kind.on_a_page < total else []
    text = "\n".join([f"Since {stamp(visit.at)}", *(lines or ["There is no more."])])
    return Message(text, f"{kind.heading}: {total}", buttons=tuple(buttons))
