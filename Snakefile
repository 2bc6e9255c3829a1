# Lane-departure analysis: `snakemake --cores all`, then open results/report.html.

import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

ROOT = Path(workflow.snakefile).resolve().parent
# The library beside this file, even if another copy is installed.
sys.path.insert(0, str(ROOT / "workflow"))
OWN_CONFIG = Path("config/config.yaml")


configfile: OWN_CONFIG if OWN_CONFIG.is_file() else ROOT / OWN_CONFIG


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/features.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/paper.smk"


if SETTINGS.uses_logs:

    include: "workflow/rules/logs.smk"
    include: "workflow/rules/warnings.smk"

else:

    rule crossings:
        """Needs drive logs, and says so."""
        localrule: True

    rule standard:
        """Needs drive logs, and says so."""
        localrule: True

    rule warnings:
        """Needs drive logs, and says so."""
        localrule: True

    rule forecast:
        """Needs drive logs, and says so."""
        localrule: True


if SETTINGS.new:

    include: f"workflow/rules/{'replay' if SETTINGS.uses_logs else 'predict'}.smk"

else:

    rule predict:
        """Needs the setting `new`, and says so."""
        localrule: True


rule all:
    """Every table and figure, and the report."""
    input:
        rules.report.output,
        rules.office.output,
        rules.report.input,
        rules.figures.input,
        rules.train.output,
        MODEL_FILES,
        rules.split.output,
        rules.events.output if SETTINGS.uses_logs else [],
        rules.predict.output if SETTINGS.new else [],


ENGINE.adopt(rules)
