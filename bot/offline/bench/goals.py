"""Holds the most that each of the benchmark's figures may be."""

from collections.abc import Mapping

GOALS = {
    "vote_ratio": 1.4,
    "move_ratio": 2.5,
    "timer_ratio": 0.08,
    "growth_ratio": 1.2,
    "burst_ratio": 2,
    "cold_vote_ratio": 2.2,
    "scattered_burst_ratio": 6,
    "history_ratio": 1.5,
    "neighbour_ratio": 50,
    "export_rss_ratio": 1.3,
    "rss_mb": 280,
}


def missed(figures: Mapping[str, float]) -> list[str]:
    """Return a sentence for each goal that is missed. One that was not measured is not met."""
    return [
        f"{key} is {figures.get(key, 'not measured')}, and its goal is at most {most}."
        for key, most in GOALS.items()
        if key not in figures or figures[key] > most
    ]
