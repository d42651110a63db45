"""Imports a group's roster: reserves a seat for each player to claim, and gives them what they own."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from bot.api import Game, Refusal, count, echo, figure, fold, listing, players, singulars_of, who
from bot.api.effects import read_name
from bot.api.files import Listed, Owned, Roster, read_possessions, read_roster
from cogs.core.holdings import things
from cogs.core.holdings.defining import define_item, define_quantity
from cogs.core.holdings.rules import held, possessions, set_amount
from cogs.core.roster import rules as roster
from cogs.core.roster.inactivity import go_inactive
from models import Player, Rule, Switch, Thing

Wanted = dict[Thing, Fraction]


def read(game: Game, text: str, names: int | None = None, *, skip: bool = False) -> Roster:
    return read_roster(text, partial(_is_known, game), names=names, skip=skip)


def bring_in(game: Game, text: str) -> list[str]:
    """Seat the players of the roster in `text` and set their holdings. Return the lines of a preview."""
    return seat_all(game, read(game, text), {})


def seat_all(game: Game, listed: Roster, starts: dict[str, Fraction]) -> list[str]:
    """Seat a roster's players and set their holdings, and return the lines of a preview.

    `starts` has what a new player gets of a quantity that is new to the game, by its heading.
    """
    owned, known = read_possessions(listed.people, partial(_is_known, game), listed), list(things.in_play(game))
    headings = dict.fromkeys(heading for person in listed.people for heading in person.balances)
    quantities = {}
    for heading in headings:
        with listed.skipping("A heading: ", "column"):
            define = partial(define_quantity, start=starts.get(heading, Fraction(0)))
            quantities[heading] = _find_thing(game, heading) or _define_thing(game, heading.lower(), define)
    wanted: dict[Player, tuple[Listed, Wanted]] = {}
    unique: dict[Thing, Listed] = {}
    for person, theirs in zip(listed.people, owned, strict=True):
        with Refusal.at(_where(person)):
            player = seat_for(game, person.name, person.user_id)
            game.hooks.settle()
        wanted[player] = person, _amounts(game, listed, person, theirs, quantities, unique)
    rest = [player for player in players.seated(game) if player not in wanted]
    roster.number_seats([*rest, *wanted] if all(each.inactive for each in listed.people) else [*wanted, *rest])
    _hand_out(game, wanted, [player for player, theirs in zip(wanted, owned, strict=True) if theirs.is_whole])
    if roster.inactivity.in_force(game):
        go_inactive(game, [player for player, (person, _) in wanted.items() if person.inactive and player.human])
    summary = [_summary_line(game, player, amounts) for player, (_, amounts) in wanted.items()]
    new = [things.name(thing) for thing in things.in_play(game) if thing not in known]
    if new:
        summary.append(f"New to the game: {listing(new)}.")
    game.say("\n".join(summary))
    offer_seats(game, list(wanted))
    remarks = list(dict.fromkeys(echo(remark, 30) for theirs in owned for remark in theirs.remarks))
    skipped = [f"Skipped the {'remarks' if remarks[1:] else 'remark'} {listing(remarks, most=8)}."] if remarks else []
    warnings = [f"⚠️ {fault}" for fault in listed.faults or ()]
    notes = [*skipped, *listed.notes] or ([] if warnings else ["Nothing was skipped."])
    return [f"**{count(len(wanted), 'player')}**", *warnings, *summary, "", *notes]


def known_player(game: Game, name: str, user_id: int | None) -> Player | None:
    """Return the player, seated or not, whom a file means. A Discord id counts for more than a name."""
    if user_id and (player := game.state.find(Player, user_id)):
        return player
    namesakes = (each for each in game.state.all(Player) if fold(each.name) == fold(name))
    possible = [each for each in namesakes if not (user_id and (players.is_someone(each.user_id) or not each.human))]
    return min(possible, key=lambda each: each.seat is None, default=None)


def seat_for(game: Game, name: str, user_id: int | None) -> Player:
    """Return the seat of the person whom a file means. If they have none, give them one, or reserve it for them."""
    player = known_player(game, name, user_id)
    if player and user_id:
        player.user_id = user_id
    if player and player.seat:
        return player
    # Only imported history knows a person with neither a seat nor an account. A namesake who once left may be another.
    if user_id or (player and roster.is_unclaimed(player)):
        return roster.seat(game, name, user_id=player.user_id if player else user_id)
    return roster.reserve(game, name)


def offer_seats(game: Game, seated: list[Player]) -> None:
    if unclaimed := [player for player in seated if roster.is_unclaimed(player)]:
        game.say(f"{count(len(unclaimed), 'seat')} {'wait' if unclaimed[1:] else 'waits'} to be claimed with `/join`.")
        game.offer(roster.join.button("Claim your seat", "good"))


def _where(person: Listed) -> str:
    return f"{person.counts} {person.line}, {echo(person.name)}"


def _is_known(game: Game, name: str) -> bool:
    return _find_thing(game, name) is not None


def _find_thing(game: Game, name: str) -> Thing | None:
    def index() -> dict[str, Thing]:
        return {fold(each): thing for thing in things.in_play(game) for each in things.names(thing)}

    by_name = game.state.memo("things by name", (Thing, Rule, Switch), index)
    spellings = (fold(name), *singulars_of(fold(name)))
    return next((by_name[each] for each in spellings if each in by_name), None)


def _amounts(
    game: Game, listed: Roster, person: Listed, owned: Owned, quantities: dict[str, Thing], unique: dict[Thing, Listed]
) -> Wanted:
    """Return how much of each thing the roster gives this person, defining any item that the game lacks.

    `unique` says who has each thing that there is only one of, and is added to.
    """
    amounts = {quantities[heading]: amount for heading, amount in person.balances.items() if heading in quantities}
    for name, number in owned.items:
        with listed.skipping(f"{_where(person)}: ", "item"):
            single = singulars_of(name)[0] if number > 1 else name
            thing = _find_thing(game, name) or _define_thing(game, single, define_item)
            amounts[thing] = amounts.get(thing, Fraction(0)) + number
    possible: Wanted = {}
    for thing, amount in amounts.items():
        with listed.skipping(f"{_where(person)}: ", "item" if thing.item else "cell"):
            if thing.floor is not None and amount < thing.floor:
                raise Refusal(f"{things.the(thing, capital=True)} can't be below {figure(thing.floor)}.")
            if thing.ceiling is not None and amount > thing.ceiling:
                raise Refusal(f"{things.the(thing, capital=True)} can't be above {figure(thing.ceiling)}.")
            if thing.whole and amount.denominator != 1:
                raise Refusal(f"{things.the(thing, capital=True)} must be whole, and {figure(amount)} is not.")
            if thing.unique and amount and (first := unique.setdefault(thing, person)) is not person:
                raise Refusal(
                    f"There is only one {things.name(thing)}, and {first.counts.lower()} {first.line} has it."
                )
            possible[thing] = amount
    return possible


def _define_thing(game: Game, name: str, define: Callable[[Game, str], None]) -> Thing:
    define(game, read_name(name))
    return things.named(game, name)


def _hand_out(game: Game, wanted: dict[Player, tuple[Listed, Wanted]], wholly_listed: list[Player]) -> None:
    """Set each player's holdings, and refuse if the game's rules leave anyone with other amounts than are listed.

    Unlisted items are taken away first, since a rule may forbid having two things at once.
    """
    for player, (person, amounts) in wanted.items():
        with Refusal.at(_where(person)):
            for thing in possessions(game, player) if player in wholly_listed else ():
                if thing not in amounts:
                    set_amount(game, player, thing, Fraction(0))
            game.hooks.settle()
    for player, (person, amounts) in wanted.items():
        with Refusal.at(_where(person)):
            for thing, amount in amounts.items():
                set_amount(game, player, thing, amount)
            game.hooks.settle()
    for player, (person, amounts) in wanted.items():
        for thing, amount in amounts.items():
            if (has := held(game, player, thing)) != amount:
                with Refusal.at(_where(person)):
                    raise Refusal(
                        f"The table gives them {things.counted(thing, amount)}, but with all that it lists, "
                        f"this game's rules leave them {figure(has)}."
                    )


def _summary_line(game: Game, player: Player, amounts: Wanted) -> str:
    shown = [thing for thing in amounts if not thing.item] + possessions(game, player)
    has = ", ".join(things.amount_of(thing, held(game, player, thing)) for thing in shown)
    return f"`{player.seat}` {who(player)}" + (" (inactive)" if player.inactive else "") + (f": {has}" if has else "")
