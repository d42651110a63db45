from bot.api.effects import speaks
from cogs.core.ballots.authoring import propose, revise, withdraw
from cogs.core.ballots.from_message import draft_from_message
from cogs.core.ballots.mending import mend
from cogs.core.ballots.posts import nudge, proposals
from cogs.core.ballots.rules import ballots
from cogs.core.ballots.settling import MAY_CLOSE, close
from cogs.core.ballots.votes import unvote, vote

ballots.command("propose", propose)
ballots.command("proposals", proposals)
ballots.command("vote", vote)
ballots.command("unvote", unvote, has_use=lambda game: game.settings.flag("voting.changes"))
ballots.command("close", close, has_use=lambda game: speaks(game, MAY_CLOSE))
ballots.command("revise", revise, has_use=lambda game: game.settings.value("voting.revisions") != "never")
ballots.command("mend", mend, has_use=lambda game: game.settings.whole("voting.mending"))
ballots.command("withdraw", withdraw)
ballots.command("remind", nudge)
ballots.message_command("Propose this", draft_from_message)
