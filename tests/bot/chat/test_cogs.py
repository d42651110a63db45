"""Each mechanic is a discord.py cog that owns its commands, and the bot's background work is done by cogs too."""

import discord
from discord import app_commands
from discord.ext.commands import Cog

from bot.engine.library import discover
from tests.harness.server import Answer


def commands_in(walk):
    return {each.qualified_name: each for each in walk if isinstance(each, app_commands.Command)}


def paths_of(mechanics):
    return {command.path for mechanic in mechanics for command in mechanic.commands}


async def test_each_mechanic_is_a_cog_that_owns_just_its_own_commands(server):
    for name, mechanic in discover().mechanics.items():
        cog = server.env.bot.cogs[name]
        assert isinstance(cog, Cog)
        assert (cog.qualified_name, cog.description) == (name, mechanic.template.summary)
        owned = commands_in(cog.walk_app_commands())
        assert owned.keys() == paths_of([mechanic])
        assert all(each.binding is cog for each in owned.values())
        assert {each.name for each in cog.get_app_commands()} == {path.split()[0] for path in owned}


async def test_the_tree_joins_a_group_from_its_cogs_and_each_command_stays_bound_to_its_own(server):
    bot = server.env.bot
    admin = {each.name: each.binding.qualified_name for each in bot.tree.get_command("admin").commands}
    assert (admin["pause"], admin["rewind"]) == ("admin", "rewind")
    game = {each.name: each.binding.qualified_name for each in bot.tree.get_command("game").commands}
    assert game == {
        "start": "status",
        "status": "status",
        "furnish": "furnish",
        "move-in": "imports",
        "new": "NewGameAndRehome",
        "rehome": "NewGameAndRehome",
    }
    (own_part,) = bot.cogs["rewind"].get_app_commands()
    assert all(each.parent is own_part for each in own_part.commands)


async def test_core_commands_are_global_and_the_rest_are_only_where_they_are_in_play(server):
    library, tree, other = discover(), server.env.bot.tree, server.env.create_guild("Elsewhere")
    await server.begin("hats")
    core = [each for each in library.mechanics.values() if each.template.core]
    hats = [each for key in library.presets["hats"].mechanics for each in library.by_key[key]]
    assert commands_in(tree.walk_commands()).keys() == paths_of(core) | {"game new", "game rehome"}
    here = commands_in(tree.walk_commands(guild=discord.Object(server.guild.id)))
    assert here.keys() == paths_of(hats) - paths_of(core)
    assert here["hat take"].binding is server.env.bot.cogs["hats"]
    assert tree.get_commands(guild=discord.Object(other.id)) == []


async def test_a_servers_commands_come_from_the_cogs_that_are_loaded(server):
    await server.env.bot.remove_cog("darts")
    await server.begin("hats")
    offered = server.ann.member.available_commands(server.channel)
    assert "hat take" in offered
    assert "shoot" not in offered


async def test_a_context_menu_belongs_to_the_cog_of_the_mechanic_that_declares_it(server):
    assert [each.name for each in server.env.bot.cogs["why"].get_context_menus()] == ["Why?"]
    await server.begin("blank")
    await server.bob("roll", reason="luck")
    assert "luck" in Answer(await server.cleo.member.context_menu(server.channel, "Why?", server.post("luck"))).text


async def test_closing_unloads_timers_then_sync_delivery_and_sites_and_then_the_rest(server, monkeypatch):
    bot, unloaded = server.env.bot, []
    await server.begin("blank")

    def watch(cog):
        async def unload(real=cog.cog_unload):
            unloaded.append(cog)
            await real()

        monkeypatch.setattr(cog, "cog_unload", unload)

    loaded = list(bot.cogs.values())
    for each in loaded:
        watch(each)
    await bot.close()
    assert unloaded[:4] == [bot.scheduler, bot.syncer, bot.dispatcher, bot.publisher]
    assert set(unloaded) == set(loaded)
    assert not bot.extra_events["on_interaction"]
