"""The Hats game's menus, reminders, buttons and announcements, with the figures in them."""

from datetime import timedelta
from fractions import Fraction

import pytest

from bot.engine.events import SecretsDropped
from bot.text.markdown import stamp
from cogs.hat_game.contests.rules import live
from models import Holding, Prompt, Thing
from tests.harness.table import Refused


def said(hats, happening):
    before = hats.story
    happening()
    return hats.story.removeprefix(before)


def in_a_while(hats, **length):
    return stamp(hats.now + timedelta(**length))


@pytest.mark.clause("hats.8", "darts.6", "contests.5")
def test_the_menus_offer_each_prize_that_can_be_had_with_its_price(hats):
    hats.apply("Ann gains 1 red hat; Bob gains 1 blue hat; Cleo gains 1 dart; Dev gains 1 wombat; Bob gains 3 quatloos")
    assert hats.options("Bob", "contest", "item") == {
        "Red Hat": "Red Hat, from Ann: 3 quatloos",
        "Dart": "Dart, from Cleo: free",
    }
    offered = hats.options("Bob", "hat.take", "colour")
    assert offered["red"] == "Red Hat (extra votes): challenge Ann for 3 quatloos"
    assert (offered["purple"], "blue" in offered) == ("Purple Hat (no taxes): buy for 3 quatloos", False)
    assert "You already have the Blue Hat" in hats.refusal("Bob", "challenge", item="blue hat")
    assert "nobody to challenge" in hats.refusal("Bob", "challenge", item="green hat")
    assert "Hats in the ring: orange, yellow, green, purple and black." in hats.do("Bob", "status")
    with pytest.raises(Refused, match="no contest for the Red Hat"):
        hats.apply("void the contest for red hat")


@pytest.mark.clause("contests.1", "contests.5", "roster.1")
def test_each_tie_starts_a_numbered_round_and_a_leaver_voids_the_contest(hats):
    hats.do("Eve", "join")
    hats.apply("Eve gains 1 red hat; Bob gains 3 quatloos; change contests.human_judge to no")
    assert "Bob pays 3 quatloos to challenge Eve" in said(hats, lambda: hats.do("Bob", "challenge", item="red hat"))
    for number in (2, 3, 4):
        assert f"Round {number}: Bob against Eve" in said(hats, lambda: hats.answer(Bob="rock", Eve="rock"))
    assert "Bob against Eve for the Red Hat." in hats.do("Ann", "status")
    hats.do("Eve", "leave", sure=True)
    assert "is void, since Eve has left. Bob gets 3 quatloos back." in hats.story
    assert (hats.has("Bob"), hats.open_prompts()) == (3, [])


@pytest.mark.clause("contests.1", "contests.3")
def test_sealed_throws_that_an_export_dropped_are_made_again_and_rules_hear_who_won(hats):
    hats.apply('when a contest is decided; announce "{winner} beat {loser}."; end')
    hats.apply("Ann gains 1 dart; Dev gains 1 big ball; Cleo gains 3 quatloos")
    hats.do("Cleo", "challenge", item="big ball")
    hats.do("Bob", "challenge", item="dart")
    hats.answer(Ann="rock", Bob="paper")
    with hats.store.write(hats.game_id, hats.now) as game, game.entry("test"):
        game.hooks.report(SecretsDropped())
    assert "must be made again: Bob against Ann for the Dart." in hats.story
    hats.answer(Ann="rock", Bob="scissors", Cleo="announce")
    assert ("Ann keeps the Dart" in hats.story, "Ann beat Bob." in hats.story) == (True, True)
    hats.answer(Cleo="paper", Dev="rock", Ann="announce")
    assert ("Cleo wins the Big Ball" in hats.story, "Cleo beat Dev." in hats.story) == (True, True)


@pytest.mark.clause("darts.2", "darts.3", "darts.4")
def test_the_gunner_is_offered_a_shot_and_the_hurt_a_ball(hats):
    hats.apply("Ann gains 1 red hat; Dev gains 1 blue hat; Dev gains 1 dart gun; Cleo gains 1 green hat")
    hats.apply('when a player is shot; announce "{shooter} got {player}."; end')
    hats.apply("for each p in players; set p's hours as a target to 5; end")
    assert "don't have the Dart." in hats.refusal("Dev", "dart.shoot", target="Ann")
    assert "may shoot" not in hats.do("Dev", "todo")
    hats.apply("Dev gains 1 dart")
    assert list(hats.options("Dev", "dart.shoot", "target").values()) == ["Ann", "Dev"]
    assert "Bob has no hat to shoot off" in hats.refusal("Dev", "dart.shoot", target="Bob")
    assert "may shoot" not in hats.do("Bob", "todo")
    todo = hats.do("Dev", "todo")
    assert (f"Until {in_a_while(hats, hours=5)}" in todo, "shoot the hat off Ann." in todo) == (True, True)
    hats.press("Dev", "Shoot Ann")
    assert ("Dev got Ann." in hats.story, "You are hurt" in hats.do("Ann", "todo")) == (True, False)
    hats.apply("Ann gains 1 bouncy ball; Bob gains 1 bouncy ball; Ann gains 31 quatloos")
    assert ["You are hurt" in hats.do(name, "todo") for name in ("Ann", "Bob")] == [True, False]
    hats.do("Ann", "buy", item="gold nugget")
    assert "No rule gives" in hats.refusal("Ann", "use", item="gold nugget")
    hats.do("Ann", "use", item="bouncy ball")
    assert (hats.ask("Ann's hurt"), hats.has("Ann", "bouncy balls")) == (False, 0)


@pytest.mark.clause("hats.9", "hats.10", "hats.11")
def test_a_player_is_told_when_they_will_go_bald_and_when_their_hair_returns(hats):
    hats.apply("Ann gains 1 red hat; Bob gains 1 blue hat; set Bob's bald to yes")
    assert f"In this hat, you go bald {in_a_while(hats, days=59)}" in hats.do("Ann", "me")
    assert ["hair" in hats.do("Bob", "me"), "go bald" in hats.do("Cleo", "me")] == [False, False]
    hats.do("Bob", "hat.toss")
    assert f"Without a hat, your hair returns {in_a_while(hats, days=59)}" in hats.do("Bob", "me")
    hats.apply("repeal rule 14; repeal rule 35; Ann gains 1 green hat; Ann gains 1 orange hat")
    assert hats.ask("Ann's hat colour") == "orange"
    hats.apply("restore rule 14; restore rule 35")
    assert (hats.has("Ann", "orange hat"), hats.has("Ann"), hats.ask("Ann's bald")) == (1, 2, False)


@pytest.mark.clause("quatloos.8")
def test_a_debt_is_something_payable_and_only_its_own_parties_deal_with_it(hats):
    hats.apply("repeal rule 36")
    for amount, item in (("0", "quatloos"), ("1.5", "quatloos"), ("2", "big ball")):
        with pytest.raises(Refused, match="Nobody could pay"):
            hats.apply(f"Bob owes {amount} {item} to Cleo")
    with pytest.raises(Refused, match="two different players"):
        hats.apply("Bob owes 1 quatloo to Bob")
    hats.apply("Bob owes 3 quatloos to Cleo; Cleo owes 1 quatloo to Dev; Ann owes 1 quatloo to Bob; cancel debt 3")
    assert [list(hats.options(name, "debt.pay", "debt")) for name in ("Ann", "Bob", "Cleo")] == [[], ["1"], ["2"]]
    assert ["debt 1" in hats.do(name, "todo") for name in ("Ann", "Bob", "Cleo", "Dev")] == [False, True, False, False]
    hats.wait(hours=168)
    assert "You may now seize this: Bob owes Cleo 3 quatloos (debt 1, by decree)." in hats.do("Cleo", "me")
    for name in ("Bob", "Dev"):
        assert "Only Cleo can forgive debt 1" in hats.refusal(name, "debt.forgive", debt=1)
        assert "Overdue: Bob" not in hats.do(name, "todo")
    assert "Overdue: Bob owes Cleo 3 quatloos (debt 1, by decree). `/debt seize debt:1`" in hats.do("Cleo", "todo")
    hats.press("Cleo", "Forgive")
    assert "not outstanding" in hats.refusal("Bob", "debt.pay", debt=1)
    hats.do("Ann", "debt.iou", player="Bob")
    assert "Ann owes Bob 1 quatloo (debt 4, an IOU)." in hats.story


def test_a_player_has_at_most_fifty_debts(hats):
    hats.apply("; ".join(["Bob owes 1 quatloo to Cleo"] * 49))
    hats.do("Bob", "debt.iou", player="Ann")
    assert "at most 50 debts" in hats.refusal("Bob", "debt.iou", player="Ann")
    for name in ("Ann", "Cleo"):
        hats.do(name, "debt.iou", player="Bob")


@pytest.mark.clause("quatloos.7", "roster.1")
def test_a_newcomer_is_offered_each_other_human_as_sponsor_and_a_leaver_sponsors_nobody(hats):
    hats.do("Eve", "join")
    assert f"name a `/sponsor` until {in_a_while(hats, hours=24)}" in hats.do("Eve", "todo")
    assert [each for each in hats.labels if each in hats.roster()] == ["Ann", "Bob", "Cleo", "Dev"]
    hats.press("Eve", "Bob")
    hats.do("Finn", "join")
    hats.do("Finn", "sponsor", player="Cleo")
    hats.apply("Bob owes 1 quatloo to Cleo; Ann owes 2 quatloos to Bob; Dev owes 3 quatloos to Ann")
    left = said(hats, lambda: hats.do("Bob", "leave", sure=True))
    assert ("Due again if they rejoin: Bob owes" in left, "Void: Ann owes Bob" in left) == (True, True)
    assert ("Dev owes" in left, hats.ask("Eve's sponsor"), hats.ask("Finn's sponsor's name")) == (False, None, "Cleo")


@pytest.mark.clause("quatloos.1", "quatloos.4", "quatloos.5")
def test_pay_and_the_cap_show_their_working(hats):
    hats.apply("set Ann's quatloos to 57; set Bob's quatloos to 50; set Cleo's quatloos to 49; Dev gains 49.5 quatloos")
    assert "Dev's 49.5 quatloos round up to 50" in hats.story
    hats.apply("set Daffy's quatloos to 48; set Grinch's quatloos to 50")
    hats.vote(hats.propose("Ann"), Ann="yeah", Bob="yeah", Cleo="yeah")
    hats.apply("repeal rule 7")
    week = said(hats, hats.end_the_week)
    assert "Ann gets 3 quatloos for the proposal: 1 for its 3 supporters and 2 for passing" in week
    assert ("Ann has 10 quatloos above the maximum of 50" in week, week.count("above the maximum")) == (True, 1)
    assert "Of that, Daffy Duck gets 2.\nOf that, Cleo gets 1.\nThe bank takes the other 7." in week


@pytest.mark.clause("toys.2", "toys.4", "toys.5", "toys.7")
def test_toys_are_counted_aloud_and_the_wombat_says_whom_it_passes_and_taxes(hats):
    assert "Most toys" not in hats.do("Ann", "status")
    hats.apply("Ann gains 1 wombat; Bob gains 1 blue hat; Cleo gains 1 bouncy ball; Ann gains 9 quatloos")
    assert "Most toys (1): Ann, Bob and Cleo." in hats.do("Ann", "status")
    assert "You have 0 toys; the most that anyone has is 1." in hats.do("Dev", "me")
    hats.apply("Dev gains 1 bouncy ball; Daffy gains 1 red hat; Dev gains 1 green hat")
    assert "Most toys (1): a 4-way tie." in hats.do("Ann", "status")
    hats.do("Ann", "wombat.wind")
    assert "which goes, past Bob in the Blue Hat, to Cleo" in hats.story
    assert ["declare a tax now" in hats.do(name, "me") for name in ("Ann", "Cleo")] == [False, True]
    assert "Daffy Duck owes Cleo 2 quatloos" in said(hats, lambda: hats.do("Cleo", "use", item="wombat"))
    assert f"declare a tax {in_a_while(hats, hours=168)}" in hats.do("Cleo", "me")
    hats.do("Dev", "hat.toss")
    assert "must be paid" in hats.refusal("Dev", "answer", prompt=hats.questions("Dev")[0], choice="give up my hat")
    hats.apply("Ann gains 1 big ball; Dev gains 1 bouncy ball")
    hats.do("Ann", "ball.throw", target="Dev")
    assert "dealt out: 1 to Daffy Duck and 1 to The Grinch." in hats.story


@pytest.mark.clause("veto.1")
def test_the_veto_button_asks_first_and_does_nothing_after_a_revision(hats):
    hats.apply("Bob gains 10 quatloos; Cleo gains 9 quatloos; Dev gains 11 quatloos")
    hats.apply('when a proposal is vetoed; announce "Poor {proposer}."; end')
    hats.do("Cleo", "withdraw", proposal=hats.propose("Cleo"))
    number = hats.propose("Ann", "Tea.")
    assert "costs 10 quatloos; you have 9" in hats.refusal("Cleo", "veto.ask", proposal=number)
    assert "You have 11 quatloos" in hats.do("Dev", "veto.ask", proposal=number)
    hats.do("Ann", "revise", proposal=number, text="Coffee.")
    assert "revised since" in hats.refusal("Dev", "veto", proposal=number, revision=0)
    hats.do("Bob", "proposals", number=number)
    assert "A veto ends it at once, and costs 10 quatloos." in hats.press("Bob", "Veto…")
    assert "You have 0 quatloos left" in hats.press("Bob", "Veto proposal 2")
    assert ("Poor Ann." in hats.story, "Poor Cleo" in hats.story) == (True, False)


@pytest.mark.clause("veto.2", "veto.3")
def test_each_hold_belongs_to_one_proposal_and_one_veto_and_a_revision_needs_agreement_again(hats):
    hats.apply("Bob gains 20 quatloos; Cleo gains 10 quatloos; change voting.per_player to 0")
    early = hats.propose("Dev", "Cake.")
    for name, text in (("Bob", "Tea."), ("Cleo", "Jam."), ("Bob", "Pie.")):
        hats.do(name, "veto", proposal=hats.propose("Ann", text))
    assert "did not veto a proposal before" in hats.refusal("Bob", "veto.similar", proposal=early)
    tea, like_tea, jam = (hats.propose("Ann", text) for text in ("Tea.", "More tea.", "Jam."))
    assert "did not veto proposal 3" in hats.refusal("Bob", "veto.similar", proposal=like_tea, vetoed=3)
    assert "is not held" in hats.refusal("Dev", "veto.agree", proposal=like_tea)
    hats.do("Bob", "veto.similar", proposal=like_tea, vetoed=2)
    assert "too like vetoed proposal 2" in hats.story

    def waiting():
        pages = (hats.do("Ann", "proposals", number=each) for each in (tea, like_tea, jam))
        return [page.partition("Yet to agree: ")[2].partition(".")[0] for page in pages]

    hats.do("Dev", "veto.agree", proposal=like_tea)
    assert "does not wait on your agreement" in hats.do("Dev", "veto.agree", proposal=like_tea)
    assert waiting() == ["Cleo and Dev", "Cleo", "Bob and Dev"]
    hats.do("Dev", "veto.agree", proposal=tea)
    hats.do("Dev", "veto.agree", proposal=jam)
    hats.do("Ann", "revise", proposal=like_tea, text="Yet more tea.")
    assert "revised since" in hats.refusal("Dev", "veto.agree", proposal=like_tea, revision=0)
    assert waiting() == ["Cleo", "Cleo and Dev", "Bob"]
    hats.do("Ann", "withdraw", proposal=like_tea)
    hats.apply("forget the veto of proposal 4")
    assert waiting() == ["Cleo", "", "Bob"]
    hats.apply("forget the veto of proposal 3")
    assert waiting() == ["Cleo", "", ""]
    for effects, fault in ((f"release proposal {jam}", "not held"), ("forget the veto of proposal 1", "No veto")):
        with pytest.raises(Refused, match=fault):
            hats.apply(effects)


def test_each_invariant_notices_its_own_kind_of_damage(hats):
    hats.apply("Ann gains 1 red hat; Cleo gains 1 blue hat; Bob gains 4 quatloos")
    hats.do("Bob", "challenge", item="red hat")

    def holding(game, key):
        return next(row for row in game.state.all(Holding) if game.state.need(Thing, row.thing_id).key == key)

    for words, damage in {
        "has 0 open prompts": lambda game: game.state.remove(game.state.all(Prompt)[0]),
        "lost a party or its prize": lambda game: game.state.remove(holding(game, "red_hat")),
        "Ann has several hats": lambda game: setattr(holding(game, "blue_hat"), "owner_id", live(game)[0].defender_id),
        "Bob has -1 quatloos": lambda game: setattr(holding(game, "quatloos"), "amount", Fraction(-1)),
        "Bob has 1/2 quatloos": lambda game: setattr(holding(game, "quatloos"), "amount", Fraction(1, 2)),
    }.items():
        assert words in " ".join(hats.breaches(damage)), words


@pytest.mark.clause("hats.7", "weekly.7")
def test_the_black_hat_is_named_only_where_it_makes_the_quorum(hats):
    hats.apply("Bob gains 1 black hat")
    for turnout, author in enumerate(("Ann", "Cleo", "Dev"), 1):
        hats.vote(hats.propose(author), **dict.fromkeys(("Bob", "Cleo", "Dev")[:turnout], "yeah"))
    hats.end_the_week()
    assert ["gives quorum" in hats.do("Ann", "proposals", number=each) for each in (1, 2, 3)] == [True, False, False]


@pytest.mark.clause("veto.2")
def test_only_those_who_must_act_are_pinged(hats):
    def pinged():
        users = {person.user_id: name for name, person in hats.people.items()}
        return [
            users[each] for each in next(each for each in reversed(hats.outbox("message")) if "ping" in each)["ping"]
        ]

    hats.apply("Bob gains 10 quatloos")
    hats.do("Bob", "veto", proposal=hats.propose("Ann", "Tea."))
    hats.propose("Cleo", "Tea.")
    assert pinged() == ["Ann", "Dev"]


@pytest.mark.clause("roster.5", "quatloos.3")
def test_a_leaver_shelves_only_their_own_debts_and_a_newcomer_to_paupers_gets_nothing(hats):
    assert "to start with" not in said(hats, lambda: hats.do("Eve", "join"))
    hats.apply("Ann owes 1 quatloo to Dev; Bob owes 2 quatloos to Dev; Cleo owes 3 quatloos to Dev")
    left = said(hats, lambda: hats.do("Bob", "leave", sure=True))
    assert [f"{name} owes" in left for name in ("Ann", "Bob", "Cleo")] == [False, True, False]
    hats.apply('there is an item "Zither"; Ann gains 1 "Zither"')
    assert "No rule gives" in hats.refusal("Ann", "use", item="Zither")
