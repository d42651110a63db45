"""Rules hear, forbid and perform every registered action, and nothing private."""

import re

import pytest

from bot.api import Access, Acted, Refusal
from bot.api.effects import deeds, scripts, standing_effects
from bot.engine.library import discover
from bot.service.find_game import Place
from models import Phase

TICKLE = 'action "Tickle"; input: victim is a player; when taken; victim gains 1 point; end; end'
TOAST = 'action "Toast"; channel: {}; when taken; player gains 1 point; end; end'


def points(table):
    return table.everyones("points")


def refused(table, effects):
    return table.refusal("Ann", "admin.apply", effects=effects, reason="A test")


def go_to(table, channel_id, name):
    table.place = Place(table.place.guild_id, channel_id, table.game_id, name)


def test_only_views_drafts_and_private_business_are_out_of_reach():
    library = discover()
    private = {each.name for each in library.actions.values() if each.private and each.access is Access.PLAYER}
    drafts = "build_proposal build_step confirm_draft post_as_rule match_figures words_only remove_picture discard"
    others = "repost another_change add_change do fill_in answer veto.ask notify me here hints robot.hand"
    assert private == {*drafts.split(), *others.split(), "draft_from_message", "catch_up", "my_questions"}
    assert [each.name for each in library.actions.values() if each.access is Access.ANYONE and not each.private] == [
        "join"
    ]


@pytest.mark.sweep
@pytest.mark.parametrize("preset", ["everything", "classic"])
def test_every_action_is_heard_forbidden_and_performed_or_says_why_not(new_table, preset):
    table = new_table(preset)
    known = table.look(lambda game: deeds.known(game, standing_effects(game)))
    missing = set(discover().actions) - {deed.action.name for deed in known.values()}
    classic = {"pass"}
    assert missing == classic if preset == "everything" else not missing & classic

    def works(game, effects):
        with game.trial():
            game.hooks.steps = 0
            scripts.rehearse(game, effects)

    for name, deed in known.items():
        with table.store.write(table.game_id, table.now) as game:
            subject = "an admin" if deed.by_admin else "a player"
            words = " ".join(re.sub(r"\|\w+|\[.*?\]", "", deeds.heard_as(deed)[0]).split())
            forms = {
                "when": f'when {subject} does "{name}"; announce "x"; end',
                "forbid": f'forbid when {subject} does "{name}"',
                "does": f'Ann does "{name}"',
            }
            for use, effects in forms.items():
                if objection := deed.objection(use):
                    assert (
                        deed.action.private
                        or deed.by_admin
                        or (use, name) in {("does", "join"), ("does", "robot place")}
                    )
                    with pytest.raises(Refusal, match=re.escape(objection)):
                        works(game, effects)
                elif use != "does":
                    works(game, effects.replace(f'{subject} does "{name}"', words))
                else:
                    works(game, effects)

    reachable = [name for name, deed in known.items() if not deed.objection("forbid")]
    for start in range(0, len(reachable), 20):
        table.apply(
            "\n".join(
                f'forbid when a player does "{name}", if player is Bob, saying "No {name}."\n'
                f'when a player does "{name}"; announce "Heard {name}."; end'
                for name in reachable[start : start + 20]
            )
        )
    with table.store.write(table.game_id, table.now) as game:
        for name in reachable:
            act = known[name].action.act(game, game.player_of(table.person("Bob")))
            assert game.hooks.objection(act).endswith(f"No {name}.")
            with game.trial():
                game.hooks.report(Acted(act))
                game.hooks.settle()
                assert [line.text for line in game.lines if "Heard" in getattr(line, "text", "")] == [
                    f"> Heard {name}."
                ]
    performed = [name for name in reachable if not known[name].objection("does")]
    table.apply("\n".join(f'Bob does "{name}"' for name in performed))
    assert re.findall("Bob can't do “(.+?)”", table.story) == performed


@pytest.mark.parametrize(
    "event",
    [
        'a player takes an action, if action = "withdraw"',
        'a player takes an action, if action is in list("roll", "Withdraw")',
        "a player withdraws a proposal",
        "a proposal is withdrawn",
        'a player does "withdraw", if proposal\'s author is player',
    ],
)
def test_withdrawing_is_forbidden_however_that_is_said(table, event):
    number = table.propose("Bob")
    table.apply(f"forbid when {event}")
    assert "forbids that" in table.refusal("Bob", "withdraw", proposal=number)
    assert "forbids that" in table.refusal("Bob", "do", action="withdraw", details=number)
    table.vote(number, Cleo="yes")


def test_what_cannot_work_is_refused_with_the_reason(table):
    for effects, reason in {
        'forbid when a player takes an action, if action = "withdrew"': "no action called “withdrew”",
        'when a player takes an action; if action != "fly"; player gains 1 point; end; end': "no action called",
        'when a player votes; player does "fly"; end': "no action called",
        'when a player does "answer"; player gains 1 point; end': "out of every rule's reach",
        'forbid when a player takes an action, if action = "me"': "out of every rule's reach",
        "forbid when an admin pauses the game": "always be able to correct",
        "instead when a player withdraws; player gains 1 point; end": "can't be replaced",
        "Ann joins the game": "Only a person",
        "when a player votes; nobody gains 1 point; end": "would do nothing",
        "Ann pays 1 point to nobody": "would do nothing",
        "when a player votes; set nobody's points to 1; end": "would do nothing",
        TOAST.format("tavern"): "not a channel",
    }.items():
        assert reason in refused(table, effects), effects


def test_an_unnamed_action_is_one_that_players_made(table):
    table.apply(f"{TICKLE}\nwhen a player takes an action; Cleo gains 1 point; end")
    table.apply("when a player takes any action; Dev gains 1 point; end")
    table.do("Ann", "roll")
    table.do("Ann", "me")
    table.do("Ann", "do", action="tickle", details="Bob")
    assert points(table) == [0, 1, 1, 2]


def test_a_rule_outlives_an_action_that_it_names(table):
    table.apply(TICKLE)
    tickle = table.book()[-1]
    table.apply('when a player takes an action, if action = "tickle" or action = "roll"; player gains 1 point; end')
    table.apply(f"repeal rule {tickle}")
    table.do("Bob", "roll")
    assert points(table) == [0, 1, 0, 0]


def test_drafts_and_changes_of_vote_are_not_heard(table):
    table.apply("when a player takes any action; player gains 1 point; end")
    table.do("Bob", "propose", text="Broken.", effects="gibberish")
    assert points(table) == [0, 0, 0, 0]
    number = table.propose("Bob")
    for word in ("yes", "yes", "no"):
        table.vote(number, Cleo=word)
    table.do("Bob", "revise", proposal=number, text="Better.")
    assert points(table) == [0, 2, 1, 0]


def test_a_block_gets_the_arguments_but_no_secret(table):
    table.apply(f"{TICKLE}\nwhen a player tickles a player; victim gains 10 points; end")
    table.apply('when a player does "give"; target gains 100 points; end; Ann tickles Bob')
    table.do("Bob", "give", player="Cleo", item="points", amount=2)
    assert points(table) == [0, 9, 102, 0]
    table.apply('action "Bid"; input: offer is a secret number; when taken; end; end')
    assert "called “offer”" in refused(table, "when a player bids; player gains offer points; end")
    assert "called “word”" in refused(table, 'when a player does "vote"; announce "{word}"; end')


def test_a_rule_takes_built_in_actions_for_players(table):
    table.apply('item "Cake"; cost: 1 point; when used; end; end; Bob gains 5 points; office "Chair"; end')
    number = table.propose("Bob")
    table.apply(
        f'Bob buys 2 cakes; Bob gives 1 point to Cleo; Cleo votes no on proposal {number}; Dev disputes "Why, oh why?"'
    )
    assert (points(table), table.has("Bob", "cake")) == ([0, 2, 1, 0], 2)
    assert "Why, oh why?" in table.do("Ann", "disputes")
    assert "already" in table.do("Cleo", "vote", proposal=number, word="no")
    table.apply(f"Ann withdraws proposal {number}")
    assert "Only its author" in table.story
    table.apply(f'Bob withdraws proposal {number}; Dev becomes Chair; Dev resigns as "Chair"; Ann proposes "Be kind."')
    assert (table.status(number), table.status(number + 1), table.ask("Chair")) == ("withdrawn", "open", None)


def test_players_leave_and_are_seated_once_the_ballot_is_done(table):
    table.apply('when a proposal passes; proposer leaves the game; unseat Dev; reserve a seat for "Eve"; end')
    table.adopt(by="Bob")
    assert table.roster() == ["Ann", "Cleo", "Eve"]


def test_an_order_that_was_undone_is_not_carried_out(table):
    table.apply("when a player rolls; player leaves; player gains 1 / (0 * turn) points; end")
    table.do("Bob", "roll")
    assert "Bob" in table.roster()


def test_an_action_that_orders_itself_is_stopped(table):
    table.apply("when a player rolls; player rolls; end")
    table.do("Bob", "roll")
    assert (table.story.count("Bob rolls"), "keeps setting itself off" in table.story) == (4, True)


def test_joining_and_leaving_can_be_forbidden_but_not_to_an_admin(table):
    table.apply("forbid when a player joins, if count(players) >= 5; forbid when a player leaves the game")
    table.do("Eve", "join")
    assert "forbids that" in table.refusal("Fay", "join")
    assert "forbids that" in table.refusal("Eve", "leave")
    table.apply("when an admin removes a player; Bob gains 1 point; end")
    table.admin("add", member="77 Fay")
    table.admin("remove", player="Eve")
    assert (table.roster()[4:], table.has("Bob", "points")) == (["Fay"], 1)


CHANGES = {
    "enacted": 'enact "More."',
    "amended": 'append "More." to rule 50',
    "repealed": "repeal rule 50",
    "transmuted": "transmute rule 50",
    "moved": "move rule 50 before rule 1",
    "retitled": 'retitle rule 50 as "Other"',
    "renumbered": "renumber rule 50 as 60",
    "restored": "restore rule 49",
    "changed": 'set rule 50\'s tag to "tea"',
}


@pytest.mark.sweep
@pytest.mark.parametrize(("change", "effects"), CHANGES.items())
def test_each_rule_change_is_heard_and_forbidden_to_all_but_an_admin(table, change, effects):
    table.apply('enact "Old." as rule 49; repeal rule 49; enact "Tea is at four." as rule 50')
    table.apply(f"""forbid when a rule is {change}
        when a player rolls; {effects}; Cleo gains 1 point; end
        when a rule is {change}, if rule is not this rule; Dev gains 1 point; end""")
    before = table.book(), table.do("Ann", "rule", number=50)
    table.do("Bob", "roll")
    assert "forbids that" in table.story
    table.adopt(kind="state", effects=effects, despite="forbids that")
    assert (table.book(), table.do("Ann", "rule", number=50), points(table)) == (*before, [0, 0, 1, 0])
    table.apply(effects)
    assert table.has("Dev", "points") == 1


def test_a_forbidden_change_cannot_come_by_words_or_a_setting(table):
    table.apply('enact "Tea is at four." as rule 50')
    earlier = table.propose("Bob", kind="amend", rule=50, text="Tea is at five.")
    table.apply("forbid when a rule is amended or repealed; forbid when a rule is enacted, if length(rule's text) > 30")
    table.vote(earlier, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(earlier)
    assert table.rule(50) == "Tea is at four."
    for args in (
        {"text": "Repeal rule 50."},
        {"text": 'In rule 50, replace "four" with "six".'},
        {"text": "This new rule runs on for much too long."},
        {"kind": "amend", "rule": 50, "text": "Tea is at four.", "effects": "forbid when a player leaves"},
    ):
        assert "forbids that" in table.do("Cleo", "propose", **args), args
    table.adopt(kind="state", effects="change voting.period to 5 hours", despite="forbids that")
    assert table.ask("voting.period") != "5 hours"
    table.adopt("Short.", effects="forbid when a player leaves")
    assert table.rule(table.book()[-1]) == "Short."


@pytest.mark.parametrize(
    ("statement", "ending"),
    [("nobody wins", "Nobody wins."), ("end the game", "Its rules end it."), ("player wins", "🏆 Bob wins.")],
)
def test_a_rule_ends_the_game(table, statement, ending):
    table.apply(f"when a player rolls; {statement}; end; when the game ends; Ann gains 1 point; end")
    table.apply("when a player wins; player gains 5 points; end")
    table.do("Bob", "roll")
    assert f"The game is over. {ending}" in table.story
    assert (table.phase, points(table)) == (Phase.ENDED, [1, 5 if "Bob" in ending else 0, 0, 0])


def test_only_an_admin_ends_a_game_that_may_not_end(table):
    table.apply("forbid when the game ends; when a player rolls; player wins; nobody wins; pause the game; end")
    table.do("Bob", "roll")
    assert table.phase is Phase.PAUSED
    table.apply("when an admin ends the game; Bob gains 1 point; end")
    table.admin("end")
    assert (table.phase, table.has("Bob", "points")) == (Phase.ENDED, 1)


@pytest.mark.parametrize("channel", ["#The-Tavern", "<#77>"])
def test_an_action_is_confined_to_its_channel(table, channel):
    table.apply(f"{TOAST.format(channel)}\nforbid when a player rolls dice outside {channel}")
    assert "can be done only in" in table.refusal("Bob", "do", action="toast")
    assert "forbids that" in table.refusal("Bob", "roll")
    table.apply("Cleo toasts")
    go_to(table, 77, "the-tavern")
    table.do("Bob", "do", action="toast")
    table.do("Bob", "roll")
    assert points(table) == [0, 1, 1, 0]


def test_what_a_rule_has_a_player_do_is_not_done_in_person(table):
    table.apply(f'{TICKLE}\naction "Relay"; when taken; player rolls; player tickles Bob; end; end')
    table.apply("forbid when a player rolls dice in person; when a player rolls; Dev gains 1 point; end")
    table.apply('when a player does "tickle" in person; Cleo gains 1 point; end')
    assert "forbids that" in table.refusal("Ann", "roll")
    table.do("Ann", "do", action="relay")
    assert points(table) == [0, 1, 0, 1]
    table.do("Ann", "do", action="tickle", details="Bob")
    assert points(table) == [0, 2, 1, 1]
    number = table.propose("Ann")
    table.apply("forbid when a player votes in person")
    assert "forbids that" in table.refusal("Bob", "vote", proposal=number, word="yes")
    assert "Only an action" in refused(table, "when a proposal passes in person; Ann gains 1 point; end")


def test_a_text_keeps_its_commas(table):
    for name, second in {"Say": "an optional player", "Send": "a player", "Pair": "text"}.items():
        table.apply(
            f'action "{name}"; input: words is text; input: other is {second}; when taken; announce words; end; end'
        )
    for action, details in {"say": "Farewell, Bob", "send": "Farewell, Bob, Cleo", "dispute": "Farewell, Bob"}.items():
        table.do("Ann", "do", action=action, details=details)
        assert "> Farewell, Bob\n" in f"{table.story}\n"
    assert "Name each part" in table.refusal("Ann", "do", action="pair", details="Farewell, Bob, again")


async def test_a_channel_is_known_by_its_name_on_discord(server):
    await server.begin("blank")
    tavern = server.guild.create_text_channel("tavern")
    await server.ann.admin("apply", effects=TOAST.format("#tavern"))
    assert "only in" in (await server.bob("do", action="Toast")).text
    await server.bob("do", tavern, action="Toast")
    assert "Bob gains 1 point" in server.said


def test_a_deed_and_its_details_can_be_kept_texts(table):
    table.apply('the game has deed, starting at "give"; the game has details, which is text; Bob gains 3 points')
    table.apply('set details to "player: Ann, item: points, amount: 1"; Bob does deed with details')
    assert points(table) == [1, 2, 0, 0]


def test_a_kept_text_is_carried_out_as_a_proposal(table):
    table.apply('let terms be "Cleo gains 3 points"; Ann does "propose" with "kind: state, effects: {terms}"')
    table.vote(1, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(1)
    assert table.has("Cleo", "points") == 3
