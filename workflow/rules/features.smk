# What the features hold, and which of them matter.


rule pca:
    """Principal components of the z-scored training rows."""
    input:
        ROWS,
        tables("zscore"),
    output:
        tables("pca", "pca_loadings", "pca_scores"),
    params:
        job=step("pca", "seed"),
    script:
        STEP


rule mutual_information:
    """Information that each feature holds about the label."""
    input:
        ROWS,
    output:
        tables("mutual_information"),
    priority: 1
    params:
        job=step("mutual_information", "bins"),
    script:
        STEP


rule tree_importance:
    """The tuned tree's nodes and Gini importances."""
    input:
        ROWS,
        expand(rules.fit.output.model, model={"tree"} & set(MODELS)),
    output:
        tables("tree_importance", "tree_nodes"),
    priority: 1
    params:
        job=step("tree_importance", "seed"),
    script:
        STEP


rule importance:
    """Permutation importance and logistic coefficients, beside the other measures."""
    input:
        ROWS,
        MODEL_FILES,
        tables("models", "mutual_information", "tree_importance"),
    output:
        tables("permutation_importance", "coefficients", "importance"),
    priority: 1
    params:
        job=step("importance"),
    script:
        STEP


rule subsets:
    """Find the smallest subset of features that is not measurably worse than all."""
    input:
        ROWS,
        MODEL_FILES,
        tables("models", "mutual_information"),
    output:
        tables("subsets", "subset_choice"),
    priority: 1
    params:
        job=step("subsets"),
    script:
        STEP
