from cogs.nomopoly.robot import hands
from cogs.nomopoly.robot.printing import print_job
from cogs.nomopoly.robot.rules import robot

robot.group("robot", "Your cards for the Robot, and what it prints")
robot.command("robot hand", hands.my_hand)
robot.command("robot place", hands.place)
robot.command("robot deck", hands.show_the_deck)
robot.command("robot print", print_job)
robot.command("world card", hands.correct_a_hand)
