"""The settings file of a checkout: the Go names that it has changed, and its default options."""

import os
from pathlib import Path
from typing import Any

import yaml
from msgspec import Struct

from ...scenario.errors import BadInput
from ...scenario.plain_yaml import parse_documents, read_text

FILE_NAME = ".yunicheck.yaml"


class Setting(Struct, frozen=True):
    key: str
    value: Any
    file: Path
    line: int

    @property
    def is_rename(self) -> bool:
        """Go's names come with their package, and no option has a dot."""
        return "." in self.key

    def error(self, cause: str) -> BadInput:
        return BadInput(f"{self.file}: line {self.line}: {cause}")


def files_named(checkout: Path) -> list[str]:
    """The files and folders of the checkout that its settings file names as inputs of `check`."""
    values = [
        each.value
        for each in read_settings(checkout)
        if each.key in ("catalogue", "config", "properties", "scenarios")
    ]
    paths = (
        os.path.normpath(str(each))
        for value in values
        for each in (value if isinstance(value, list) else [value])
    )
    return [each for each in paths if not each.startswith(("/", ".."))]


def read_settings(checkout: Path) -> list[Setting]:
    """Empty if it has no such file. Raises BadInput."""
    file = checkout / FILE_NAME
    if not file.exists():
        return []
    text = read_text(file)
    try:
        documents = parse_documents(text)
    except ValueError as error:
        raise BadInput(f"{file}: {error}") from error
    if not documents:
        return []
    roots = [each for each in yaml.compose_all(text, yaml.CBaseLoader) if isinstance(each, yaml.MappingNode)]
    if len(documents) > 1 or not roots:
        raise BadInput(f"{file}: expected only lines such as `catalogue: test/known-bugs`, with the space")
    lines = {key.value: key.start_mark.line + 1 for key, _ in roots[0].value}
    return [Setting(key, value, file, lines.get(key, 1)) for key, value in documents[0].items()]
