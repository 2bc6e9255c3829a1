"""Settings as the user typed them."""

import yaml

from lane_departure.engine.spelling import as_typed


def test_settings_keep_the_spelling_that_was_typed(tmp_path):
    path = tmp_path / "config.yaml"
    path.write_text("results: 2024_10\nread: {sheet: 2024-10-01}\nignore: [0501]\nseed: 1_0")
    config = yaml.safe_load(path.read_text()) | {"label": "Event", "seed": 3}
    assert as_typed(config, [path], ["label=Event #1"]) == {
        "results": "2024_10", "read": {"sheet": "2024-10-01"}, "ignore": ["0501"], "seed": 3,
        "label": "Event #1",
    }  # fmt: skip
