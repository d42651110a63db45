"""docs/mechanics.md works exactly as it is printed."""

import re
from typing import get_args

import pytest

from bot.engine.templates import Demo, MechanicTemplate, Preset, RuleTemplate, SettingTemplate
from cogs.core.holdings.things import ThingTemplate
from tests.harness.walkthrough import ROOT, Walkthrough

GUIDE = (ROOT / "docs" / "mechanics.md").read_text(encoding="utf-8")


@pytest.mark.sweep
def test_the_guides_mechanic_plays(tmp_path):
    up_to_its_tests = GUIDE[: GUIDE.index("## 8. ")]
    assert " 3 passed" in Walkthrough(tmp_path).follow(up_to_its_tests)


@pytest.mark.sweep
def test_the_whole_guide_leaves_a_project_that_passes_lint(tmp_path):
    pytest.importorskip("importlinter", reason="`make lint` installs it")
    reader, layers, formats = Walkthrough(tmp_path), GUIDE.index("## 6. "), GUIDE.index("\n## rules.toml")
    reader.follow(GUIDE[:layers])
    with pytest.raises(AssertionError, match=r"(?s)BROKEN.*cogs\.house\.tea"):
        reader.run("lint-imports")

    printed = reader.follow(GUIDE[layers:formats])
    assert re.findall(r"(\d+) passed", printed) == ["3", "1"]
    assert re.search(r"(?m)^tea\.pour +[1-9]", printed), "random players never poured"
    assert "### `/tea pour`" in reader.read("docs/reference/commands.md")
    assert "**5** in `teatime`" in reader.read("docs/reference/rules.md")
    reader.run("lint-imports; ruff check .; ruff format --check .")


def test_the_guide_describes_every_key_of_the_two_formats():
    templates = (MechanicTemplate, RuleTemplate, SettingTemplate, ThingTemplate, Preset, Demo)
    keys = {name for template in templates for name in template.model_fields}
    kinds = set(get_args(SettingTemplate.model_fields["kind"].annotation))
    assert keys | kinds <= set(re.findall(r"`\[*(\w+)", GUIDE.partition("\n## rules.toml")[2]))
