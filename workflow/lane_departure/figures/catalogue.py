"""Every figure. To add one, write its drawer and its caption, and give it an entry here."""

from lane_departure.drives.outputs import DRIVE_FIGURES
from lane_departure.figures.entry import Entry

PAPER_FIGURES = (
    Entry("fig1_pca_scatter", "pca", "pca.scatter", ("pca", "pca_scores", "pca_loadings")),
    Entry("fig2_scree", "pca", "pca.scree", ("pca",)),
    Entry(
        "fig3_mutual_information",
        "mutual_information",
        "importance.mutual_information",
        ("mutual_information",),
    ),
    Entry("fig4_roc", "evaluate", "scores.roc", ("curves", "metrics")),
    Entry("fig5_learning_curve", "learning_curve", "learning.curves", ("learning_curve",)),
    Entry("fig6_confusion_matrix", "evaluate", "confusion.of_tree", ("confusion", "models")),
    Entry("fig7_tree_importance", "tree_importance", "importance.tree", ("tree_importance",)),
    Entry(
        "fig8_threshold",
        "threshold",
        "thresholds.sweep",
        ("threshold_sweep", "thresholds", "metrics", "models"),
    ),
)
FURTHER_FIGURES = (
    Entry("class_balance", "zscore", "data.class_balance", ("class_balance",)),
    Entry(
        "distributions", "zscore", "data.distributions", ("distributions", "categories", "zscore")
    ),
    Entry("correlations", "zscore", "data.correlations", ("correlations", "zscore")),
    Entry("metrics", "evaluate", "scores.intervals", ("metrics",)),
    Entry("precision_recall", "evaluate", "scores.precision_recall", ("curves", "metrics")),
    Entry("overfitting", "evaluate", "scores.overfitting", ("metrics", "models")),
    Entry("calibration", "evaluate", "scores.calibration", ("reliability", "metrics")),
    Entry("confusion_matrices", "evaluate", "confusion.of_all", ("confusion",)),
    Entry("decision_tree", "tree_importance", "tree.diagram", ("tree_nodes",)),
    Entry("cost_sweep", "threshold", "thresholds.costs", ("cost_sweep", "models")),
    Entry("coefficients", "importance", "importance.coefficients", ("coefficients",)),
    Entry(
        "permutation_importance",
        "importance",
        "importance.permutation",
        ("permutation_importance",),
    ),
    Entry("importance", "importance", "importance.side_by_side", ("importance",)),
    Entry("subsets", "subsets", "subsets.by_size", ("subsets", "subset_choice")),
)


def figures_of_run(uses_logs: bool) -> tuple[Entry, ...]:
    return (*PAPER_FIGURES, *FURTHER_FIGURES, *(DRIVE_FIGURES if uses_logs else ()))


def drawing_jobs(figures: tuple[Entry, ...]) -> dict[str, list[Entry]]:
    """Up to three figures of one step for each job.

    A job for each figure would spend most of its time importing. With more than three, drawing
    one again would be slow.
    """
    jobs = {}
    for step in dict.fromkeys(figure.step for figure in figures):
        own = [figure for figure in figures if figure.step == step]
        for number, start in enumerate(range(0, len(own), 3), start=1):
            jobs[f"draw_{step}" + (f"_{number}" if start else "")] = own[start : start + 3]
    return jobs
