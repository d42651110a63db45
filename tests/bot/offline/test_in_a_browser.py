import pytest

from bot.engine.library import discover
from tests.harness.browser import running_demo, visiting


@pytest.mark.browser
def test_a_new_user_plays_a_week_of_the_demo():
    with running_demo() as url, visiting(url) as visitor:
        visitor.sees("This is a demo")
        visitor.presses("Yeah")
        visitor.sees("It stays secret until voting ends")
        visitor.types("hat take", "green")
        visitor.sees("You bought the Green Hat")

        visitor.becomes("Finn")
        visitor.types("propose")
        visitor.fills_in(Title="Free balls", Text="Everyone likes balls.", Effects="Finn gains 2 bouncy bals")
        visitor.sees("Did you mean Bouncy Ball?")
        visitor.presses("Edit")
        visitor.fills_in(Effects="Finn gains 2 bouncy balls")
        visitor.sees("Proposal 2 is posted")

        visitor.presses("Skip a week")
        visitor.sees("Proposal 1 passes")
        visitor.sees("changes from 3 quatloos to 5 quatloos")
        visitor.sees("It is now")


@pytest.mark.browser
def test_on_a_phone_a_proposal_that_moves_amends_and_adds_rules_goes_from_paste_to_law_and_is_rewound():
    pasted = (
        "Move rule 4 under rule 3.\n\n"
        'Amend Rule 3 (Voting) by replacing "72 hours" with "48 hours".\n\n'
        "Add a subrule of Voting called Tea:\n\n> Whoever votes last\n> makes the **tea**."
    )
    with running_demo("--preset", "blank") as url, visiting(url, width=390, height=800) as visitor:
        visitor.becomes("Ann")
        visitor.types("propose")
        visitor.fills_in(Text=pasted)
        visitor.has_on_screen("Nothing is posted yet")
        visitor.presses("Propose these changes")
        visitor.sees("Ann proposes these changes")
        visitor.presses("Yes")
        visitor.sees("Your vote on proposal 2")
        visitor.presses("Skip to the result")
        visitor.sees("Proposal 2 takes effect")
        visitor.types("rules")
        visitor.sees("The rulebook: 11 rules")

        visitor.types("admin rewind")
        visitor.sees("This undoes 1 action")
        visitor.presses("Rewind")
        visitor.fills_in(Why="Too hasty")
        visitor.sees("Rewound to")
        visitor.types("rules")
        visitor.sees("The rulebook: 10 rules")


@pytest.mark.browser
def test_on_a_phone_a_proposal_shows_a_mention_as_a_name_and_keeps_its_numbers():
    with running_demo("--preset", "blank") as url, visiting(url, width=390, height=800) as visitor:
        ann = visitor.becomes("Ann")
        visitor.types("propose")
        visitor.fills_in(Title="Tea", Text=f"**Tea** is poured by <@{ann}>.\n1. Cups\n4. Spoons")
        visitor.sees("Tea is poured by @Ann.")
        visitor.sees("4. Spoons")


@pytest.mark.browser
def test_on_a_phone_the_demo_has_a_rules_channel_threads_and_dms_and_opens_on_the_newest_post():
    with running_demo("--preset", "nomopoly") as url, visiting(url, width=390, height=800) as visitor:
        page = visitor.page
        visitor.has_on_screen("This is a demo")
        page.locator("#channel-composer-input").fill("/cast")
        page.locator("#command-picker-listbox").get_by_text("/cast", exact=True).click()
        page.locator("#command-suggestion-listbox [role=option]").first.wait_for()
        page.reload()

        visitor.opens("nomic-rules")
        visitor.has_on_screen("contents")
        visitor.opens("Proposal 1")
        visitor.types("roster")
        visitor.sees("The roster")
        visitor.opens("# nomic")
        visitor.becomes(discover().presets["nomopoly"].demo.admin)
        visitor.types("admin apply", effects='tell Ann "Psst"', reason="A test")
        visitor.sees("applies effects")
        visitor.opens("Direct messages")
        visitor.becomes("Ann")
        visitor.sees("Psst")
        visitor.opens("# nomic")
        visitor.presses("Skip a week")
        visitor.sees("It is now")
        page.reload()
        visitor.has_on_screen("It is now")

        def arrive_late(route):
            route.continue_(post_data=route.request.post_data_json | {"published_revision": 0})

        page.route("**/api/action", arrive_late, times=1)
        visitor.presses("Skip a day")
        page.get_by_role("alert").get_by_text("That was not completed").wait_for()


@pytest.mark.browser
def test_a_command_that_is_sent_while_its_suggestions_are_on_their_way_is_not_lost():
    with running_demo() as url, visiting(url) as visitor:
        page, held = visitor.page, []
        visitor.sees("This is a demo")
        page.locator("#channel-composer-input").fill("/hat take")
        page.route("**/api/action", lambda route: held.append(route), times=1)
        with page.expect_request("**/api/action") as asked:
            page.locator("#command-picker-listbox").get_by_text("/hat take", exact=True).click()
        assert asked.value.post_data_json["kind"] == "autocomplete_command"
        page.locator("[role=combobox]:focus").fill("green")
        page.keyboard.press("Enter")
        held[0].continue_()
        visitor.sees("You bought the Green Hat")
