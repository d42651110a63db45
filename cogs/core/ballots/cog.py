from cogs.core.ballots.authoring import propose, revise, withdraw
from cogs.core.ballots.from_message import draft_from_message
from cogs.core.ballots.mending import mend
from cogs.core.ballots.posts import nudge, proposals
from cogs.core.ballots.rules import ballots
from cogs.core.ballots.settling import close
from cogs.core.ballots.votes import unvote, vote

ballots.command("propose", propose)
ballots.command("proposals", proposals)
ballots.command("vote", vote)
ballots.command("unvote", unvote)
ballots.command("close", close)
ballots.command("revise", revise)
ballots.command("mend", mend)
ballots.command("withdraw", withdraw)
ballots.command("remind", nudge)
ballots.message_command("Propose this", draft_from_message)
