import pytest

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
