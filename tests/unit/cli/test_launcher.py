"""The command `lane-departure` hands its arguments to Snakemake."""

import pytest

from lane_departure.cli.launcher import expand_short_forms


@pytest.mark.parametrize(
    ("typed", "spelt"),
    [
        ("--cores", "--cores all"),
        ("--cores pca -c 2", "--cores all pca -c 2"),
        ("--config costs.miss=10 table=a.b=c", '--config costs={miss: "10"} table=a.b=c'),
        ("a.b=c -C grids.knn.k=[3,7]", "a.b=c -C grids={knn: {k: [3,7]}}"),
    ],
)
def test_the_launcher_takes_a_bare_cores_and_dotted_keys(typed, spelt):
    assert " ".join(expand_short_forms(typed.split())) == spelt
