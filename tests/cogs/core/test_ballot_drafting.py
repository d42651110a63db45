"""How a draft is read, kept, added to and mended, in a game that is reloaded at every step."""

import pytest

from bot.api import Refusal
from bot.engine import players
from cogs.core.ballots import drafts, instructions, orders
from cogs.core.ballots.rules import numbered
from tests.cogs.core.test_pictures import BLUE, RED, picture_of, upload
from tests.harness.books import force, post_changes

pytestmark = [pytest.mark.sweep, pytest.mark.corners]


@pytest.fixture
def book(old_table):
    table = old_table("blank")
    table.apply('enact "Tea is served." titled "Tea" as rule 50; enact "Jam is sweet." titled "Jam" as rule 51')
    return table


def drafts_of(table, name):
    return table.look(lambda game: [each.text for each in drafts.drafts_of(game, players.named(game, name))])


def button(table, label):
    return next(each for each in table.last[0].buttons if each.label == label)


def test_whatever_a_draft_does_is_written_out_before_the_change_that_is_added(book):
    for first, written in (
        ({"text": "Pie."}, "Enact a new rule:\n{{{\nPie.\n}}}"),
        ({"kind": "changes", "text": "Repeal rule 50."}, "Repeal rule 50."),
        ({"kind": "state", "text": "Ann gains 7 points."}, "Ann gains 7 points."),
        ({"kind": "amend 50", "text": "Tea is hot."}, "Amend rule 50 to read:\n{{{\nTea is hot.\n}}}"),
        ({"rule": 50, "find": "Tea", "replace": "Gin"}, "Amend rule 50 to read:\n{{{\nGin is served.\n}}}"),
        ({"kind": "repeal Tea"}, "Repeal rule 50."),
    ):
        assert "Which change" in book.do("Bob", "propose", **first, then="another")
        assert list(button(book, "Repeal").args) == ["what", "draft"]
        book.submit("Bob", book.press("Bob", "Repeal"), rule="Jam")
        assert drafts_of(book, "Bob") == [f"{written}\n\nRepeal rule 51."]
        assert book.press("Bob", "Discard") == "Discarded your draft. Nothing was posted."
    assert "is posted" in book.do("Bob", "propose", rule=50, text="Tea is hot.", then="post")


def test_a_draft_can_grow_where_a_posted_proposal_cannot(book):
    book.do("Bob", "propose", text="Pie.")
    book.press("Bob", "Add another change")
    assert button(book, "Move").args == {"what": "Move", "revises": "1"}
    book.apply("change voting.revisions to never")
    assert "can't be revised" in book.refusal("Bob", "another_change", revises=1)
    book.do("Bob", "propose", text="Cake.")
    assert book.labels == ["Revise", "Withdraw"]
    book.do("Bob", "propose", text="Repeal rule 50.")
    assert book.labels == ["Propose these changes", "Edit", "Post as a new rule", "Add another change", "Discard"]
    book.press("Bob", "Add another change")
    assert list(button(book, "Move").args) == ["what", "draft"]
    with pytest.raises(Refusal, match="does nothing in this version"):
        book.form("Bob", "add_change", what="Shuffle", revises=1)
    assert "Your draft is saved" in book.do("Bob", "revise", proposal=1, text="Tart.")


def test_a_button_that_names_neither_a_draft_nor_a_proposal_changes_nobodys(book):
    book.propose("Bob", "Pie.", picture=upload(RED))
    assert "no proposal 0" in book.refusal("Bob", "another_change")
    assert "no proposal 0" in book.refusal("Bob", "add_change", what="Repeal", rule=50)
    assert "no proposal 0" in book.refusal("Bob", "remove_picture")


def test_a_drafts_buttons_work_on_that_draft_alone_and_only_for_its_author(book):
    ids = []
    for name, text in (("Ann", "One."), ("Bob", "Two."), ("Bob", "Three."), ("Bob", "Four."), ("Cleo", "Five.")):
        book.do(name, "propose", kind="changes", text=text)
        assert book.labels == ["Edit", "Discard", "Post as a new rule"]
        ids.append(button(book, "Discard").args["draft"])
    for name in ("Ann", "Cleo"):
        assert "posted or discarded" in book.refusal(name, "discard", draft=ids[2])
    book.do("Bob", "discard", draft=ids[2])
    assert "posted or discarded" in book.refusal("Bob", "discard", draft=ids[2])
    assert [drafts_of(book, name) for name in ("Ann", "Bob", "Cleo")] == [["One."], ["Two.", "Four."], ["Five."]]
    # A form that outlived its draft is taken as typed, unless it left part of that draft out.
    assert "posted or discarded" in book.refusal("Bob", "propose", title="Late", draft=ids[2], kept="t")
    assert "is posted" in book.do("Bob", "propose", text="Late.", draft=ids[2])
    book.do("Bob", "propose", kind="amend", text="Which rule?")
    assert book.labels == ["Edit", "Discard"]


def test_the_menus_start_only_from_an_empty_proposal(book):
    for blank in ({}, {"kind": "new rule"}):
        assert "What should your proposal do?" in book.do("Bob", "propose", **blank)
    for extra in ({"text": "Pie."}, {"fields": "index=2"}, {"kind": "repeal"}):
        assert "give it alone" in book.refusal("Bob", "propose", build="win", **extra)
    assert "win" in book.options("Bob", "propose", "build")


def test_an_unknown_kind_is_answered_with_the_games_own_kinds(book):
    assert "also has" not in book.do("Bob", "propose", kind="abolish", text="Pie.")
    book.apply('proposal "Act"; about: A law; end; proposal "ordinary"; end; proposal "Plea"; end')
    assert "This game also has Act and Plea." in book.do("Bob", "propose", kind="abolish", text="Pie.")
    assert list(book.options("Bob", "propose", "kind").values())[:3] == [
        *("Act: A law", "Plea: see rule 52", "enact: make a new rule")
    ]
    for typed in ("Act", "ordinary", "Plea"):
        book.propose("Bob", "Pie.", kind=typed)
    assert book.look(lambda game: [numbered(game, each).kind_name for each in (1, 2, 3)]) == ["Act", "", "Plea"]
    book.do("Bob", "propose", kind="Plea", title="No text")
    book.submit("Bob", book.press("Bob", "Edit"), kind="new rule", text="Cake.")
    assert book.ask("proposal 4's type") == "ordinary"


def test_a_kind_says_what_its_plain_text_is_and_whether_its_orders_are_read(book):
    book.apply(
        'proposal "Act"; plain text: new rule; end; proposal "Motion"; plain text: state change; end;'
        'proposal "Decree"; may change: the game; end; proposal "Wish"; may change: nothing; end'
    )
    for kind in ("Act", "Motion", "Decree", "Wish"):
        book.propose("Bob", "Let it rain.", kind=kind)
    assert [book.ask(f"proposal {each}'s kind") for each in (1, 2, 3, 4)] == ["enact", "state", "state", "state"]
    force(book, 2, 3, 4)
    assert [f"Proposal {each} changes the game in prose" in book.story for each in (2, 3, 4)] == [True, True, False]
    replies = [book.do("Bob", "propose", kind=kind, text="Give Ann 7 points.") for kind in ("Act", "Decree", "Wish")]
    assert ["Nothing is posted yet" in each for each in replies] == [True, True, False]


def test_orders_beside_effects_only_describe_them_unless_the_proposal_is_a_list(book):
    both = {"text": "Give Ann 7 points.", "effects": "Ann gains 7 points"}
    force(book, *(book.propose("Bob", kind=kind, **both) for kind in ("", "new rule", "state")))
    assert book.has("Ann", "points") == 21
    force(book, post_changes(book, "Bob", "Give Cleo 13 points.", kind="changes", effects="Dev gains 5 points"))
    assert book.everyones("points") == [21, 0, 13, 5]


def test_a_list_is_revised_by_finding_words_and_keeps_its_own_effects_once(book):
    post_changes(book, "Bob", "Give Cleo 13 points.", kind="changes", effects="Dev gains 5 points")
    book.do("Bob", "revise", proposal=1, find="13", replace="17")
    assert book.press("Bob", "Propose these changes").startswith("Proposal 1 is revised.")
    force(book, 1)
    assert book.everyones("points") == [0, 0, 17, 5]


def test_a_plain_order_names_its_players_as_effects_do(book):
    book.do("2 to Go", "join")
    mention = f"<@{book.people['2 to Go'].user_id}>"

    def meaning(sentence):
        return book.in_a_trial(lambda game: orders.effects_for(game, players.named(game, "Bob"), sentence))

    assert meaning("Everyone pays a point to me.") == 'for each player in players\n  player pays 1 point to "Bob"\nend'
    assert meaning("Give 2 to Go seven points.") == f"{mention} gains 7 points"
    assert meaning("Everyone gains 3 unicorns.") is None
    with pytest.raises(Refusal):
        meaning(f"Change a.{'b' * 186} to 7")
    assert meaning(f"Change a.{'b' * 187} to 7") is None


def test_only_the_first_sixty_sentences_are_read_for_orders(table):
    text = "\n\n".join(["It is fine."] * 59 + [f"Give {name} 7 points." for name in ("Ann", "Bob", "Cleo")])
    found = table.in_a_trial(lambda game: instructions.read(game, players.named(game, "Bob"), text))
    assert (found.orders, len(found.other)) == (['"Ann" gains 7 points'], 61)


def test_an_order_that_cannot_be_carried_out_does_not_hide_the_next(book):
    force(book, post_changes(book, "Bob", "Ann gains 2 unicorns.\n\nCleo gains 7 points."))
    assert book.has("Cleo", "points") == 7
    assert "Proposal 1 has 1 instruction that the bot could not place" in book.story


def test_a_value_that_a_rules_field_cannot_have_is_set_aside(book):
    book.apply("change rulebook.fields to power = 1, weight = 1")
    for name in ("power", "weight"):
        shown = book.do("Bob", "propose", text=f"Set the {name} of rule 50 to high.\n\nRepeal rule 51.")
        assert f"Not placed: “{name} high”" in shown
    assert "Not placed" not in book.do("Bob", "propose", text="Set the tag of rule 50 to tea.")


def test_a_proposal_has_one_picture_and_may_have_a_text_file_beside_it(book):
    assert "only one picture" in book.do("Bob", "propose", text="Map.", file=upload(RED), picture=upload(BLUE))
    book.propose("Bob", file=upload(b"The map is law.", "rule.txt"), picture=upload(BLUE))
    assert (book.ask("proposal 1's text"), picture_of(book, 1)) == ("The map is law.", BLUE)
    book.propose("Bob", rule=50, find="Tea", replace="Gin", picture=upload(RED))
    assert "is not a PNG" in book.do("Bob", "propose", picture=upload(b"Words", "map.txt"))
    assert book.labels == ["Edit", "Discard"]


def test_a_message_is_quoted_whole_up_to_1200_characters(table):
    def reply(text, **more):
        return table.do("Bob", "draft_from_message", message="https://example.org/1", text=text, **more)

    assert [reply("word " * 239 + end).endswith(" …") for end in ("end", "ends")] == [False, True]
    assert "is now your draft, with its picture." in reply("Map.", file=upload(RED))


def test_each_author_is_offered_only_their_own_open_proposals(book):
    for name in ("Ann", "Bob", "Cleo"):
        book.propose(name, f"{name} is right.")
    book.store.drop_cached_games()
    assert [list(book.options(name, "withdraw", "proposal")) for name in ("Bob", "Zed")] == [["2"], []]


def test_a_mend_cannot_move_a_number_a_negation_or_its_aim_either_way(book):
    book.apply(
        'change voting.mending to 20; enact "Ham." titled "Ham" as rule 52; enact "Yam." titled "Yam" as rule 53'
    )
    book.propose("Bob", "Nobody gets 50 hugs, and we do not sing.")
    post_changes(book, "Bob", 'Repeal rule "Ham".', title="Out")
    for number, find, replace, why in (
        (1, "50", "40", "number is no typo"),
        (1, "50", "60", "number is no typo"),
        (1, "do not", "do", "could reverse"),
        (1, "gets", "never gets", "could reverse"),
        (2, "Ham", "Jam", "what the proposal does"),
        (2, "Ham", "Yam", "what the proposal does"),
        (1, "hugs", "hugs", "changes nothing"),
    ):
        assert why in book.refusal("Bob", "mend", proposal=number, find=find, replace=replace), replace


def test_a_typo_is_mended_in_the_title_the_text_or_both_and_the_other_voters_are_told(book):
    book.apply("change voting.mending to 5")
    book.do("Bob", "propose", title="Teh tae rule", text="Serve tae at nooon.")
    assert book.press("Bob", "Mend a typo").args == {"proposal": "1"}
    book.vote(1, Bob="yes", Cleo="no")
    for find, replace in (("Teh", "The"), ("tae", "tea"), ("nooon", "noon"), ("at", "by")):
        assert "typo was" not in book.do("Bob", "mend", proposal=1, find=find, replace=replace)
    assert (book.ask("proposal 1's title"), book.ask("proposal 1's text")) == ("The tea rule", "Serve tea by noon.")
    assert "Bob mends a typo in proposal 1: “tae” is now “tea”. The votes stand." in book.story.replace("**", "")
    assert [book.do(name, "me").count("typo was mended") for name in ("Bob", "Cleo")] == [0, 4]
    assert "may change 5 characters of a proposal in all, and that would make 6" in book.refusal(
        "Bob", "mend", proposal=1, find="by", replace="my"
    )
    with pytest.raises(Refusal, match="Only its author"):
        book.form("Cleo", "mend", proposal=1)


def test_help_lists_only_the_voting_commands_that_the_rules_give_a_use(table):
    def listed():
        shown = table.do("Bob", "help", topic="commands")
        return [name for name in ("unvote", "close", "revise", "mend") if f"`/{name}`" in shown]

    assert listed() == ["unvote", "revise"]
    table.apply("change voting.revisions to never; change voting.changes to no; change voting.mending to 3")
    table.restart()
    assert listed() == ["mend"]
