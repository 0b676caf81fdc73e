"""Taste with no history: colour harmony, and agreement in season, formality and style read off the photo."""

import tomllib
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import Self

import numpy as np

from modiste.arrays import Floats, Integers
from modiste.encoders.encoder import Encoder
from modiste.outfits.matching_map import MatchingMap
from modiste.outfits.scorer import Offer, Pieces
from modiste.partition.attributes import CATEGORIES, palette_waves
from modiste.partition.shots import Shots

ECHO = 7.0
"""The reward for two items that share all their colours."""
ENOUGH_ECHO, TOO_MATCHED = 2.5, 0.85
"""Past the first, the second's share of the reward is withheld, or each best look is one loud colour head to toe."""
ECHO_WAVES = 64
CLASH = 0.6
"""Two vivid hues a quarter-turn apart lose twice this. Like hues, opposite hues and neutrals lose nothing."""
AGREEMENT = 0.7
STEADYING = 3
"""A category's mean is taken as if it had this many more items at the mean of all."""


def mood_directions(encoder: Encoder) -> dict[str, Floats]:
    moods = tomllib.loads(files(__package__).joinpath("moods.toml").read_text(encoding="utf-8"))
    phrases = [phrase for mood in moods.values() for end in mood.values() for phrase in end]
    vectors = dict(zip(phrases, encoder.read_prompts(phrases), strict=True))
    ends = {
        name: [np.mean([vectors[p] for p in mood[end]], axis=0) for end in ("towards", "away")]
        for name, mood in moods.items()
    }
    return {name: towards - away for name, (towards, away) in ends.items()}


@dataclass(frozen=True)
class Instinct:
    """Its numbers describe a catalogue, not anyone's outfits: "summery" means summery for a coat, among these coats."""

    waves: Floats
    usual_colours: Floats
    """(categories, code)"""
    moods: Floats
    """(width, moods)"""
    tint_effect: Floats
    """(2, moods): what an item's hue alone does to its moods, which is taken out of them."""
    usual_moods: Floats
    """(categories, moods)"""
    mood_spread: Floats

    @classmethod
    def of(cls, shots: Shots, encoder: Encoder) -> Self:
        waves = (np.random.default_rng(0).normal(size=(3, ECHO_WAVES)) * [[0.03], [0.1], [0.1]]).astype(np.float32)
        directions = np.column_stack(list(mood_directions(encoder).values()))
        tints, moods = _tints(shots.features.palettes), shots.features.vectors @ directions
        x, y = (values - _usual(values, shots.categories)[shots.categories] for values in (tints, moods))
        effect = np.linalg.solve(x.T @ x + 1000 * np.eye(2), x.T @ y).astype(np.float32)
        usual_colours = _usual(_colour_codes(shots.features.palettes, waves), shots.categories)
        usual_moods = _usual(moods - tints @ effect, shots.categories)
        return cls(waves, usual_colours, directions, effect, usual_moods, (y - x @ effect).std(axis=0) + 1e-4)

    def prepare(self, shots: Shots) -> Pieces:
        palettes, categories = shots.features.palettes, shots.categories
        moods = shots.features.vectors @ self.moods - _tints(palettes) @ self.tint_effect - self.usual_moods[categories]
        colours = _colour_codes(palettes, self.waves) - self.usual_colours[categories]
        return {"categories": categories, "colour": colours, "texture": np.tanh(moods / self.mood_spread / 1.5)}

    def terms(self, pieces: Pieces, first: Integers, second: Integers) -> Floats:
        colour, texture = (
            map.match(pieces[name], pieces["categories"], first, second) for name, map in self._maps.items()
        )
        return np.column_stack([0 * colour, colour, 0 * colour, texture])

    def offer(self, pieces: Pieces, columns: Integers) -> Offer:
        colour, texture = (map.offer(pieces[name], pieces["categories"], columns) for name, map in self._maps.items())
        return lambda rows: [0.0, colour(rows), 0.0, texture(rows)]

    def backing(self, pieces: Pieces, items: Integers) -> list[int]:
        return []

    @cached_property
    def _maps(self) -> dict[str, MatchingMap]:
        colour, moods = [*[ECHO / ECHO_WAVES] * 2 * ECHO_WAVES, -CLASH, CLASH, CLASH], [AGREEMENT] * self.moods.shape[1]
        return {
            "colour": MatchingMap.plain(colour, len(CATEGORIES), ENOUGH_ECHO, -TOO_MATCHED),
            "texture": MatchingMap.plain(moods, len(CATEGORIES)),
        }


def _colour_codes(palettes: Floats, waves: Floats) -> Floats:
    """The palette's waves, then its vividness, alone and at twice its hue's angle, where opposite hues meet."""
    vivid = np.clip(np.hypot(palettes[..., 1], palettes[..., 2]) / 12 - 1, 0, 1) * palettes[..., 3]
    doubled = 2 * np.arctan2(palettes[..., 2], palettes[..., 1])
    hues = [(vivid * factor).sum(axis=1) for factor in (1, np.cos(doubled), np.sin(doubled))]
    return np.column_stack([palette_waves(palettes, waves), *hues])


def _tints(palettes: Floats) -> Floats:
    return (palettes[..., 1:3] * palettes[..., 3:]).sum(axis=1)


def _usual(values: Floats, categories: Integers) -> Floats:
    members = (categories == np.arange(len(CATEGORIES))[:, None]).astype(np.float32)
    return (members @ values + STEADYING * values.mean(axis=0)) / (members.sum(axis=1, keepdims=True) + STEADYING)
