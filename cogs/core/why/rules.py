"""Shows `/why`: the chain of actions, dice and rules behind a result or a balance."""

import re
from collections.abc import Iterable
from itertools import groupby, islice
from typing import Annotated

from sqlalchemy import select

from bot.api import (
    Arg,
    Button,
    Caller,
    Game,
    Mechanic,
    Message,
    Option,
    Refusal,
    echo,
    fold,
    players,
    read_whole,
    readable,
    stamp,
    who,
    whole,
)
from cogs.core.ballots.rules import ANY_PROPOSAL
from cogs.core.holdings import things
from cogs.core.holdings.ledger import Posting, postings
from cogs.core.holdings.rules import held
from cogs.core.holdings.things import THING
from cogs.core.log.journal import first_of, gist, spoken
from cogs.core.log.searching import FURTHER, first_entry_at, search_back
from cogs.core.rulebook import pages
from cogs.core.rulebook.rules import label
from cogs.core.status.rules import Shortcuts
from cogs.core.why.working import cause_of, dice_of, fit, in_brief, rules_of
from models import Card, JournalEntry, Player, Proposal, Thing
from models.archive import Post, StoredPosting

explanations = Mechanic.load(__name__)

_STEPS, _MOST_SHOWN = 5, 20
#: A proposal's page starts this many entries after its result, to take in what came of it.
_AFTERMATH = 1_000
_LINK = re.compile(r"https://\S+/channels/\d+/\d+/(\d{1,19})")


def _read_result(game: Game, typed: str) -> list[JournalEntry] | Proposal:
    """Return the entry with this number, or whatever lies behind this link to a post."""
    if link := _LINK.fullmatch(typed):
        return _behind_the_post(game, min(int(link[1]), 2**63 - 1))
    if not typed.removeprefix("#").isdecimal():
        raise Refusal(f"{echo(typed)} is neither a number from `/log` nor a link to one of my posts.")
    number = read_whole(typed)
    if entry := first_of(game, spoken(game).where(JournalEntry.number == min(number, game.record.last_entry + 1))):
        return [entry]
    raise Refusal(f"`/log` has no action #{number}.")


def _behind_the_post(game: Game, message_id: int) -> list[JournalEntry] | Proposal:
    """Return the entries that a post told of, or the proposal if it is a proposal's post."""
    session = game.state.session
    if post := session.get(Post, (game.record.id, message_id)):
        said = spoken(game).where(JournalEntry.number.between(post.first_entry, post.last_entry))
        return list(session.scalars(said.limit(_MOST_SHOWN)))
    subject = session.scalar(
        select(Card.subject_id).where(Card.game_id == game.record.id, Card.message_id == message_id)
    )
    if proposal := game.state.get(Proposal, subject or 0):
        return proposal
    raise Refusal("That post tells of no action or proposal in this game. `/log` has a number for each action.")


def _recent(game: Game, _player: object) -> Iterable[Option]:
    recent = spoken(game).with_only_columns(JournalEntry.number, JournalEntry.story).limit(500)
    return [
        Option(str(number), f"#{number} {gist(story, 200, game)}")
        for number, story in game.state.session.execute(recent)
    ]


def _everyone_who_has_played(game: Game) -> list[Player]:
    return [*players.seated(game), *(each for each in game.state.all(Player) if not each.seat)]


def _read_player(game: Game, typed: str) -> Player:
    """Return the player who was named, or else someone of that name who has left."""
    former = [each for each in game.state.all(Player) if not each.seat]
    names = {fold(name): each for each in former for name in (each.name, f"@{each.name}", f"<@{each.user_id}>")}
    if fold(typed) in names and all(fold(each.name) != fold(typed) for each in players.seated(game)):
        return names[fold(typed)]
    return players.named(game, typed)


WHOEVER = Arg(
    "Whose balance, even if they have left (yours if left out)",
    _read_player,
    lambda game, _: players.as_options(_everyone_who_has_played(game)),
)
RESULT = Arg("Something that happened: its number in /log, or a link to its post", _read_result, _recent)


@explanations.view(
    "why", "See the actions, dice and rules behind a result or a balance", shareable=True, reads_history=True
)
def why(
    game: Game,
    caller: Caller,
    result: Annotated[list[JournalEntry] | Proposal | None, RESULT] = None,
    item: Annotated[Thing | None, THING.but("A quantity or an item, to see how its balance came about")] = None,
    player: Annotated[Player | None, WHOEVER] = None,
    proposal: Annotated[Proposal | None, ANY_PROPOSAL.but("A proposal, to follow it from posting to result")] = None,
    before: Annotated[int | None, whole("The entry to read back from", hidden=True)] = None,
    kind: Annotated[int | None, whole("The id of the quantity or item", hidden=True)] = None,
) -> Message:
    item = item or game.state.get(Thing, kind or 0)
    if sum(map(bool, (result, proposal, item or player))) > 1:
        raise Refusal("Ask about one thing at a time: a `result`, a `proposal`, or a `player`'s `item`.")
    if isinstance(subject := result or proposal, Proposal):
        return _about_a_proposal(game, subject, before)
    if subject:
        return (
            _about_an_entry(game, caller, subject[0])
            if len(subject) == 1
            else _list_entries(game, "That post", subject)
        )
    if owner := player or game.player_of(caller):
        return _about_a_balance(game, owner, item, min(before or 2**31, game.record.last_entry + 1))
    if item:
        raise Refusal("You are not a player, so name the `player` whose balance you mean.")
    return _list_entries(game, "The latest actions", game.state.session.scalars(spoken(game).limit(_STEPS)).all())


@explanations.answers(Shortcuts)
def offer_to_explain(_game: Game, _query: Shortcuts) -> Iterable[Button]:
    yield why.button("Why?")


def _entry_buttons(entries: Iterable[JournalEntry]) -> list[Button]:
    return [why.button(f"#{entry.number}", result=entry.number) for entry in entries if entry.story]


def _list_entries(game: Game, title: str, entries: Iterable[JournalEntry]) -> Message:
    entries = list(entries)
    return Message(
        "\n\n".join(in_brief(game, entry) for entry in entries), title, buttons=tuple(_entry_buttons(entries))
    )


def _signed(posting: Posting) -> str:
    change = things.counted(posting.thing, abs(posting.change))
    return f"{'+' if posting.change > 0 else '−'}{change}, making {readable(posting.balance)}"


def _about_an_entry(game: Game, caller: Caller, entry: JournalEntry) -> Message:
    reader, rules = game.player_of(caller), rules_of(game, entry)
    moved = list(postings(game, entry.number, StoredPosting.entry <= entry.number))[::-1]
    asides = (text for player_id, text in entry.detail.get("asides", ()) if reader and player_id == reader.id)
    parts = [
        f"{stamp(entry.at)}, by {cause_of(game, entry)}.{' **A rewind has undone it.**' if entry.undone else ''}",
        entry.story,
    ]
    parts += [f"📬 {text}" for text in asides]
    for heading, lines in (
        ("Dice", dice_of(game, entry)),
        ("Rules", [f"R{label(rule)[1:]}" for rule in rules]),
        ("Balances", [f"{who(each.player)}: {_signed(each)}" for each in moved]),
    ):
        parts += [f"**{heading}**\n{fit(lines, 1_500)}"] if lines else []
    buttons = [pages.rule.button(f"Rule {rule.shown}", number=game.law.handle(rule)) for rule in rules[:10]]
    buttons += [
        why.button(
            f"{each.player.name}'s {each.thing.plural}",
            player=_player_argument(each.player),
            kind=each.thing.id,
            before=entry.number + 1,
        )
        for each in moved[:10]
    ]
    return Message("\n\n".join(parts), f"Why #{entry.number} happened", buttons=tuple(buttons))


def _player_argument(player: Player) -> str:
    """Return the text by which a button names the player: a mention, or the name of a virtual player."""
    return f"<@{player.user_id}>" if player.user_id else player.name


def _about_a_balance(game: Game, player: Player, thing: Thing | None, before: int) -> Message:
    # When no item is named, unannounced timers are left out, or an hourly gain would bury everything else.
    which = StoredPosting.thing_id == thing.id if thing else ~StoredPosting.quiet
    wanted = postings(game, 0, StoredPosting.owner_id == player.id, which, StoredPosting.entry < before)
    by_entry = groupby(wanted, lambda each: each.entry)
    found = [(entry, list(moved)[::-1]) for entry, moved in islice(by_entry, _STEPS + 1)]
    named, shown = re.compile(re.escape(who(player))), found[:_STEPS]
    steps = [
        in_brief(game, entry, f": **{fit(['; '.join(map(_signed, moved))], 200)}**", named) for entry, moved in shown
    ]
    today = f"{who(player)} has {things.counted(thing, held(game, player, thing))}. " if thing else ""
    nothing = "Nothing has changed that." if thing else "No action has changed what they hold."
    opening = today + ("Newest first:" if steps else nothing)
    if not thing:
        steps.append("-# Name an `item` to see what timers changed unannounced, too.")
    turn = why.pager(player=_player_argument(player), kind=thing and thing.id)
    buttons = _entry_buttons(entry for entry, _ in shown)
    buttons += [turn("Newest")] if before <= game.record.last_entry else []
    buttons += [turn("Older", before=shown[-1][0].number)] if found[_STEPS:] else []
    up_to = shown[0][0].number + 1 if shown else 1
    buttons.append(why.share_button(player=_player_argument(player), kind=thing and thing.id, before=up_to))
    title = f"{player.name}'s {thing.plural if thing else 'balances and possessions'}"
    return Message("\n\n".join([opening, *steps]), title, buttons=tuple(buttons))


def _life_of(game: Game, proposal: Proposal) -> range:
    """Return the numbers of the entries from a proposal's making to its aftermath, or more if either can't be found."""
    # Revising or reopening a proposal redates it, so its making is then placed by an earlier one's.
    dated = select(Proposal.posted_at).where(
        Proposal.game_id == game.record.id, Proposal.id <= proposal.id, Proposal.revision == 0, ~Proposal.imported
    )
    made = first_entry_at(game, game.state.session.scalar(dated.order_by(Proposal.id.desc()).limit(1)))
    last = game.record.last_entry
    decided = first_entry_at(game, proposal.decided_at) or last
    return range(made if made and made <= decided else 1, min(decided + _AFTERMATH, last) + 1)


def _about_a_proposal(game: Game, proposal: Proposal, before: int | None) -> Message:
    name = proposal.label or f"[Pp]roposal {proposal.number}"
    # The plain search spares SQLite a call into Python for nearly every entry.
    plain = JournalEntry.story.contains(proposal.label or f"roposal {proposal.number}")
    telling = spoken(game).where(plain, JournalEntry.story.regexp_match(f"{name}([^0-9]|$)"), ~JournalEntry.undone)
    life, last = _life_of(game, proposal), game.record.last_entry
    found, stopped_at, notice = search_back(game, telling, _STEPS + 1, before, life)
    named, turn = re.compile(rf"{name}\b"), why.pager(proposal=proposal.number)
    parts, buttons = [f"{echo(proposal.title, 100)}: **{proposal.status}**."], _entry_buttons(found[:_STEPS])
    if not before and life.stop <= last:
        parts.append("-# This ends soon after its result. It may have been mentioned since.")
        buttons.append(turn("Later mentions", before=last + 1))
    elif before and before <= last:
        buttons.append(turn("Newest", before=last + 1 if life.stop <= last else None))
    parts += [in_brief(game, entry, about=named) for entry in found[:_STEPS]]
    if found[_STEPS:]:
        buttons.append(turn("Older", before=found[_STEPS - 1].number))
    elif stopped_at:
        parts.append(notice)
        buttons.append(turn(FURTHER, before=stopped_at))
    return Message("\n\n".join(parts), f"{proposal.capital_name}, newest first", buttons=tuple(buttons))
