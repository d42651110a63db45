"""Keeps what a mechanic has recorded when a script moves its blocks to another rule, or changes what is secret."""

from bot.effects import values, variables
from bot.effects.check.standing_effects import StandingEffects, Trigger, standing_effects
from bot.effects.parse.outline import lines_of
from bot.effects.waiting import TRUE_FOR
from bot.engine.game import Game
from bot.text.names import fold
from models import Piece, Usage


def follow_moved_blocks(game: Game, before: list[Trigger]) -> None:
    """Give each `when` block that has moved word for word its old record, so that it does not run or pay afresh."""
    after = standing_effects(game).triggers
    old_keys, new_keys = {each.key for each in before}, {each.key for each in after}
    words = {each: tuple(line.words for line in lines_of([each.node])) for each in before + after if each.block.when}
    gone = {words[each]: each for each in before if each in words and each.key not in new_keys}
    for new in after:
        if new.key in old_keys or (old := gone.get(words.get(new, ()))) is None:
            continue
        if ids := (variables.load(game, TRUE_FOR, old.rule) or {}).get(old.key):
            variables.save(game, TRUE_FOR, new.rule, (variables.load(game, TRUE_FOR, new.rule) or {}) | {new.key: ids})
        for used in [row for row in game.state.all(Usage) if row.key == old.key]:
            found = game.state.find(Usage, new.key, used.owner_id)
            (found or game.state.add(Usage(key=new.key, owner_id=used.owner_id, marks=[]))).marks = list(used.marks)


def follow_secrecy(game: Game, before: list[StandingEffects], after: StandingEffects) -> None:
    """Keep each value that an amendment makes secret or public, since the two sorts are stored apart.

    `before` has the effects at earlier points, oldest first. A value may be on its way from a repealed rule.
    """
    owned = (pair for effects in before for pair in effects.own_values.items())
    earlier = {(of, fold(each.names[0]), each.type): each for of, own in owned for each in own}
    for of, new in ((of, each) for of, own in after.own_values.items() for each in own):
        old = earlier.get((of, name := fold(new.names[0]), new.type))
        if old and old.set and new.set and old.hidden != new.hidden:
            pieces = [each for each in game.state.all(Piece) if each.kind == of]
            # A trial reads a secret at its starting value, and must not show even who has set theirs.
            saved = [
                row for row in variables.saved_rows(game, name, of) if not (old.hidden and game.predates_trial(row))
            ]
            ids = sorted({each.id for each in pieces} | {row.owner_id for row in saved})
            owners = [values.from_json(game, [of, each]) if each else None for each in ids]
            # Otherwise a later statement's refusal could tell the value, and leave no trace.
            game.secrets_read += [0] if old.hidden else []
            held = [(owner, old.get(game, owner)) for owner in owners]
            variables.forget(game, name, of)
            for piece in pieces:
                piece.fields = {key: value for key, value in piece.fields.items() if key != name}
            for owner, value in held:
                if value != new.get(game, owner):
                    new.set(game, owner, variables.with_leavers(value))
