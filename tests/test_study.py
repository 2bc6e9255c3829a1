"""Nothing that a user has finished, or put in the results folder, is lost."""

import json
import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest
import sklearn
from filelock import FileLock
from pypdf import PdfReader

from conftest import ROOT, Project, text_of
from lane_departure.core.errors import InputError
from lane_departure.core.stand_in import stand_in
from lane_departure.modelling.prediction import load_model

STUDY = ["--config", "table=data/mine.csv", "models=logistic", "language=zh"]
FIGURE = "results/figures/fig2_scree.png"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project.fresh(tmp_path_factory.mktemp("study") / "project")
    stand_in(seed=1).to_csv(project.folder / "data/mine.csv", index=False)
    stand_in(30, seed=2).to_csv(project.folder / "data/today.csv", index=False)
    project.run(*STUDY, "new=data/today.csv")
    return project


@pytest.fixture
def study(built, tmp_path):
    return built.copy(tmp_path / "copy")


def kept(project):
    """The files under `earlier/`, by their old names."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for folder in project.results.glob("earlier/*")
        for path in folder.rglob("*.*")
    }


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--config", "language=zh"], "table=data/mine.csv"),
        (["report"], "table=data/mine.csv"),
        (["-f", FIGURE, *STUDY[:3]], "language=zh"),
        (["paper", *STUDY[:3]], "language=zh"),
        (["train", *STUDY[:2]], "models=[logistic]"),
        ([*STUDY[:2], "language=zh"], "models=[logistic]"),
        ([*STUDY, "seed=1", "new=data/in_cm.csv"], "“f2”"),
    ],
)
def test_a_command_that_is_stopped_says_why_and_changes_nothing(study, arguments, expected):
    stand_in(30).assign(f2=lambda rows: 100 * rows.f2).to_csv(study.folder / "data/in_cm.csv")
    before = study.everything()
    assert expected in study.refusal(*arguments)
    assert study.everything() == before
    assert study.planned(*STUDY) == set()


@pytest.mark.parametrize("named", [[], STUDY[1:]])
def test_a_study_scores_new_rows_without_its_table(built, study, named):
    (study.folder / "data/mine.csv").unlink()
    (study.folder / "data/today.csv").rename(study.folder / "data/later.csv")
    before = study.everything()
    study.run("predict", "--config", "new=data/later.csv", *named)
    scores = (study.results / f"predictions/{name}.csv" for name in ("today", "later"))
    assert len({path.read_bytes() for path in scores}) == 1
    kept = {path: state for path, state in before.items() if "predict.log" not in path.name}
    assert kept.items() <= study.everything().items()


def test_a_study_without_its_table_is_not_used_by_another_release_of_scikit_learn(built, study):
    now = sklearn.__version__
    for path in study.results.glob("models/*.joblib"):
        path.write_bytes(path.read_bytes().replace(now.encode(), b"0" + now[1:].encode()))
    said = study.refusal("predict", "--config", "new=data/today.csv")
    assert f"--with scikit-learn==0{now[1:]}" in said and "Traceback" not in said


def test_a_new_file_of_the_same_name_keeps_the_scores_of_the_last(built, study):
    stand_in(40, seed=3).to_csv(study.folder / "data/today.csv", index=False)
    assert "earlier" in study.run("predict", *STUDY, "new=data/today.csv")
    assert kept(study) == {"predictions/today.csv": built.contents()["predictions/today.csv"]}
    assert len(pd.read_csv(study.results / "predictions/today.csv")) == 40
    assert (study.results / "report.html").is_file()


def test_an_edited_file_and_a_users_own_are_kept_and_an_edited_table_feeds_nothing(built, study):
    (study.results / "tables/pca.csv").write_text("saved by Excel")
    (study.results / "predictions/mine.csv").write_text("my own")
    study.run("pca", "predict", *STUDY, "new=data/mine.csv")
    assert kept(study) == {"tables/pca.csv": b"saved by Excel", "predictions/mine.csv": b"my own"}
    assert study.contents()["tables/pca.csv"] == built.contents()["tables/pca.csv"]


def test_a_study_of_data_that_has_since_changed_is_kept_whole(built, study):
    stand_in(seed=5).to_csv(study.folder / "data/mine.csv", index=False)
    study.run("load", *STUDY)
    assert built.contents().items() <= kept(study).items()
    earlier = next(study.results.glob("earlier/*"))
    assert load_model(earlier).threshold == load_model(built.results).threshold


def test_another_language_for_one_figure_removes_nothing_and_a_full_run_follows(study):
    study.run(FIGURE, *STUDY[:3], "language=en")
    assert (study.results / "report.html").is_file()
    study.run(*STUDY[:3])
    assert "Abstract" in text_of(study.results / "report.html")
    assert "Recall" in PdfReader(study.results / "figures/metrics.pdf").pages[0].extract_text()
    assert kept(study) == {}
    assert (study.results / "predictions/today.csv").is_file()


def test_a_folder_that_snakemake_has_no_record_of_is_still_known(study):
    shutil.rmtree(study.folder / ".snakemake")
    assert study.planned(*STUDY) == set()
    assert {"split", "fit_logistic"} <= study.planned(*STUDY, "seed=1")


def test_models_of_other_library_versions_are_fitted_again(study, tmp_path):
    (record := tmp_path / "other/scikit_learn-99.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text("Name: scikit-learn\nVersion: 99\n")
    assert "rule fit:" in study.run("-n", *STUDY, PYTHONPATH=str(record.parent))


def test_a_read_only_result_is_named_and_stays(study):
    (study.results / "report.pdf").chmod(0o444)
    before = study.everything()
    done = study.attempt(*STUDY, "seed=1")
    assert (
        done.returncode and "report.pdf 是只读的" in done.stdout and "Exception" not in done.stdout
    )
    assert study.everything() == before


def test_a_folder_that_is_named_like_a_number_keeps_its_name(project):
    project.run("load", "--config", "results=2024_10")
    assert (project.folder / "2024_10/tables/dataset.csv").is_file()


@pytest.mark.filterwarnings("ignore:.*was made with scikit-learn")
def test_a_folder_of_format_1_opens_and_serves_predict(project):
    with zipfile.ZipFile(ROOT / "tests/format_1.zip") as archive:
        archive.extractall(project.results)
    before, stored = project.contents(), project.table("predictions").query("part == 'test'")
    models = ["logistic", "svm", "tree", "knn"]
    if not sklearn.__version__.startswith("1.9."):  # Later releases cannot read its trees.
        with pytest.raises(InputError, match=r"--with scikit-learn==1\.9"):
            load_model(project.results, models.pop(2))
    for model in models:
        own = stored[stored["model"] == model]
        scored = load_model(project.results, model).predict(stand_in())
        np.testing.assert_allclose(scored["score"][own["row"] - 1], own["score"], atol=1e-9)

    expected = load_model(project.results).predict(stand_in())
    project.run("predict", "--config", "new=data/stand_in.csv")
    scored = pd.read_csv(project.results / "predictions/stand_in.csv")
    assert list(scored["departure"]) == list(expected["departure"])
    assert before.items() <= kept(project).items()
    assert json.loads((project.results / "work/manifest.json").read_text())["format"] == 2


def test_real_data_saved_over_the_stand_in_is_not_synthetic_and_its_study_is_kept(project):
    for seed in (1, 2):
        stand_in(seed=seed).to_csv(project.folder / "data/stand_in.csv", index=False)
        assert "synthetic" not in project.run("load")
    assert "tables/dataset.csv" in kept(project)


@pytest.mark.parametrize(
    "flags",
    [
        "--touch",
        "--touch --forceall",
        "--dry-run --forceall",
        "--summary",
        "--list-changes code",
        "--unlock",
        "--cleanup-metadata results/tables/pca.csv",
        "--delete-temp-output",
        "--report workflow.html",
        "pca --rerun-triggers mtime",
    ],
)
def test_a_flag_that_runs_no_job_leaves_every_result_as_it_is(study, flags):
    (study.results / "tables/pca.csv").write_text("saved by Excel")
    (study.results / "work/receipts/empty.json").touch()
    (study.results / "work/receipts/foreign.json").write_text("[1]")
    before = study.contents()
    study.run(*flags.split(), *STUDY, "seed=1")
    assert study.contents() == before and kept(study) == {}


@pytest.mark.parametrize(
    "flags", ["--no-hooks", "--keep-going -p", "--quiet all", "--workflow-profile none --cores 2"]
)
def test_no_flag_loses_an_edited_table_or_leaves_an_old_model_beside_new_data(built, study, flags):
    (study.results / "tables/dataset.csv").write_text("saved by Excel")
    stand_in(seed=5).to_csv(study.folder / "data/mine.csv", index=False)
    study.run("load", *flags.split(), *STUDY)
    expected = built.contents() | {"tables/dataset.csv": b"saved by Excel"}
    assert expected.items() <= kept(study).items()
    assert not list(study.results.glob("models/*"))


def test_deleting_all_output_does_so_but_keeps_what_was_edited(study):
    (study.results / "tables/pca.csv").write_text("saved by Excel")
    study.run("--delete-all-output", *STUDY)
    assert set(study.contents()) == {"predictions/today.csv"}
    assert kept(study) == {"tables/pca.csv": b"saved by Excel"}


def test_a_second_run_on_the_same_folder_is_refused(study):
    with FileLock(study.results / "work/lock"):
        assert "另一次运行" in study.refusal(*STUDY)


def test_a_setting_is_dropped_by_naming_its_default_or_by_editing_the_settings_file(project):
    settings = project.folder / "config/config.yaml"
    settings.write_text("folds: 4\n")
    project.run("load", "--config", "label=label")
    settings.write_text("folds: 5\n")
    assert "--config label=label (" in project.refusal("load")
    project.run("load", "--config", "label=null")
    assert project.planned("load") == set()


@pytest.mark.parametrize(
    ("content", "remedy"),
    [(b'table: "C:\\Users\\me.csv"', "forward slashes"), ("title: 车道".encode("gbk"), "UTF-8")],
)
def test_a_settings_file_from_windows_gets_one_sentence(project, content, remedy):
    (project.folder / "config/config.yaml").write_bytes(content)
    assert remedy in project.refusal()


def test_a_users_own_script_rule_runs(project):
    (project.folder / "mine.py").write_text("open(snakemake.output[0], 'w').close()")
    with (project.folder / "Snakefile").open("a") as stream:
        stream.write("\nrule mine:\n input: ROWS\n output: 'x'\n script: 'mine.py'\n")
    project.run("mine")
    assert (project.folder / "x").is_file()
