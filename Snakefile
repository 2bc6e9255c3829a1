# Lane-departure analysis: `snakemake --cores all`, then open results/report.html.

import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.14")

SNAKEFILE = Path(workflow.snakefile).resolve()
ROOT = SNAKEFILE.parent
# The library beside this file, even if another copy is installed.
sys.path.insert(0, str(ROOT / "workflow"))
NAMED = set(config)  # So far, it holds only what the command gives.

from lane_departure.engine.settings_file import settings_file


configfile: settings_file(ROOT)


include: "workflow/rules/common.smk"


if SESSION.is_main:

    rule all:
        """Every table and figure, and the report."""
        input:
            everything,


# Tables and logs part ways here. Each gives the rule `load`, and with `new` also `predict`.
if SETTINGS.uses_logs:

    include: "workflow/rules/logs.smk"
    include: "workflow/rules/warnings.smk"

else:

    include: "workflow/rules/table.smk"
    include: "workflow/rules/paper.smk"


include: "workflow/rules/data.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/features.smk"
include: "workflow/rules/report.smk"


onsuccess:
    SESSION.finish()
