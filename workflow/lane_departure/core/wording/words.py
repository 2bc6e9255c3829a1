"""Looks up what to say. Each language is one folder of YAML files, a file for each topic."""

import re
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, Self

import yaml

from lane_departure.core.errors import InputError

LANGUAGES = ("en", "zh")
_CHANGE_OF_SCRIPT = re.compile("[一-鿿][!-~]|[!-<>-~][一-鿿]")


def flattened(tree: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yields each value of nested mappings with its dotted key."""
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


@cache
def entries(language: str) -> dict[str, str]:
    """Every entry of a language, by dotted key."""
    found: dict[str, str] = {}
    for path in sorted((Path(__file__).parent / language).glob("*.yaml")):
        # The base loader keeps keys such as `no` and `1` as text.
        found.update(flattened(yaml.load(path.read_bytes(), yaml.CBaseLoader)))
    return found


def capitalised(text: str) -> str:
    """Words only: kNN, p and λ stay as they are."""
    return re.sub("^[a-z](?=[a-z])", lambda letter: letter[0].upper(), text)


class Words:
    """`Words("zh")("axis.rows")` is that entry in Chinese, with its placeholders filled.

    Placeholders are those of `str.format`; `{name!c}` also capitalises the value.
    """

    def __init__(self, language: str) -> None:
        self.language = language
        self._entries = entries(language)

    @classmethod
    def about(cls, dataset: Any, language: str) -> Self:
        """For a row of `dataset`. Unless it says that positive means departure, nor do they."""
        words = cls(language)
        if dataset["means_departure"]:
            return words
        sides = enumerate(dataset[side] for side in ("negative", "positive"))
        names = {f"class.{n}": f"{dataset['label_column']} = {value}" for n, value in sides}
        return words.neutral(words("positive_class")).saying(names)

    def neutral(self, positive: str) -> Self:
        """Without the word departure. The class to be found is called `positive` instead."""
        words = copy(self)
        name = positive.replace("{", "{{").replace("}", "}}")
        texts = {key: text.replace("$class", name) for key, text in self.under("neutral").items()}
        words._entries = self._entries | texts
        return words

    def saying(self, texts: dict[str, str]) -> Self:
        """With the user's own text for these keys, in which braces are no placeholders."""
        words = copy(self)
        literal = {key: text.replace("{", "{{").replace("}", "}}") for key, text in texts.items()}
        words._entries = self._entries | literal
        return words

    def __call__(self, key: str, /, **values: object) -> str:
        if not values:
            return self._entries[key].format()
        pieces = [""]
        for literal, name, style, conversion in Formatter().parse(self._entries[key]):
            value = format(values[name], style or "") if name else ""
            for piece in (literal, capitalised(value) if conversion == "c" else value):
                # Chinese sets a space against Latin words, which only the filled-in value shows.
                if self.language == "zh" and _CHANGE_OF_SCRIPT.fullmatch(
                    pieces[-1][-1:] + piece[:1]
                ):
                    pieces.append(" ")
                pieces += [piece] if piece else []
        return "".join(pieces)

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def under(self, topic: str) -> dict[str, str]:
        """The entries whose keys begin with `topic.`, by the rest of their keys."""
        in_topic = (key for key in self._entries if key.startswith(f"{topic}."))
        return {key.removeprefix(f"{topic}."): self._entries[key] for key in in_topic}

    def model(self, name: str) -> str:
        """A model's display name. A newly added model goes by its key until it has one."""
        return self._entries.get(f"model.{name}", name)

    def prose(self, model: str) -> str:
        """A model's name inside a sentence."""
        return self._entries.get(f"prose.{model}", self.model(model))

    def series(self, items: Iterable[object], limit: int = 12) -> str:
        """`a, b and c`, with a count in place of whatever exceeds the limit."""
        texts = [str(item) for item in items]
        comma = self("list.comma")
        if len(texts) > limit:
            return self("list.more", items=comma.join(texts[:limit]), count=len(texts) - limit)
        if len(texts) < 2:
            return "".join(texts)
        return self("list.last", items=comma.join(texts[:-1]), last=texts[-1])

    def sentences(self, *sentences: str) -> str:
        return self("list.space").join(filter(None, sentences))

    def explain(self, error: InputError) -> str:
        def spelt(value: object) -> object:
            if isinstance(value, InputError):
                return self.explain(value)
            if isinstance(value, list) and value and isinstance(value[0], InputError):
                return "\n".join(f"- {spelt(part)}" for part in value)
            return self.series(value) if isinstance(value, list | tuple) else value

        return self(error.key, **{name: spelt(value) for name, value in error.values.items()})


def caption_of(figure: str, words: Words, by_paper: bool) -> str:
    return words(f"paper.caption.{figure}" if by_paper else f"caption.{figure}")
