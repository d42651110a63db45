"""A refusal or a defeat names the part that failed."""


def test_an_ordered_proposal_that_fails_says_why(table):
    table.apply('Ann does "propose" with "text: Tea., effects: Zed gains 1 point"')
    assert "Zed" in table.story.partition("can't do")[2]
    assert "draft is saved" not in table.story


def test_a_refused_revision_names_the_part_that_it_fails(table):
    table.apply('proposal "ordinary"; only if count(open proposals) < 1 and length(proposal\'s text) < 6; end')
    reply = table.do("Bob", "revise", proposal=table.propose("Bob", "Tea."), text="Cake and tea.")
    assert "only if the length of the proposal's text is under 6" in reply


def test_a_player_who_may_not_propose_is_told_the_part_that_failed(table):
    table.apply("a player may propose if turn >= 0 and player's points > 3")
    assert "only if the player's points is over 3 (rule" in table.do("Ann", "propose", text="Tea.")


def test_a_defeat_by_a_named_formula_has_its_figures(table):
    table.apply("define liked(motion is a proposal) as motion's ayes > 4; proposals pass if liked(proposal)")
    number = table.propose("Ann")
    table.vote(number, Ann="yes", Bob="yes")
    assert "motion's ayes: 2" in table.told(table.wait_for_result, number)


def test_a_proviso_names_only_the_part_that_failed(table):
    said = table.told(table.adopt, "Maybe.", kind="state", effects="only if turn >= 0 and turn > 99; Ann gains 1 point")
    assert "has no effect, since it needs: turn is over 99." in said
