"""Defines the proposals that can be built from menus. Each builder writes the effects and a draft of the prose."""

import re
from collections.abc import Callable, Iterator
from datetime import timedelta
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from bot.api import (
    WEEKDAYS,
    Arg,
    Blueprint,
    Choice,
    Game,
    Refusal,
    SettingTemplate,
    echo,
    escape,
    figure,
    fold,
    one_line,
    players,
    read_figure,
    shorten,
    unescape,
)
from bot.api.effects import checker_for, read_name, schedules, standing_effects, values
from cogs.core.ballots.rules import ProposalKind
from cogs.core.forms.deeds import AMOUNTS, ask_what_happens, named, player_named, quoted
from cogs.core.forms.interview import Built, Interview
from cogs.core.holdings import things
from cogs.core.offices.tenure import SHORTEST_TERM

SETTING = "number"
_NONE = "none"
_LENGTHS = ("12 hours", "1 day", "2 days", "3 days", "1 week", "2 weeks", "4 weeks")
_USUAL_VALUES = {
    "flag": ("yes", "no"),
    "duration": ("1 hour", "6 hours", *_LENGTHS),
    "share": ("0%", "25%", "1/3", "50%", "60%", "2/3", "75%", "100%"),
    "threshold": ("more than 50%", "60%", "2/3", "75%", "unanimity", "plurality"),
    "week_time": tuple(f"{day} 23:59" for day in WEEKDAYS),
}


class Builder(NamedTuple):
    """A builder is one entry in the menu of proposals, with the function that asks its questions."""

    label: str
    hint: str
    build: Callable[[Interview], Built]


def settings(game: Game) -> Iterator[Choice]:
    """Yield a menu choice for each setting in play, with its current value."""
    for key in game.settings.in_play():
        yield Choice(key, f"{key} = {game.settings.text(key)}", game.library.settings[key].about)


def _other_values(template: SettingTemplate, now: str) -> Iterator[str]:
    """Yield values to suggest for a setting, leaving out its current value and any that it would refuse."""
    typed = [*template.choices, *_USUAL_VALUES.get(template.kind, ())]
    if template.kind in {"number", "whole"}:
        value = Fraction(template.read(now))
        near = {value + step for step in (-1, 1, 2)} | {value * halves / 2 for halves in (0, 1, 3, 4, 6, 10, 20)}
        typed = [figure(each) for each in sorted(near)]
    for each in typed:
        try:
            if template.read(spelled := template.spell(each)) != template.read(now):
                yield spelled
        except Refusal:
            continue


def change_a_number(ask: Interview) -> Built:
    game = ask.game
    key = ask.choose("Which setting? Each shows today's value.", ((each, each.value) for each in settings(game)))
    template, now = game.library.settings[key], game.settings.text(key)

    def read(typed: str) -> str:
        if (value := template.spell(typed)) == now:
            raise Refusal(f"It is {escape(now)} already.")
        quoted(value)
        return value

    question = f"{escape(template.about)}. It is now **{escape(now)}**. What should it be?"
    value = ask.typed(question, read, _other_values(template, now))
    effects = f"change {key} to {quoted(value) if template.kind == 'word' else value}"
    return Built(
        ProposalKind.STATE,
        f"Change {key} to {value}",
        f"{template.about}: this changes from {now} to {value}.",
        effects,
    )


def give_or_take(ask: Interview) -> Built:
    deeds = ask_what_happens(ask, "What happens, once, as it passes?", [])
    return Built(ProposalKind.STATE, deeds.prose[0].rstrip("."), " ".join(deeds.prose), "\n".join(deeds.lines))


def _ask_new_name(ask: Interview, what: str, word: str = "") -> str:
    """Ask for the name of a new `what`, and refuse one that is taken. `word` is the blueprint's word, if any."""

    def read(typed: str) -> str:
        name, law = read_name(typed), standing_effects(ask.game)
        taken = [*law.titles.get(word, ()), *(player.name for player in players.seated(ask.game))]
        # Inside a block, "player" always means the block's player, so nothing else can have that name.
        taken.append("player")
        if law.value("player", name) or law.value("game", name) or fold(name) in map(fold, taken):
            raise Refusal(f"{echo(name)} already means something in this game. Choose another name.")
        return name

    return ask.typed(f"What is the new {what} called?", read)


def _read_figure(typed: str) -> str:
    return figure(read_figure(typed))


def new_quantity(ask: Interview) -> Built:
    name = _ask_new_name(ask, "quantity")
    start = ask.typed("How much does each player start with?", _read_figure, ("0", *AMOUNTS))
    floor = Fraction(start) >= 0 and ask.one_of("Can it go below 0?", {"No": True, "Yes": False})
    terms = f", starting at {start}" + (", never below 0" if floor else "")
    title = name[0].upper() + name[1:]
    return Built(ProposalKind.ENACT, title, f"Each player has {name}{terms}.", f"each player has {named(name)}{terms}")


def regular_payout(ask: Interview) -> Built:
    def read(typed: str) -> str:
        words = re.sub("(?i)^every ", "", one_line(typed))
        schedules.read_period(words)
        return words

    usual = ("day at 12:00", *(f"{day} at 12:00" for day in WEEKDAYS), "12 hours", "3 days", "2 to 5 days")
    when = ask.typed("How often?", read, (f"Every {each}" for each in usual))
    deeds = ask_what_happens(ask, "What happens each time?", [])
    return Built(
        ProposalKind.ENACT, f"Every {when}", deeds.following(f"Every {when}"), "\n".join(deeds.inside(f"every {when}"))
    )


def _read_length(typed: str, shortest: timedelta = schedules.SHORTEST_WAIT) -> str:
    schedules.read_length(typed, shortest)
    return fold(typed)


def win_condition(ask: Interview) -> Built:
    in_play = ((things.names(each)[0], each) for each in things.in_play(ask.game))
    thing = ask.choose("What does a player win by having?", ((Choice(name, name), each) for name, each in in_play))
    name = named(things.names(thing)[0])
    if ask.one_of("Who wins?", {"The first to have enough": True, "Whoever has the most, after a time": False}):
        amount = things.read_amount(ask.game, ask.typed("How many?", partial(_read_positive, ask.game), AMOUNTS))
        enough = unescape(things.amount_of(thing, amount))
        effects = f"when a player gains {name}, if player's {name} >= {figure(amount)}\n  player wins\nend"
        return Built(
            ProposalKind.ENACT, f"Winning with {enough}", f"A player who comes to have {enough} wins.", effects
        )
    wait = ask.typed("How long after this passes?", _read_length, _LENGTHS)
    leaders = f"for each player in players where player's {name} = highest(players' {name})"
    text = f"{wait.capitalize()} after this rule is enacted, whoever has the most {thing.plural} wins."
    text += " If several tie, they all win."
    return Built(
        ProposalKind.ENACT, f"The most {thing.plural}", text, f"after {wait}\n  {leaders}\n    player wins\n  end\nend"
    )


def _read_positive(game: Game, typed: str) -> str:
    return figure(things.read_amount(game, typed))


def new_office(ask: Interview) -> Built:
    name = _ask_new_name(ask, "office")
    others = f"active players where player is not {quoted(name)}"
    ways = {
        "By election": ("election: 2 days", "filled by an election, which lasts 2 days"),
        "By lot": (f"successor: random({others})", "passed to another active player, drawn by lot"),
    }
    way, opening, after = ask.one_of("How is it filled?", {**ways, "This proposal names its holder": None}), "It is", []
    if not way:
        seated = players.seated(ask.game)
        first = ask.choose("Who holds it?", ((Choice(f"#{each.id}", each.name), player_named(each)) for each in seated))
        opening, after = f"{first.prose} holds it first. After that it is", [f"{first.effects} becomes {quoted(name)}"]
    read_term = _optional(partial(_read_length, shortest=SHORTEST_TERM))
    term = ask.typed("How long is a term?", read_term, (Choice(_NONE, "It has no end"), *_LENGTHS[1:]))
    # Even with no term, a holder can resign or leave, so every office needs a way to be filled again.
    line, how = way or ask.one_of("How is it filled after that?", ways)
    lines, text = [f"  {line}"], f"{opening} {how}."
    effects = "\n".join([f"office {quoted(name)}", *lines, *([f"  term: {term}"] if term else []), "end", *after])
    return Built(
        ProposalKind.ENACT, name, f"{name} is an office. {text}{f' A term lasts {term}.' if term else ''}", effects
    )


def _optional(read: Callable[[str], str]) -> Callable[[str], str]:
    """Return a reader that accepts "none" as an empty answer, and passes anything else to `read`."""
    return lambda typed: "" if fold(typed) == _NONE else read(typed)


def _ask_field(ask: Interview, plan: Blueprint, label: str, arg: Arg, given: dict[str, str]) -> str:
    """Ask for one field of a blueprint. Return the answer as typed, or an empty string if it is left out."""

    def read(typed: str) -> str:
        if re.search('[;"“”„]', typed):
            raise Refusal("That can't have a semicolon or quotation marks in it.")
        arg.read(ask.game, typed)
        return typed

    ask.game.filled_in = given
    offered = [Choice(*each) for each in arg.options(ask.game, None)] if arg.options else []
    ask.game.filled_in = {}
    usual = plan.suggestions.get(label) or offered or (["yes"] if arg.option_type == "flag" else [])
    skip = Choice(_NONE, "No" if arg.option_type == "flag" else "Leave it out")
    return ask.typed(
        f"**{label.capitalize()}**: {arg.description[0].lower()}{arg.description[1:]}.", _optional(read), [skip, *usual]
    )


def from_a_blueprint(plan: Blueprint, ask: Interview) -> Built:
    """Build anything that a mechanic lets players define, by asking for each field of its blueprint."""
    name, fields = (
        _ask_new_name(ask, plan.word, plan.word),
        {label: arg for label, arg in plan.fields.items() if not arg.hidden},
    )
    if "limit" in plan.suggestions:
        checker = checker_for(ask.game)
        fields["limit"] = Arg("How often a player may", lambda _, typed: schedules.read_limit(checker, typed))
    given: dict[str, str] = {}
    for label, arg in fields.items():
        if value := _ask_field(ask, plan, label, arg, given):
            given[label] = value
    lines = [f"{label}: {value}" for label, value in given.items()]
    prose = [f"{name} is {unescape(values.a(plan.word))}.", *(f"{line[0].upper()}{line[1:]}." for line in lines)]
    roles = [role for role, kind in plan.variables.items() if kind == "player"]
    if plan.takes_inputs and ask.one_of("Does the player name a target?", {"No": False, "Yes": True}):
        lines.append("input: target is a player")
        prose.append("The player names a target.")
        roles.append("target")
    deeds = ask_what_happens(ask, f"What happens {plan.handler}?", roles)
    moment = plan.handler.capitalize() if plan.handler.count(" ") > 1 else plan.handler.replace("when ", "When it is ")
    body = [f"  {line}" for line in (*lines, *deeds.inside(plan.handler))]
    effects = "\n".join([f"{plan.word} {quoted(name)}", *body, "end"])
    return Built(ProposalKind.ENACT, name, " ".join([*prose, deeds.following(moment)]), effects)


def builders(game: Game) -> dict[str, Builder]:
    """Return the builders that this game offers, by the key that drafts store."""
    found = {
        SETTING: Builder("Change a number", "Any figure or setting in the rules", change_a_number),
        "give": Builder("Give or take", "Someone gains, loses or pays something", give_or_take),
        "quantity": Builder("A new quantity", "Something that everyone has some of", new_quantity),
    }
    for word, plan in game.library.blueprints.items():
        if plan.scope.in_force(game) and plan.lends is None and not plan.pure:
            found[word] = Builder(
                f"A new {word}",
                shorten(f"What it takes, and what happens {plan.handler}", 100),
                partial(from_a_blueprint, plan),
            )
    return found | {
        "payout": Builder("A regular payout", "Something that happens every day or week", regular_payout),
        "win": Builder("A way to win", "By having enough of something, or the most", win_condition),
        "office": Builder("A new office", "Who holds it, and for how long", new_office),
    }
