"""Lets players wind the Wombat on to the next player, and lets its holder declare a tax on hats."""

from collections.abc import Iterable
from fractions import Fraction

from bot.api import Game, Refusal, players, stamp, when, who
from bot.api.effects import times
from cogs.core.holdings import rules as holdings
from cogs.core.holdings import things
from cogs.core.holdings.market import Use, Uses
from cogs.core.holdings.rules import Cause
from cogs.core.roster.rules import following
from cogs.core.status.rules import AboutMe, StatusLines
from cogs.hat_game.hats.powers import ball
from cogs.hat_game.hats.rules import knock_off, powers, wearer, worn_by
from cogs.hat_game.quatloos import debts
from cogs.hat_game.quatloos.rules import charge, money, sum_of
from cogs.hat_game.toys.rules import toys
from models import Debt, Player, Prompt

wombat, taxation = toys.rules["wombat"], toys.rules["tax"]
wait = taxation.timer("tax_wait", "Another tax may be declared", value=("game", "hours until next tax"))
#: When the last tax was declared, as a time of the effects language, or 0 if none is on record.
last_tax = taxation.trait("last tax at", "number", Fraction(0), of="game", lent=False)
demand = taxation.prompt("tax_demand", "A tax demand")

PAY, SURRENDER = "Pay", "Give up my hat"


def _price(game: Game, player: Player) -> str:
    if player is wearer(game, "black"):
        return f"{game.settings.text('wombat.black_price')} and {game.settings.text('wombat.black_balls')}"
    return game.settings.text("wombat.price")


@wombat.action("wombat.wind", "Wind the Wombat, which moves it to the next player", weight=1, price=_price)
def wind(game: Game, player: Player) -> None:
    toy, skipped = things.need(game, "wombat"), wearer(game, "blue")
    if player is wearer(game, "black"):
        charge(game, player, game.settings.number("wombat.black_price"), "Winding in the Black Hat")
        holdings.charge(game, player, ball(game), game.settings.whole("wombat.black_balls"), "Winding in the Black Hat")
    else:
        charge(game, player, game.settings.number("wombat.price"), "Winding")
    holder = holdings.holder(game, toy)
    circle = following(game, holder)
    next_holder = next((each for each in circle if each is not skipped), None)
    if next_holder is None:
        raise Refusal("The Wombat has nowhere to go.")
    holdings.transfer(game, toy, 1, holder, next_holder, Cause.RULE)
    past = f", past {who(circle[0])} in the Blue Hat," if circle[0] is skipped else ""
    wombat.say(
        game, f"{who(player)} pays {_price(game, player)} to wind the Wombat, which goes{past} to {who(next_holder)}."
    )


@taxation.action(
    "wombat.tax", "As the Wombat's holder, tax every other player in a hat", weight=1, says="levies the wombat tax"
)
def tax(game: Game, player: Player) -> None:
    if not holdings.held(game, player, things.need(game, "wombat")):
        raise taxation.refusal(game, "Only the Wombat's holder may declare a tax.")
    if due := wait.due(game):
        raise taxation.refusal(game, f"The last tax was too recent. The next can be declared {when(game, due)}.")
    wait.start(game, None, game.settings.duration("tax.interval"))
    last_tax.set(game, None, times.of_moment(game.now))
    amount, exempt = game.settings.number("tax.amount"), wearer(game, "purple")
    taxation.say(game, f"{who(player)} declares a tax of {sum_of(amount)} on hats.")
    if exempt and exempt is not player:
        powers.say(game, f"{who(exempt)} ignores it, in the Purple Hat.")
    taxed = [each for each in players.seated(game) if each not in (player, exempt) and worn_by(game, each)]
    owing = {each: debts.incur(game, each, player, money(game), amount, "tax") for each in taxed}
    if choosers := [each for each in taxed if each.human]:
        question = f"💸 Tax: pay {who(player)} {sum_of(amount)}, or give up your hat. Until you choose, you owe it."
        prompt = demand.ask(game, choosers, question, (PAY, SURRENDER), subject=player)
        for each in choosers:
            owing[each].prompt_id = prompt.id
    for each in taxed:
        if not each.human:
            game.say(f"{debts.describe(game, owing[each])}.")


@demand.answered
def pay_or_surrender(game: Game, prompt: Prompt, player: Player, choice: str) -> None:
    debt = next(debt for debt in game.state.all(Debt) if (debt.prompt_id, debt.debtor_id) == (prompt.id, player.id))
    if choice == PAY:
        debts.settle(game, debt)
    elif lost := knock_off(game, player):
        taxation.say(game, f"{who(player)} gives up {lost} rather than pay the tax.")
        debts.clear(game, debt)
    else:
        raise Refusal("You no longer have a hat to give up, so the tax must be paid.")


@taxation.answers(Uses)
def using_the_wombat_declares_a_tax(_game: Game, query: Uses) -> Iterable[Use]:
    if query.thing.key == "wombat":
        yield Use.of(tax)


@taxation.answers(StatusLines)
def when_the_last_tax_was(game: Game, _query: StatusLines) -> Iterable[str]:
    if declared := last_tax.get(game):
        yield f"💸 The last tax was declared {stamp(times.as_moment(game, declared))}."


@taxation.answers(AboutMe)
def my_tax(game: Game, query: AboutMe) -> Iterable[str]:
    toy, due = things.find(game, "wombat"), wait.due(game)
    if toy and holdings.held(game, query.player, toy):
        yield f"With the Wombat you can declare a tax {when(game, due) if due else 'now'}: `/wombat tax`."
