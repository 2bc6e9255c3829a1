"""Figures with their tables and sentences, where the main report and the paper's share them."""

from lane_departure.report.page import Block, Page, number


def about_components(page: Page) -> Block:
    words = page.words
    rows = page.records("pca")
    loadings = page.tables["pca_loadings"]

    def heaviest(component: int) -> str:
        loadings = page.records("pca_loadings", component=component)
        loadings.sort(key=lambda row: -abs(row.loading))
        heavy = [row for row in loadings[:3] if abs(row.loading) >= 0.6 * abs(loadings[0].loading)]
        return words.series(
            words("text.loading", feature=row.feature, value=number(row.loading, 2))
            for row in heavy
        )

    plotted = len(page.tables["pca_scores"])
    needed = sum(row.cumulative < 0.9 for row in rows) + 1
    data = page.record("dataset")
    categories = [] if page.by_paper else category_features(page)
    available = data.rows if page.by_paper else page.record("class_balance", part="train").rows
    return page.paragraph(
        *(
            words(
                "text.component",
                number=row.component,
                share=row.explained,
                features=heaviest(row.component),
            )
            for row in rows[:2]
            if loadings.loc[loadings["component"] == row.component, "loading"].any()
        ),
        words("text.components_needed", needed=needed, count=len(rows))
        if needed <= len(rows)
        else "",
        words("text.pca_caveat"),
        words("text.pca_categories", features=words.series(categories)) if categories else "",
        words("text.leading_only") if data.feature_count > 10 else "",
        words("text.pca_sample", count=plotted) if 0 < plotted < available else "",
    )


def variance_table(page: Page) -> Block:
    rows = page.records("pca")
    return page.table(
        page.words("table.pca"),
        "pca",
        page.columns("component", "explained", "cumulative"),
        ((f"PC{row.component}", f"{row.explained:.1%}", f"{row.cumulative:.1%}") for row in rows),
        limit=8,
    )


def category_features(page: Page) -> list[str]:
    return [row.column for row in page.records("columns", role="category")]


def top_shares(page: Page, table: str) -> str:
    """Which features hold most of a measure."""
    words = page.words
    rows = [row for row in page.records(table) if row.share > 0]
    if not rows:
        return words(f"text.{table}_none")
    rows.sort(key=lambda row: -row.share)
    leaders = words.series(
        words("text.loading", feature=row.feature, value=f"{row.share:.1%}") for row in rows[:3]
    )
    return words(f"text.{table}", features=leaders)


def error_counts(page: Page, model: str, part: str) -> str:
    cells = page.record("confusion", model=model, part=part)
    return page.words(
        "text.confusion",
        model=page.words.prose(model),
        part=page.words(f"part.{part}"),
        misses=cells.fn,
        positives=cells.tp + cells.fn,
        false_alarms=cells.fp,
        negatives=cells.fp + cells.tn,
    )
