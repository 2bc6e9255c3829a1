"""The user's notice for the first page of the report."""

import pytest
import yaml

from lane_departure.settings import parse_settings
from support.project import ROOT


@pytest.mark.parametrize(
    ("note", "shown"),
    [(None, ""), ("a", "a"), ({"en": "a", "zh": "甲"}, "甲"), ({"en": "a"}, "a"), ({}, "")],
)
def test_a_note_is_in_the_reports_language_or_else_in_the_other(note, shown):
    assert parse_settings({"language": "zh", "note": note}).note_text == shown


@pytest.mark.parametrize(("language", "word"), [("en", "near-crashes"), ("zh", "碰撞")])
def test_the_100_car_preset_says_what_its_clips_are(language, word):
    preset = yaml.safe_load((ROOT / "config/hundredcar.yaml").read_bytes())
    assert word in parse_settings(preset | {"language": language}).note_text
