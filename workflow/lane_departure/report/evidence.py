"""Sentences, tables and look-ups that several sections, or both reports, share."""

from lane_departure.report.page import Block, Page, format_number

_COMPONENTS_DESCRIBED = 2
_FEATURES_NAMED = 3
_HEAVY_LOADING = 0.6  # A loading is named if it has this share of the size of the largest.
_ENOUGH_VARIANCE = 0.9  # The wording of `text.components_needed` gives this share too.
_MANY_FEATURES = 10  # With more than so many, the figures show only the leading ones.


def about_components(page: Page) -> Block:
    """Return a paragraph on the principal components: what they hold, and what they leave out."""
    words = page.words
    components = page.records("pca")
    dataset = page.record("dataset")
    sentences = [
        words(
            "text.component",
            number=row.component,
            share=row.explained,
            features=_heaviest_features(page, row.component),
        )
        for row in components[:_COMPONENTS_DESCRIBED]
        if _has_loadings(page, row.component)
    ]
    # It takes all the components that fall short of the share, and one more.
    needed = sum(row.cumulative < _ENOUGH_VARIANCE for row in components) + 1
    if needed <= len(components):
        sentences.append(words("text.components_needed", needed=needed, count=len(components)))
    sentences.append(words("text.pca_caveat"))

    categories = [] if page.by_paper else category_features(page)
    if categories:
        sentences.append(words("text.pca_categories", features=words.series(categories)))
    if dataset.feature_count > _MANY_FEATURES:
        sentences.append(words("text.leading_only"))
    # The paper's PCA sees all rows, and ours only the training rows.
    pca_rows = dataset.rows if page.by_paper else page.record("class_balance", part="train").rows
    plotted_rows = len(page.tables["pca_scores"])
    if 0 < plotted_rows < pca_rows:
        sentences.append(words("text.pca_sample", count=plotted_rows))
    return page.paragraph(*sentences)


def _has_loadings(page: Page, component: int) -> bool:
    loadings = page.tables["pca_loadings"]
    of_component = loadings[loadings["component"] == component]
    return bool(of_component["loading"].any())


def _heaviest_features(page: Page, component: int) -> str:
    """Return the features on which a component loads most, each with its loading."""
    rows = page.records("pca_loadings", component=component)
    rows.sort(key=lambda row: -abs(row.loading))
    least_size = _HEAVY_LOADING * abs(rows[0].loading)
    return page.words.series(
        page.words("text.loading", feature=row.feature, value=format_number(row.loading, 2))
        for row in rows[:_FEATURES_NAMED]
        if abs(row.loading) >= least_size
    )


def variance_table(page: Page) -> Block:
    """Return a table of the share of the variance that each principal component explains."""
    rows = [
        (f"PC{row.component}", f"{row.explained:.1%}", f"{row.cumulative:.1%}")
        for row in page.records("pca")
    ]
    header = page.header("component", "explained", "cumulative")
    return page.table(page.words("table.pca"), "pca", header, rows, limit=8)


def top_shares(page: Page, table: str) -> str:
    """Return a sentence on the features with the largest shares of a measure of importance.

    `table` names the measure, and is `mutual_information` or `tree_importance`.
    """
    words = page.words
    rows = [row for row in page.records(table) if row.share > 0]
    if not rows:
        return words(f"text.{table}_none")
    rows.sort(key=lambda row: -row.share)
    leaders = words.series(
        words("text.loading", feature=row.feature, value=f"{row.share:.1%}")
        for row in rows[:_FEATURES_NAMED]
    )
    return words(f"text.{table}", features=leaders)


def error_counts(page: Page, model: str, part: str) -> str:
    """Return a sentence on the misses and false alarms of a `model` on one `part` of the rows."""
    counts = page.record("confusion", model=model, part=part)
    return page.words(
        "text.confusion",
        model=page.words.prose(model),
        part=page.words(f"part.{part}"),
        misses=counts.fn,
        positives=counts.tp + counts.fn,
        false_alarms=counts.fp,
        negatives=counts.fp + counts.tn,
    )


def category_features(page: Page) -> list[str]:
    """Return the names of the features that hold categories, not numbers."""
    return [row.column for row in page.records("columns", role="category")]


def has_kinds(page: Page) -> bool:
    """Return whether several values of the label are positive. Each is then called a kind."""
    return "kind_metrics" in page.tables and not page.tables["kind_metrics"].empty


def lacks_coefficients(page: Page) -> bool:
    """Return whether logistic regression fits so poorly that `importance` leaves it out."""
    coefficient_shares = page.tables["importance"]["coefficient"]
    return bool(coefficient_shares.isna().all())
