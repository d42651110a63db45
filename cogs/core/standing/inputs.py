"""Reads what a player types for the inputs of an action that is taken by name."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from bot.api import (
    ANY_PLAYER,
    OTHER_PLAYER,
    Action,
    Arg,
    Game,
    Option,
    Parameter,
    Refusal,
    base_emoji,
    choice,
    echo,
    escape,
    flag,
    fold,
    listing,
    look_up,
    read_figure,
    read_whole,
    search_form,
    unescape,
    who,
)
from bot.api.effects import Input, displayed, schedules, standing_effects, times, values
from cogs.core.holdings.items import THING_ARGS
from cogs.core.holdings.things import ITEM
from models import Piece, Player

_MOST_LISTED = 100
_PART = re.compile(r"(?:^|,)(\s*-?[1-9][0-9]{0,2}(?:,[0-9]{3})+\s*(?=,|$)|[^,]*)")
_ANOTHER_PLAYER = OTHER_PLAYER.but("Another player's name")
_ARGS_BY_TYPE = {
    "player": ANY_PLAYER.but("A player's name"),
    **THING_ARGS,
    "number": Arg("A number", lambda _, typed: read_figure(typed)),
    "yes/no": flag("Yes or no").but("Yes or no", options=lambda *_: [Option("yes", "yes"), Option("no", "no")]),
    times.TIME: Arg("A date, such as 2026-03-01", times.read_time),
    times.LENGTH: Arg(
        "Such as: 3 days", lambda _, typed: Fraction(round(schedules.read_length(typed).total_seconds()))
    ),
}


def parts_of(game: Game, piece: Piece) -> str:
    """Return one line that lists a piece's public fields and their values."""
    known = [
        each for each in standing_effects(game).values(piece.kind) if not each.hidden and each.names != ("number",)
    ]
    return ", ".join(f"{escape(value.names[0])}: {displayed(game, value, piece) or 'empty'}" for value in known)


def _named_rows(game: Game, kind: str) -> list[tuple[str, Any]]:
    """Return every row of a type, each after the name that it is shown by."""
    every = standing_effects(game).every(kind)
    return [(values.as_text(game, kind, each), each) for each in (every.get(game, None) if every else ())]


def _read_row(game: Game, kind: str, typed: str) -> Any:
    if kind == "rule":
        return game.law.find_in_force(typed.strip())
    noun = values.noun(game, kind)
    number = fold(typed).removeprefix(noun).strip(" #")
    lent = game.library.types.get(noun)
    if lent and lent.numbered and number.isdecimal():
        if (found := lent.numbered(game, read_whole(number))) is None:
            raise Refusal(f"There is no {noun} {echo(number)}.")
        return found
    known = _named_rows(game, kind)
    called = []
    for shown, piece in known if kind in standing_effects(game).kinds else ():
        numbered, *own = values.names_of_piece(game, piece)
        # A number settles it, so that no thing can be named to pass for another.
        if fold(typed) in {fold(shown), fold(numbered), str(piece.number)}:
            return piece
        called += [(name, piece) for name in own if search_form(name) == search_form(typed)]
    if called[1:]:
        # One for each owner, since a player most often means their own.
        firsts = {piece.owner_id: piece for _, piece in reversed(called)}
        owned = [(piece, game.state.get(Player, owner or 0)) for owner, piece in reversed(firsts.items())][:8]
        which = (values.show(game, kind, piece) + (f" for {who(owner)}'s" if owner else "") for piece, owner in owned)
        raise Refusal(f"Several are called {echo(typed)}. Say which, as in {listing(which, 'or')}.")
    numbers = ((name.split()[-1].lstrip("#"), each) for name, each in known)
    return look_up(typed, [*called, *known, *numbers], noun, by_word=True)


def _options(game: Game, kind: str, player: Player | None) -> list[Option]:
    """Return every row of a type as an option, with those that the player owns first."""
    found = sorted(
        _named_rows(game, kind), key=lambda pair: not (player and getattr(pair[1], "owner_id", 0) == player.id)
    )
    return [
        Option(name, f"{name} ({unescape(parts_of(game, each))})" if isinstance(each, Piece) else name)
        for name, each in found
    ]


def _read_number(given: Input, name: str, _game: Game, typed: str) -> Fraction:
    number = read_figure(typed)
    least, most = given.between or (number, number)
    if not least <= number <= most or (given.called and number.denominator != 1):
        raise Refusal(f"{echo(name) if name else 'That'} must be {replace(given, secret=False, optional=False).words}.")
    return number


def _people(game: Game, given: Input) -> list[tuple[str, Player]]:
    """Return those whom an input that allows former players can name, each by name and by mention."""
    everyone = given.called != "former player"
    found = [each for each in game.state.all(Player) if (everyone if each.seat else each.human)]
    return [(name, each) for each in found for name in (each.name, f"<@{each.user_id}>")]


def _read_list(one: Input, game: Game, typed: str) -> list[Any]:
    """Read values with commas between them. An item can have a count, and any other row is listed only once."""
    found = []
    for part in filter(None, map(str.strip, typed.split(","))):
        counted = re.fullmatch(r"([0-9]{1,3}) (.+)", part) if one.type == ITEM else None
        found += [arg_for(one).read(game, counted[2] if counted else part)] * (int(counted[1]) if counted else 1)
        if found[_MOST_LISTED:]:
            break
    if not 1 <= len(found) <= _MOST_LISTED:
        raise Refusal(f"List from 1 to {_MOST_LISTED}, with commas between.")
    return list(dict.fromkeys(found)) if values.is_row(one.type) and one.type != ITEM else found


def arg_for(given: Input, name: str = "") -> Arg:
    """Return the `Arg` that reads an input and suggests values for it. A number out of range is refused by `name`."""
    if given.type.startswith(values.LIST):
        one = Input(given.type.removeprefix(values.LIST))
        return Arg(
            f"{values.a(given.type).capitalize()}, with commas between", partial(_read_list, one), free_text=True
        )
    if given.choices:
        listed = choice(" or ".join(given.choices), *given.choices)
        # A keyboard may add a skin tone to an emoji, which is the same choice unless both are listed.
        toneless = {base_emoji(each): each for each in given.choices}

        def read(game: Game, typed: str) -> Any:
            return listed.read(game, typed if typed in given.choices else toneless.get(base_emoji(typed), typed))

        return replace(listed, read=read)
    if given.type == "number" and (given.called or given.between):
        return Arg(replace(given, secret=False, optional=False).words.capitalize(), partial(_read_number, given, name))
    if given.not_oneself:
        return _ANOTHER_PLAYER
    if text := values.TEXTS.get(given.called or given.type):
        return text
    if given.called:
        return Arg(
            "Their name",
            lambda game, typed: look_up(typed, _people(game, given), given.called),
            lambda game, _: [Option(name, name) for name, _ in _people(game, given) if not name.startswith("<@")],
        )
    return _ARGS_BY_TYPE.get(given.type) or Arg(
        "Its number",
        lambda game, typed: _read_row(game, given.type, typed),
        lambda game, player: _options(game, given.type, player),
    )


def _fits(game: Game, arg: Arg, typed: str) -> bool:
    """Return whether the words are a value for an argument that does not take just any text."""
    if arg.free_text or not typed:
        return False
    try:
        arg.read(game, typed)
    except Refusal:
        return False
    return True


def _paired(names: list[str], parts: list[str]) -> dict[str, str]:
    """Pair parameters with parts in order. The last parameter takes all that is left."""
    last = len(names) - 1
    return dict(zip(names, [*parts[:last], ",".join(parts[last:])] if parts[last:] else parts, strict=False))


def _in_order(game: Game | None, unnamed: dict[str, Parameter], parts: list[str]) -> dict[str, str]:
    """Pair parameters with parts. If a part seems to skip an optional parameter, refuse and say how to name it."""
    found, names = _paired(list(unnamed), parts), list(unnamed)
    for place, (name, part) in enumerate(found.items()):
        arg, required = unnamed[name]
        if game is None or required or arg.free_text or not (part := part.strip()):
            continue
        try:
            arg.read(game, part)
        except Refusal as refusal:
            for later in names[place + 1 :] if len(parts) < len(names) else ():
                if unnamed[later].arg.free_text or _fits(game, unnamed[later].arg, part):
                    advice = f"To leave out {echo(name)}, name what follows it, as in {echo(f'{later}: {part}')}."
                    raise Refusal(f"{refusal} {advice}") from None
    return found


def _suit(game: Game, following: dict[str, Parameter], parts: list[str]) -> bool:
    """Return whether the parts suit these parameters in order, and at least one is not just any text."""
    found = _paired(list(following), parts)
    values_fit = [
        _fits(game, arg, found.get(name, "").strip())
        for name, (arg, required) in following.items()
        if not arg.free_text and (required or found.get(name, "").strip())
    ]
    return bool(values_fit) and all(values_fit) and all(name in found for name in following if following[name].required)


def _unclear(names: list[str], belonging_to: str) -> Refusal:
    example = ", ".join(f"{name}: …" for name in names)
    return Refusal(f"I can't tell which commas belong to {belonging_to}. Name each part, as in {echo(example, 200)}.")


def _parts(details: str, unnamed: dict[str, Parameter]) -> list[str]:
    """Split details at their commas, but for those of a number such as 1,500, unless every comma is needed."""
    plain, parts = details.split(","), _PART.findall(details)
    if not sum(each.required for each in unnamed.values()) <= len(parts) < len(plain):
        return plain
    if len(plain) <= len(unnamed) and not any(each.arg.free_text for each in unnamed.values()):
        raise _unclear(list(unnamed), "a number")
    return parts


def read_details(action: Action, details: str, *, in_order: bool = False, game: Game | None = None) -> dict[str, str]:
    """Read an action's arguments from `name: value` pairs, or from values in order with commas between them.

    A text keeps its commas, unless `in_order` is set and there are no more values than parameters. Given the `game`,
    parts that suit the parameters after a text are read as those, or refused if the text could end in several places.
    """
    parameters = {
        name: each
        for name, each in action.parameters.items()
        if (each.required or not each.arg.hidden) and each.arg.option_type != "file"
    }
    names = list(parameters)
    if details and not names:
        raise Refusal("That action takes no details.")
    keys, by_key = "|".join(names).replace(" ", "[ _]"), {fold(name): name for name in names}
    before, *pairs = re.split(rf"(?:^|[,\s]+)({keys}):\s*", details, flags=re.IGNORECASE) if names else [""]
    typed = {by_key.get(fold(name), name): value for name, value in zip(pairs[::2], pairs[1::2], strict=True)}
    for name in typed:
        # A paragraph may well have its own name and a colon in it, and all before that would be lost.
        if (
            name in parameters
            and parameters[name].arg.several_lines
            and list(map(fold, pairs[::2])).count(fold(name)) > 1
        ):
            raise Refusal(f"{echo(name + ':')} is there twice. Reword the text, or leave out `details` to get a form.")
    unnamed = [name for name in names if name not in typed]
    if before.strip() and not unnamed:
        raise Refusal(f"I don't know what {echo(before)} is for. That action takes {listing(names)}.")
    waiting = {name: parameters[name] for name in unnamed}
    parts = _parts(before, waiting) if game else before.split(",")
    text = next((place for place, name in enumerate(unnamed[:-1]) if parameters[name].arg.free_text), None)
    if text is None or (in_order and len(parts) <= len(unnamed)):
        return _in_order(game, waiting, parts) | typed
    # The text takes all that the required parameters after it don't need. Optional ones must be named.
    after = [name for name in unnamed[text + 1 :] if parameters[name].required]
    end = max(len(parts) - len(after), text + 1)
    optional = [parameters[name].arg for name in unnamed[text + 1 :] if name not in after]
    if text == 0 and not after:
        # A text that stands alone may end by addressing a player, as in "Farewell, Bob".
        optional = [arg for arg in optional if arg not in (_ARGS_BY_TYPE["player"], _ANOTHER_PLAYER)]
    last = parts[end - 1].strip() if end <= len(parts) else ""
    ends_in_a_value = (game and any(_fits(game, arg, last) for arg in optional)) or any(
        parameters[name].arg.free_text for name in after
    )
    # The text could also end sooner, and leave parts for optional parameters. A lone last part was dealt with above.
    following = {name: parameters[name] for name in unnamed[text + 1 :]}
    places = range(text + 1, min(end + 1, len(parts) - (not after), _MOST_LISTED))
    ends = [place for place in places if game and _suit(game, following, parts[place:])]
    if end > text + 1 and (ends_in_a_value or (ends and ends[0] < end)):
        if len(parts) <= len(unnamed) or (ends == [text + 1] and not ends_in_a_value):
            return _in_order(game, waiting, parts) | typed
        raise _unclear(unnamed, "a text")
    parts[text:end] = [",".join(parts[text:end])]
    return dict(zip([*unnamed[: text + 1], *after], parts, strict=False)) | typed
