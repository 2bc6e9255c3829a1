# What the features hold, and which of them matter.


rule pca:
    """Principal components of the z-scored training rows."""
    input:
        rows=ROWS,
        tables=tables("dataset", "zscore"),
    output:
        tables=tables("pca", "pca_loadings", "pca_scores"),
        figures=figures_of("pca"),
    log:
        log_file("pca"),
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=drawing_step("features.pca", draws="pca", settings=["seed"]),
    run:
        call(locals())


rule mutual_information:
    """Information that each feature holds about the label."""
    input:
        rows=ROWS,
        about=tables("dataset"),
    output:
        tables=tables("mutual_information"),
        figures=figures_of("mutual_information"),
    log:
        log_file("mutual_information"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=drawing_step(
            "features.mutual_information", draws="mutual_information", settings=["bins"]
        ),
    run:
        call(locals())


rule grow_tree:
    """Fit the tuned tree, or a plain one if the run trains none."""
    input:
        rows=ROWS,
        models=[file for file in MODEL_FILES if Path(file).stem == "tree"],
    output:
        tables=tables("tree_importance", "tree_nodes"),
    log:
        log_file("grow_tree"),
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step("features.grow_tree", settings=["seed"]),
    run:
        call(locals())


rule tree_importance:
    """The tree's nodes and Gini importances."""
    input:
        tables=tables("tree_importance", "tree_nodes"),
        context=tables("dataset"),
    output:
        figures=figures_of("tree_importance"),
    log:
        log_file("tree_importance"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=drawing_step("draw", draws="tree_importance"),
    run:
        call(locals())


rule permute_features:
    """Measure what the chosen model loses when each feature is shuffled."""
    input:
        rows=ROWS,
        models=MODEL_FILES,
        tables=tables("models", "tree_importance"),
    output:
        tables=tables("permutation_importance", "coefficients", "importance", "equation"),
    log:
        log_file("permute_features"),
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step("features.permute_features", settings=["bins"]),
    run:
        call(locals())


rule importance:
    """Permutation importance and logistic coefficients, beside the other measures."""
    input:
        tables=tables("permutation_importance", "coefficients", "importance", "equation"),
        context=tables("dataset"),
    output:
        figures=figures_of("importance"),
    log:
        log_file("importance"),
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=drawing_step("draw", draws="importance"),
    run:
        call(locals())


rule search_subsets:
    """Fit the chosen model on subsets of the features."""
    input:
        rows=ROWS,
        models=MODEL_FILES,
        tables=tables("models"),
    output:
        tables=tables("subsets", "subset_choice"),
    log:
        log_file("search_subsets"),
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step("features.search_subsets", settings=["bins"]),
    run:
        call(locals())


rule subsets:
    """The smallest subset of features that is not measurably worse than all."""
    input:
        tables=tables("subsets", "subset_choice"),
        context=tables("dataset"),
    output:
        figures=figures_of("subsets"),
    log:
        log_file("subsets"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=drawing_step("draw", draws="subsets"),
    run:
        call(locals())
