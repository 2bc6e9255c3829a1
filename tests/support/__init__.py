"""Helpers that several test files share."""

import pytest

# So that a failing assertion in these helpers shows its values.
pytest.register_assert_rewrite("support.plots", "support.project")
