"""Loads the worked examples of effects that `/help` shows. `docs/effects/recipes.md` has the same ones."""

import tomllib
from functools import cache
from importlib.resources import files

from bot.api import Strict


class Recipe(Strict):
    """A recipe is one worked example of effects."""

    title: str
    about: str
    effects: str


@cache
def recipes() -> list[Recipe]:
    """Return the recipes in `recipes.toml`, in order."""
    declared = tomllib.loads((files(__package__) / "recipes.toml").read_text(encoding="utf-8"))
    return [Recipe.model_validate(each) for each in declared["recipe"]]
