"""Chooses the statements of a script that run before its standing effects are checked and installed."""

from collections.abc import Callable
from contextlib import suppress

from bot.effects.check import statements
from bot.effects.parse.outline import Node, addresses_a_rule
from bot.engine.game import Game
from bot.text.refusal import Refusal

#: A statement that starts with one of these words may make a name or free one, as a setting or a rule can.
_CHANGING_NAMES = {"change", "restore", "repeal", "abolish"}


def ahead_of(game: Game, standing: list[Node], rest: list[Node], rehearse: Callable[[str], object]) -> list[Node]:
    """Return those of `rest` that must run ahead of the `standing` effects, in the order in which they were written.

    Usually those are the declarations. If the effects fail their check then, so do the lines above them that may make
    or free a name. A script that works in the usual order always keeps it, so stored ones keep their meaning.
    """

    def works(nodes: list[Node]) -> bool:
        with suppress(Refusal), game.trial():
            rehearse("\n".join(node.text for node in nodes))
            return True
        return False

    usual = [node for node in rest if node.body is None and statements.declares(game, node.head)]
    renames = any("called" in node.head.words for node in usual)
    if renames and any(node.word == "item" for node in standing) and not works(usual):
        # `Cake is also called "Pie"` has to wait for the block that defines the Cake.
        usual = [node for node in usual if "called" not in node.head.words or works([node])]
    above = (node for node in rest if standing and node.head.start < standing[-1].head.start)
    makers = [node for node in above if node.head.words[0] in _CHANGING_NAMES or addresses_a_rule(node.head)]
    ahead = [node for node in rest if node in usual or node in makers]
    # If those lines need the standing effects in their turn, the mistake to report is the one in the effects.
    return ahead if makers and not works(usual + standing) and works(ahead) else usual
