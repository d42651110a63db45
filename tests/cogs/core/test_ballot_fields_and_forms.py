"""How a proposal's fields are typed, stored and shown, and what the form and the confirmation have room for."""

import pytest

from cogs.core.ballots import posts, summary
from cogs.core.ballots.rules import numbered
from tests.harness.table import FOUR

pytestmark = [pytest.mark.sweep, pytest.mark.corners]

EVERY_TYPE = (
    'field "share"; type: a number; end; field "size"; type: whole number; end; field "motto"; end;'
    'field "urgent"; type: yes or no; end; field "pal"; type: player; end;'
    'field "co-authors"; type: list of players; end; field "basis"; type: rule; end'
)


@pytest.fixture
def table(old_table):
    return old_table("blank")


def field(form, name):
    return next(each for each in form.fields if each.name == name)


def names(form):
    return [each.name for each in form.fields]


def page(table, number=1):
    return table.do("Ann", "proposals", number=number)


def test_each_type_of_field_has_a_blank_value_and_is_offered_again_as_it_was_typed(table):
    table.apply(EVERY_TYPE)
    table.propose("Bob")
    assert "\nShare: 0 · Size: 0 · Urgent: no\n" in page(table)
    table.propose("Bob", fields="share=2.5; size: 7 motto=Go on, urgent=yes, pal=Dev, coauthors=Ann and Cleo, basis=3")
    assert "Share: 2.5 · Size: 7 · Motto: Go on · Urgent: yes · Pal: Dev · Co-authors: Ann and Cleo" in page(table, 2)
    blank, filled = (field(table.form("Bob", "revise", proposal=each), "fields") for each in (1, 2))
    assert blank.value == "share = 0\nsize = 0\nmotto = \nurgent = no\npal = \nco-authors = \nbasis = "
    assert filled.value == (
        "share = 2.5\nsize = 7\nmotto = Go on\nurgent = yes\npal = Dev\nco-authors = Ann, Cleo\nbasis = 3"
    )
    assert filled.hint == (
        "share: a number; size: a whole number; motto: text; urgent: yes or no; pal: a player; "
        "co-authors: a list of players; basis: a rule"
    )
    table.do("Bob", "revise", proposal=2, fields="size=13")
    assert "Share: 2.5 · Size: 13 · Motto: Go on" in page(table, 2)
    assert "which field “13” is for. Write each like `share=…`" in table.do("Bob", "revise", proposal=2, fields="13")
    assert "which field “big” is for" in table.do("Bob", "propose", text="Tea.", fields="big, size=2, share=3")


def test_a_field_without_a_type_is_a_number_only_if_its_bounds_or_default_say_so(table):
    table.apply(
        'field "floor"; least: -3; end; field "roof"; most: 7; end; field "guess"; default: 13; end;'
        'field "tier"; choices: 1, "2", ,; default: 2; end; field "motto"; default: Onward; end'
    )
    asked = field(table.form("Bob", "propose"), "fields")
    assert asked.hint == (
        "floor: a number, at least -3; roof: a number, at most 7; guess: a number; tier: 1 or 2; motto: text"
    )
    assert asked.value == "floor = \nroof = \nguess = 13\ntier = 2\nmotto = Onward"
    table.propose("Bob", fields="floor=1/3, roof=-70")
    assert table.ask("proposal 1's floor + proposal 1's roof + proposal 1's guess = 1/3 - 57")
    assert "The tier must be 1 or 2." in table.do("Bob", "propose", text="Tea.", fields="tier=3")


def test_a_number_that_may_be_left_out_needs_a_default_within_its_bounds(table):
    assert "at least 2" in table.bad('field "size"; least: 2; end')
    assert "must be yes or no" in table.bad('field "urgent"; type: yes or no; default: perhaps; end')
    assert "at most 100" in table.bad(f'field "motto"; default: {"x" * 101}; end')
    assert "dice" in table.bad('field "motto"; only if 1d6 > 3; end').lower()
    table.apply('field "size"; least: 2; required: yes; end; field "bar"; least: 2; asked: no; end')
    table.apply('field "urgent"; type: yes or no; default: yes; asked: no; end')
    assert "needs its size, which is a number, at least 2." in table.do("Bob", "propose", text="Tea.")
    table.propose("Bob", fields="7")
    table.apply("set proposal 1's bar to 13")
    table.do("Bob", "revise", proposal=1, text="Jam.")
    assert (table.ask("proposal 1's bar"), table.ask("proposal 1's urgent")) == (13, True)
    table.do("Bob", "withdraw", proposal=1)
    assert "its fields can't change" in table.bad("set proposal 1's bar to 3")


def test_a_text_field_has_100_characters_and_all_the_fields_4000(table):
    table.apply('field "motto"; end; field "pal"; type: player; end')
    assert "at most 100" in table.do("Bob", "propose", text="Tea.", fields=f"motto={'x' * 101}")
    assert "at most 4,000" in table.do("Bob", "propose", text="Tea.", fields=f"motto={' ' * 3994}x")
    assert "which field “Dev” is for" in table.do("Bob", "propose", text="Tea.", fields="Dev")
    table.propose("Bob", fields=f"motto={' ' * 3894}{'x' * 100}")
    asked = field(table.form("Bob", "revise", proposal=1), "fields")
    assert (asked.label, asked.value) == ("Fields, one on each line", f"motto = {'x' * 100}\npal = ")


def test_a_list_has_up_to_ten_players_whose_names_may_hold_a_comma_or_an_and(new_table):
    others = ["Eve", "Fay", "Gus", "Hal", "Ivy"]
    table = new_table("blank", [*FOUR, *others, "Salt and Pepper", "Jo, Esq"])
    table.apply('field "pals"; type: list of players; end')
    ten = ", ".join([*FOUR, *others, '"Salt and Pepper"'])
    assert "at most 10 players" in table.do("Bob", "propose", text="Tea.", fields=f'{ten}, "Jo, Esq"')
    for typed in (f"{ten}, Ann", "Salt and Pepper", '"Jo, Esq" and Bob'):
        table.propose("Bob", fields=typed)
    assert [field(table.form("Bob", "revise", proposal=each), "fields").value for each in (1, 2, 3)] == [
        *(ten, '"Salt and Pepper"', '"Jo, Esq", Bob')
    ]
    assert "must be a list of players" in table.bad("set proposal 2's pals to players")
    table.apply("set proposal 2's pals to proposal 1's pals")
    assert table.ask("count(proposal 2's pals)") == 10


def test_a_field_belongs_to_the_kinds_that_it_names_and_a_stray_value_can_be_cleared(table):
    table.apply('proposal "Plea"; end; proposal "Gripe"; end; field "size"; for: ordinary, Gripe; default: 7; end')
    forms = [table.form("Bob", "propose", kind=kind) for kind in ("new rule", "Plea", "Gripe")]
    assert ["fields" in names(each) for each in forms] == [True, False, True]
    assert [each.title for each in forms] == ["Make a proposal", "Plea", "Gripe"]
    assert [(field(each, "kind").value, field(each, "kind").hint) for each in forms[:2]] == [
        ("new rule", "new rule, amend 7, repeal 7, transmute 7, Plea, Gripe, or state change"),
        ("Plea, new rule", "new rule, amend 7, repeal 7, transmute 7, or state change"),
    ]
    assert [bool(field(each, "text").hint) for each in forms] == [True, False, False]
    assert names(forms[0]) == ["title", "kind", "text", "effects", "fields"]
    table.do("Bob", "propose", kind="Plea", text="Please.", fields="size=3")
    form = table.press("Bob", "Edit")
    assert (field(form, "fields").value, field(form, "text").hint) == ("size=3", "")
    assert "Proposal 1 is posted" in table.submit("Bob", form, fields="")


def test_the_form_leaves_out_what_is_too_long_for_it_and_says_that_it_kept_it(table):
    def form_for(**draft):
        table.do("Bob", "propose", text="Tea.", **draft)
        return table.press("Bob", "Edit")

    assert field(table.form("Bob", "propose"), "title").limit == 100
    assert [field(form_for(title="x" * length), "title").limit for length in (137, 4000)] == [137, 4000]
    fits, too_long = form_for(effects="x" * 4000), form_for(effects="x" * 4001)
    assert (names(fits), sorted(fits.args)) == (["title", "kind", "text", "effects", "file"], ["draft"])
    assert (names(too_long), too_long.args["kept"]) == (["title", "kind", "text", "file"], "e")
    assert (field(fits, "text").hint, field(fits, "file").hint) == ("", "")
    for half in ({"find": "jam"}, {"replace": "jam"}):
        form = form_for(**half)
        assert (names(form), form.args["kind"], form.args["kept"]) == (
            *(["title", "find", "replace", "effects", "file"], "new rule", "t"),
        )
    assert names(form_for(kind="abolish", find="jam")) == ["title", "kind", "find", "replace", "effects"]
    assert field(form_for(kind="repeal", rule=99), "kind").value == "repeal 99"
    table.do("Bob", "propose", find="jam")
    assert "kind" in names(table.press("Bob", "Edit"))


def test_the_form_for_an_amendment_opens_on_the_effects_only_if_they_fit(table):
    def effects(length):
        return f'when a player votes\n  announce "{"x" * (length - 37)}"\nend'

    table.apply('enact "Tea." as rule 50')
    shown = []
    for length in (4000, 4001):
        table.admin("attach", rule=50, effects=effects(length))
        shown.append(len(field(table.form("Bob", "propose", rule=50), "effects").value))
    assert shown == [4000, 0]
    form = table.form("Bob", "propose", rule=50, effects="Ann gains 1 point")
    assert (field(form, "effects").value, "rule" in form.args) == ("Ann gains 1 point", False)
    table.do("Bob", "propose", rule=50, text="Jam.", effects="nonsense")
    assert field(table.press("Bob", "Edit"), "text").value == "Jam."


def test_a_kind_with_limited_powers_is_asked_what_it_does_only_if_that_needs_mending(table):
    table.apply('proposal "Wish"; may change: nothing; end; proposal "Zeal"; may change: the game; end')
    assert names(table.form("Bob", "propose", kind="state")) == ["title", "kind", "text", "effects", "file"]
    assert names(table.form("Bob", "propose", kind="Zeal, repeal 9")) == ["title", "kind", "text", "effects", "then"]
    table.do("Bob", "propose", kind="Wish", text="Rain.", effects="Ann gains 1 point")
    form = table.press("Bob", "Edit")
    assert names(form) == ["title", "text", "effects", "file"]
    table.submit("Bob", form, effects="")
    assert table.ask("proposal 1's type") == "Wish"


def test_a_post_trims_an_amendment_of_900_characters_to_120_on_each_side_of_the_change(table):
    def amendment(number, length):
        table.admin("enact", text="Tea " + ("a " * 500)[: length - 5] + ".")
        proposal = table.propose("Bob", rule=number, find="Tea", replace="Jam")
        return table.look(lambda game: posts.card(game, numbered(game, proposal).id)).text

    whole, trimmed = amendment(10, 899), amendment(11, 900)
    assert ("…" in whole, trimmed.partition("Jam")[2].partition("…")[0].count("a")) == (False, 60)
    assert ("…" in page(table, 2), "As it would read" in page(table, 2)) == (False, False)


def test_a_page_shows_the_effects_and_the_authors_own_words_and_a_post_does_not(table):
    table.apply('enact "Tea." as rule 50')
    table.propose("Bob", "Jam is *sweet*.", effects="Ann gains 7 points")
    table.do("Bob", "propose", text="Repeal rule 50.")
    table.press("Bob", "Propose these changes")

    def both(number):
        return table.look(
            lambda game: [summary.changes_in(game, numbered(game, number), whole=each) for each in (False, True)]
        )

    short, whole = both(1)
    assert short == "> Jam is *sweet*.\n**If it passes**\n" + short.split("\n")[-1]
    assert whole == f"{short}\n```\nAnn gains 7 points\n```"
    short, whole = both(2)
    assert whole == f"{short}\n\n**As its author wrote it**\n> Repeal rule 50."


def test_a_warning_quotes_only_the_start_of_a_long_passage_remark_or_mend(table):
    table.apply('enact "Tea." as rule 50')
    passage, remark = f"Repeal rule 900 {'x' * 300}.", f"I {'y' * 300}."
    shown = table.do("Bob", "propose", text=f"Repeal rule 50.\n\n{remark}\n\nI like it.\n\n{passage}")
    assert f"Not placed: “{passage[:199]}…”" in shown
    assert "\nIf it passes, an admin is asked to enact what is not placed.\n" in shown
    assert shown.endswith(f"changes nothing: “{remark[:149]}…” and 1 more sentence.\n\nNothing is posted yet.")
    assert (table.last[0].file, "attached" in shown) == (None, False)
    old, new = "x" * 101, "y" * 101
    assert summary.mend_shown(old, new) == f"“{old[:99]}…” is now “{new[:99]}…”."
    assert summary.mend_shown(old, "") == f"“{old[:99]}…” is gone."


def test_a_confirmation_has_3200_characters_for_the_changes_and_warnings_but_800_at_least_for_the_changes(table):
    table.propose("Bob")

    def is_attached(body, warnings):
        def confirmation(game):
            with game.trial():
                proposal = numbered(game, 1)
                proposal.text, proposal.notes = "x" * (body - 2), ["y" * (warnings - 3)]
                return summary.for_its_author(game, proposal, [])

        return table.look(confirmation).file is not None

    assert [is_attached(body, 137) for body in (3063, 3064)] == [False, True]
    assert [is_attached(body, 3000) for body in (800, 801)] == [False, True]


def test_a_post_counts_the_moved_rules_that_it_has_no_room_for_and_stops_once_it_is_decided(table):
    table.apply("; ".join(f'enact "Rule {each}x." as rule {each}' for each in range(50, 67)))
    for last in (57, 66):
        table.propose("Bob", "See " + ", ".join(f"rule {each}" for each in range(50, last + 1)) + ".")
    table.apply("change rulebook.numbering to outline")
    assert (page(table).count(" is now "), " more." in page(table), " and 9 more." in page(table, 2)) == (
        8,
        False,
        True,
    )
    table.do("Bob", "withdraw", proposal=1)
    assert "Since then" not in page(table)
