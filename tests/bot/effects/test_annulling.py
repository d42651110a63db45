"""Annulling a proposal puts back what it did, and gets round no guard."""


def test_annulling_a_proposal_puts_back_its_rules_effects_and_gains(table):
    table.apply('enact "Pay one." as rule 50; action "Earn"; when taken; player gains 1 point; end; end')
    raised = 'action "Earn"; when taken; player gains 100 points; end; end; Bob gains 5 points'
    first = table.adopt("Pay a hundred.", kind="amend", rule=50, effects=raised)
    table.apply("Bob gains 2 points")
    table.adopt("Never mind.", effects=f"annul proposal {first}")
    table.do("Cleo", "do", action="earn")
    assert table.everyones("points") == [0, 2, 1, 0]
    assert "Pay one." in table.rule(50)
    assert table.status(first) == "void"
    table.apply(f"annul proposal {first}")
    assert table.has("Bob", "points") == 2


def test_a_proposal_can_depend_on_the_one_that_it_annuls(table):
    first = table.propose("Ann", "Tea is at four.", effects="Bob gains 5 points")
    second = table.propose("Bob", "No tea.", effects=f"only if proposal {first} passes; annul proposal {first}")
    for number in (first, second):
        table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(second)
    assert (table.status(first), table.status(second), table.has("Bob", "points")) == ("void", "passed", 0)
    assert "Not put back" not in table.story
    assert table.ask('count(rules where contains(rule\'s text, "Tea is at"))') == 0


def test_an_open_proposal_and_one_that_is_being_applied_can_be_annulled(table):
    table.apply(f"annul proposal {(number := table.propose('Ann'))}")
    assert table.status(number) == "void"
    table.apply("when a rule is enacted, if rule is not this rule; annul rule's last proposal; end")
    number = table.propose("Ann", "Tea is at four.", effects="Bob gains 5 points")
    table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(number)
    assert (table.status(number), table.has("Bob", "points")) == ("void", 0)
    assert table.ask('count(rules where contains(rule\'s text, "Tea is at"))') == 0


def test_annulling_gets_round_no_guard(table):
    table.apply('enact "Old." as rule 50')
    first = table.adopt("New.", kind="amend", rule=50)
    table.apply("forbid when a rule is changed, if rule is rule 50")
    assert "forbids that" in table.do("Bob", "propose", text="Back.", effects=f"annul proposal {first}")


def test_annulling_in_an_outline_restores_numbers_and_references(table):
    table.apply('enact "Tea." titled "Tea"; change rulebook.numbering to outline')
    tea = table.look(lambda game: game.law.find("Tea").shown)
    table.apply(f'enact "See rule {tea}." titled "Note"')
    before = table.book()
    first = table.adopt("Shuffle.", kind="state", effects='enact "Cake." before rule "Tea"')
    table.adopt("Back.", kind="state", effects=f"annul proposal {first}")
    assert table.book() == before
    assert table.ask(f'if(rule "Note"\'s text = "See rule {tea}.", 1, 0)') == 1


def test_annulling_a_change_of_seniority_puts_the_precedence_rule_back(table):
    built_in = table.rule(9)
    table.apply("change rulebook.fields to power = 1")
    table.apply(f"annul proposal {table.adopt(effects='change rulebook.seniority to power')}")
    assert table.rule(9) == built_in


def test_a_proposal_can_annul_itself(table):
    number = table.propose("Bob", kind="state", effects="Cleo gains 7 points; annul this proposal")
    assert table.status(number) == "open"
    table.vote(number, Ann="yes", Bob="yes", Cleo="yes", Dev="yes")
    table.wait_for_result(number)
    assert (table.status(number), table.has("Cleo", "points")) == ("void", 0)
    assert "Not put back" not in table.story


def test_annulling_names_a_table_once_and_not_by_its_stored_keys(table):
    table.apply("the game has terrain(x, y)")
    number = table.adopt(effects="set terrain(1, 2) to 3; set terrain(2, 2) to 4")
    assert table.apply(f"annul proposal {number}").endswith(
        "Not put back:\n- It changed terrain. The bot can't put that back by itself."
    )


def test_a_passed_proposal_can_be_made_to_have_failed(table):
    table.adopt(effects="Ann gains 3 points")
    table.adopt(effects="annul proposal 1; reopen proposal 1; reject proposal 1")
    table.wait(seconds=0)
    assert (table.ask("proposal 1's failed"), table.has("Ann", "points")) == (True, 0)
