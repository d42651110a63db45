from cogs.nomopoly.robot import deck
from cogs.nomopoly.robot.printing import print_job
from cogs.nomopoly.robot.rules import robot

robot.group("robot", "Your cards for the Robot, and what it prints")
robot.command("robot hand", deck.my_hand)
robot.command("robot place", deck.place)
robot.command("robot deck", deck.show_the_deck)
robot.command("robot print", print_job)
robot.command("world card", deck.correct_a_hand)
