"""Lets rules lend an office's powers to players who don't hold it, such as a deputy or a delegate."""

import re
from collections.abc import Iterable

from bot.api import Game, echo, escape, fold, lawmaking, who
from bot.api.effects import Defined, decide, is_guarded_against, standing_effects
from cogs.core.ballots.rules import Rehearsed
from cogs.core.offices import tenure
from cogs.core.offices.rules import offices
from cogs.core.standing.blocks import definitions, in_effect
from cogs.core.standing.own_actions import Deputising
from models.offices import Office

MAY_ACT = offices.formula(
    "a player may act for an office if {value}",
    "a player may act for an office if office's holder is nobody",
    "yes/no",
    player="player",
    office=tenure.TYPE,
    action="text",
)


def is_a_power_of(action: Defined, office: Office) -> bool:
    holder = action.formulas.get("power of")
    return holder is not None and fold(holder.words) == fold(escape(office.name))


@offices.answers(Deputising)
def lend_a_power(game: Game, query: Deputising) -> Iterable[str]:
    for key in definitions(game, tenure.OFFICE):
        office = tenure.row_of(game, key)
        if is_a_power_of(query.action, office) and (defined := in_effect(game, tenure.OFFICE, key)):
            homes = defined.rule, query.action.rule
            for rule, may, _ in decide(game, MAY_ACT, player=query.player, office=office, action=query.action.name):
                # Otherwise any rule could help itself to the powers of an office that it may not fill.
                if may and not any(is_guarded_against(game, rule, home, lawmaking.BYPASSED) for home in homes):
                    yield f"{who(query.player)} acts for {escape(office.name)} (rule {rule.shown})."


@offices.answers(Rehearsed)
def an_allow_lends_no_power(game: Game, tried: Rehearsed) -> Iterable[str]:
    effects = standing_effects(game)
    new = (each.node.head for each in effects.interventions if each.key not in tried.old_formulas)
    allows = [fold(line.text) for line in new if line.words[0] == "allow"]
    for action in effects.defined if allows else ():
        named = rf"(?:does|the action) \W?{re.escape(fold(action.name))}(?!\w)"
        if (holder := action.formulas.get("power of")) and any(re.search(named, line) for line in allows):
            yield (
                f"{echo(action.name)} stays a power of {holder.words} alone, as `allow` does not lift that. "
                "To lend an office's powers, write `a player may act for an office if …`."
            )
