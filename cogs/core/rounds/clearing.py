"""Clears, as a round begins, whatever the rules don't say that it keeps."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction

from bot.api import (
    Citation,
    Game,
    Refusal,
    SettingChanged,
    count,
    echo,
    escape,
    fold,
    hint,
    lawmaking,
    listing,
    players,
)
from bot.api.effects import decide, isolation, standing_effects, variables, waiting
from cogs.core.ballots.closing import strike
from cogs.core.ballots.rules import Status, open_proposals
from cogs.core.holdings import defining, things, trades
from cogs.core.holdings.rules import Cause, Transfer, held, shift
from cogs.core.holdings.start_and_leave import start_for
from cogs.core.offices.tenure import appoint
from cogs.core.rounds.rules import rounds
from cogs.core.rulebook.rules import several
from cogs.core.teams import rules as teams
from models import Pending, Piece, Player, Rule, Thing, Trade
from models.offices import Office

SETTING = "rounds.keeps"
#: `rounds.keeps` can name these, as well as any one quantity, item, office, value or kind.
SORTS = ("rules", "quantities", "items", "offices", "values", "things", "proposals", "timers")
#: The bot's own work for each rule or holding that is cleared takes fewer steps than this.
_STEPS_EACH = 50

KEEPS_IF = rounds.formula(
    "a new round keeps a rule if {value}", 'a new round keeps a rule if rule\'s tag = "core"', "yes/no", rule="rule"
)
KEEPS_SECTION = rounds.formula("a new round keeps {value}", "a new round keeps rule 1", "rule")


def _known(game: Game) -> list[str]:
    """Return all that `rounds.keeps` can list."""
    effects = standing_effects(game)
    names = [name for thing in things.in_play(game) for name in things.names(thing)]
    names += [name for own in effects.own_values.values() for value in own if value.set for name in value.names]
    names += [name for kind in effects.kinds.values() for name in (kind.name, *kind.plurals)]
    return [*map(fold, names), *SORTS, "everything", "nothing", "players"]


def _listed(game: Game) -> list[str]:
    """Split `rounds.keeps` at each comma, and at each "and" that is not part of a name."""
    text = game.settings.text(SETTING)
    whole = sorted((name for name in (_known(game) if "and" in fold(text) else ()) if " and " in name), reverse=True)
    cut = rf"\b((?:the )?(?:{'|'.join(map(re.escape, whole)) or '(?!)'}))(?= and |$)|\band\b"
    return [name for part in text.split(",") for each in re.split(cut, fold(part)) if (name := fold(each or ""))]


def _keeps(game: Game, sort: str, *names: str) -> bool:
    """Return whether `rounds.keeps` covers this sort of thing, or one of these names."""
    wanted = {"everything", sort, *(fold(f"{article}{name}") for name in names for article in ("", "the "))}
    return not wanted.isdisjoint(_listed(game))


@rounds.on(SettingChanged)
def refuse_an_unknown_name(game: Game, changed: SettingChanged) -> None:
    """Refuse a name that means nothing, since what it was meant for would be cleared without warning."""
    if changed.key != SETTING:
        return
    known = _known(game)
    for name in _listed(game):
        if name not in known and name.removeprefix("the ") not in known:
            raise Refusal(
                f"`{SETTING}` can't keep {echo(name)}.{hint(name, known)} It takes `everything`, `nothing`, the name "
                f"of a quantity, item, office, value or kind, or any of: {', '.join(SORTS)}. To keep a rule, write "
                "`a new round keeps rule 7`."
            )


def clear(game: Game, reason: str) -> None:
    """Clear all that a new round does not keep, and say what that was. Rules' histories give `reason`."""
    size = len(game.law.book()) + len(players.seated(game)) * len(things.in_play(game)) + len(open_proposals(game))
    # A change of round is the bot's own work, which a long book must not make impossible.
    with isolation.separate_event(game), game.hooks.counting_apart(-_STEPS_EACH * size):
        with lawmaking.citing(game, Citation(reason=reason)), game.savepoint():
            # A formula may read values that are about to be reset.
            going = rules_to_repeal(game)
            for proposal in [] if _keeps(game, "proposals") else open_proposals(game):
                strike(game, proposal, Status.VOID, f"{proposal.capital_name} is void, since its round is over.")
            game.hooks.settle()
            _repeal(game, [rule for rule in going if not rule.repealed])
            _vacate_offices(game)
            cleared = [*_drop_timers(game), *_reset_holdings(game), *_reset_values(game), *_remove_things(game)]
            if cleared:
                game.say(f"🧹 Starting afresh: {listing(cleared)}.")
        game.hooks.settle()


def rules_to_repeal(game: Game) -> list[Rule]:
    """Return the players' rules that nothing keeps. A rule that says what is kept is kept itself."""
    if _keeps(game, "rules"):
        return []
    book = game.law.book()
    kept = {rule for rule in book if rule.key or rule.immutable}
    kept |= {each.rule for each in standing_effects(game).deciders if each.formula in {KEEPS_IF, KEEPS_SECTION}}
    kept |= _definers_of_what_is_named(game)
    for _, section, _ in decide(game, KEEPS_SECTION):
        kept |= {section, *game.law.under(section)} if section in book else set()
    for rule in book:
        with isolation.separate_event(game):
            if rule not in kept and any(holds for _, holds, _ in decide(game, KEEPS_IF, rule=rule)):
                kept.add(rule)
    for rule in [each for each in book if each not in kept]:
        try:
            with isolation.separate_event(game):
                lawmaking.check_allowed(game, "repealed", rule)
        except lawmaking.Barred as barred:
            game.say(f"Rule {rule.shown} stays. {barred}")
            kept.add(rule)
    # Repealing a rule would take its subrules with it, so a kept rule keeps those above it.
    for branch in reversed(game.law.tree):
        if branch.row in kept and branch.parent_id:
            kept.add(game.state.need(Rule, branch.parent_id))
    return [rule for rule in book if rule not in kept]


def _definers_of_what_is_named(game: Game) -> set[Rule]:
    """Return the rules that define whatever `rounds.keeps` names, since that would end with its rule."""
    effects = standing_effects(game)
    defined = [(game.state.get(Rule, each.rule_id or 0), tuple(things.names(each))) for each in things.in_play(game)]
    defined += [(rule, value.names) for value, rule in effects.declared_by.items() if value.set]
    defined += [(effects.defined_by["kind", key], (kind.name, *kind.plurals)) for key, kind in effects.kinds.items()]
    return {rule for rule, names in defined if rule and _keeps(game, "rules", *names)}


def _repeal(game: Game, going: list[Rule]) -> None:
    if going:
        game.say(f"📜 Repealed: {several(going)}.")
        lawmaking.repeal(game, *going)


def _vacate_offices(game: Game) -> None:
    for office in game.state.all(Office):
        if office.holder_id and not _keeps(game, "offices", office.name):
            appoint(game, office, None)


def _drop_timers(game: Game) -> Iterator[str]:
    """Drop the consequences, questions and offers that are waiting. A kept rule's `every` blocks carry on."""
    if _keeps(game, "timers"):
        return
    if rows := [row for row in game.state.all(Pending) if row.kind != "every"]:
        yield f"{count(len(rows), 'waiting consequence')} dropped"
    for row in rows:
        waiting.drop(game, row)
    if offers := game.state.all(Trade):
        yield f"{count(len(offers), 'offer')} to trade withdrawn"
    for offer in offers:
        trades.call_off(game, offer)


def _reset_holdings(game: Game) -> Iterator[str]:
    for thing in list(things.in_play(game)):
        if _keeps(game, "items" if thing.item else "quantities", *things.names(thing)):
            continue
        if not (thing.scope or thing.rule_id or _is_named_in_the_book(game, thing)):
            defining.abolish(game, thing)
        elif _reset(game, thing):
            yield escape(thing.plural)


def _reset(game: Game, thing: Thing) -> bool:
    """Put everyone back to the starting amount of a thing. Return whether that changed anything."""
    changes = {each: start_for(game, each, thing) - held(game, each, thing) for each in players.seated(game)}
    # A leaver's debts and untradable quantities would otherwise come back with them.
    for each in game.state.all(Player):
        if not each.seat and (has := held(game, each, thing)):
            changes[each] = (start_for(game, each, thing) if things.is_lasting(game, thing) else 0) - has
    for player, more in changes.items():
        giver, taker = (None, player) if more > 0 else (player, None)
        # A reset is no gain or loss for players' rules to reward, but a mechanic must hear of its own items.
        if more and thing.item and thing.scope:
            Transfer(thing, abs(more), giver, taker, Cause.DECREE).perform(game)
        else:
            shift(game, thing, abs(more), giver, taker)
    return any(changes.values())


def restart_a_race(game: Game, key: str, target: Fraction) -> None:
    """Reset the quantity that wins a built-in race, if someone begins a round with enough of it to win again."""
    thing = things.find(game, key)
    if thing and any(held(game, each, thing) >= target for each in players.seated(game)) and _reset(game, thing):
        game.say(f"🧹 Starting afresh: {escape(thing.plural)}, since someone still had enough to win.")


def _is_named_in_the_book(game: Game, thing: Thing) -> bool:
    sources = (f"{game.law.text(rule)} {game.law.version(rule).effects}".casefold() for rule in game.law.book())
    return any(name.casefold() in source for source in sources for name in things.names(thing))


def _reset_values(game: Game) -> Iterable[str]:
    """Put the values that rules declare back to their starting ones. A thing's or a proposal's stay with it."""
    effects = standing_effects(game)
    owners = "game", "player", "rule", teams.TYPE, variables.TABLE
    stored = ((of, value) for of in owners for value in effects.own_values.get(of, ()))
    for of, value in stored:
        # Whether a secret had been set is a secret too.
        if not _keeps(game, "values", *value.names) and (variables.forget(game, value.names[0], of) or value.hidden):
            yield escape(value.names[0])


def _remove_things(game: Game) -> Iterator[str]:
    for kind in standing_effects(game).kinds.values():
        pieces: list[Piece] = [] if _keeps(game, "things", kind.name, *kind.plurals) else kind.all(game)
        for piece in pieces:
            variables.forget_secrets(game, piece)
            game.state.remove(piece)
        if pieces:
            yield escape(kind.plurals[0])
