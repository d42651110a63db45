def test_a_period_is_begun_by_a_rule_keeps_to_the_calendar_and_can_be_corrected(table):
    table.apply('period "Fair"; lasts: 1 day; end; period "Week"; starts: every Monday at 00:00; end; begin Fair')
    table.wait(days=1)
    assert "Fair 1 ends" in table.story
    table.admin("pause")
    table.wait(days=3)
    table.admin("resume")
    table.wait_for(0, 0, 0)
    assert table.ask("Week's start = now")
    table.apply("set Week's number to 40; finish Week")
    table.wait(weeks=1)
    assert "Week 41 begins" in table.story


def test_a_condition_makes_a_daily_start_a_monthly_one(table):
    table.apply('period "Month"; starts: every day at 00:00; only if day(now) = 1; end')
    table.wait(days=60)
    assert table.ask("Month's number = 2 and Month's start = date(2026, 3, 1)")


def test_a_repealed_period_drops_out_of_a_stored_list(table):
    table.apply('enact "Fairs." as rule 50; period "Fair"; lasts: 1 day; end')
    table.apply("the game has seasons, which is a list of periods")
    table.apply("add Fair to seasons")
    assert table.ask("count(seasons)") == 1
    table.apply("repeal rule 50")
    assert table.ask("count(seasons)") == 0
