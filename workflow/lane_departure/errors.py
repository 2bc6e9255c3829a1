"""The one error that users are meant to see."""

# Beside the logs: why a job stopped, for repeating after Snakemake has had its say.
PROBLEM_FILE = "problem.txt"


class InputError(Exception):
    """A fault in a file or setting. `key` names its sentence in the wording catalogue."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values

    def __str__(self) -> str:
        from lane_departure.wording.catalogue import Words  # which imports this module

        return Words("en").explain(self)
