import pytest


@pytest.fixture
def table(table):
    table.apply('field "adoption index"; default: 1; end; field "urgency"; default: 0; also called: UR, haste; end')
    return table


def test_a_field_answers_to_its_other_names(table):
    number = table.propose("Ann", fields="ur=2, adoption index: 3")
    assert table.ask(f"proposal {number}'s urgency") == table.ask(f"proposal {number}'s haste") == 2
    assert "given twice" in table.do("Bob", "propose", text="Tea is hot.", fields="UR=2, urgency=3")


def test_a_header_fills_in_a_field(table):
    assert "Adoption index: 2" in table.do("Ann", "propose", text="AI: 2\n\nRepeal rule 10.")


def test_a_header_must_agree_with_the_field(table):
    typed = {"text": "AI: 2\n\nRepeal rule 10.", "fields": "adoption index=1"}
    assert "Make them agree" in table.do("Ann", "propose", **typed)


def test_the_first_line_of_a_new_rule_is_no_header(table):
    number = table.propose("Ann", "Urgency: a reason to hurry.", kind="enact")
    assert table.ask(f"proposal {number}'s urgency") == 0
