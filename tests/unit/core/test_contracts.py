"""The tables' contracts."""

import pytest

from lane_departure.core.contracts import check_columns


def test_a_table_that_breaks_its_contract_is_not_written():
    check_columns("pca", ["cumulative", "component", "explained"], by_paper=False)
    with pytest.raises(ValueError, match="cumulative"):
        check_columns("pca", ["component", "explained"], by_paper=False)
