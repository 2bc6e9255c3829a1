# What the features hold, and which of them matter.


rule pca:
    """Principal components of the z-scored training rows."""
    input:
        ROWS,
        tables("zscore"),
    output:
        tables("pca", "pca_loadings", "pca_scores"),
    log:
        log_of("pca"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=job("pca", "seed"),
    script:
        "../scripts/pca.py"


rule mutual_information:
    """Information that each feature holds about the label."""
    input:
        ROWS,
    output:
        tables("mutual_information"),
    log:
        log_of("mutual_information"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=job("mutual_information", "bins"),
    script:
        "../scripts/mutual_information.py"


rule tree_importance:
    """The tuned tree's nodes and Gini importances."""
    input:
        ROWS,
        expand(rules.fit.output.model, model={"tree"} & set(MODELS)),
    output:
        tables("tree_importance", "tree_nodes"),
    log:
        log_of("tree_importance"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=job("tree_importance", "seed"),
    script:
        "../scripts/tree_importance.py"


rule importance:
    """Permutation importance and logistic coefficients, beside the other measures."""
    input:
        ROWS,
        MODEL_FILES,
        tables("models", "mutual_information", "tree_importance"),
    output:
        tables("permutation_importance", "coefficients", "importance"),
    log:
        log_of("importance"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=job("importance"),
    script:
        "../scripts/importance.py"


rule subsets:
    """Find the smallest subset of features that is not measurably worse than all."""
    input:
        ROWS,
        MODEL_FILES,
        tables("models", "mutual_information"),
    output:
        tables("subsets", "subset_choice"),
    log:
        log_of("subsets"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=job("subsets"),
    script:
        "../scripts/subsets.py"
