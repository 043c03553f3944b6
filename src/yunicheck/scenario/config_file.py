"""Reading a queue configuration: as a mapping, as text, or inside a ConfigMap or Helm's values."""

import base64
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import limits
from .config import read_tree
from .errors import BadInput
from .files import unpacked
from .go_scalars import as_the_core_reads
from .operations import Config
from .plain_yaml import parse_documents, read_text


def to_config(written: Any, *, may_be_wrong: bool = False) -> Config:
    """Raises ValueError. A reload's configuration `may_be_wrong`, since its rejection is worth testing."""
    if isinstance(written, str):
        written = _from_text(written)
    if not isinstance(written, dict):
        raise ValueError("a queue configuration must be a mapping with `partitions`")
    config: Config = as_the_core_reads(written)
    if not (may_be_wrong and config.get("partitions")):
        read_tree(config)
    return config


def load_config(path: Path) -> Config:
    try:
        return to_config(read_text(path))
    except ValueError as error:
        raise BadInput(f"{path}: {error}") from error


def _from_text(text: str) -> Any:
    documents = parse_documents(text)
    found = [config for document in documents for config in _embedded(document)]
    if len(found) > 1:
        raise ValueError(f"it holds {len(found)} queue configurations; keep only the one to test")
    if not found:
        raise ValueError("found no `partitions`, neither at the top nor in an entry such as queues.yaml")
    return found[0]


def _embedded(value: Any, key: str = "") -> Iterator[Any]:
    """A ConfigMap, a list of manifests and Helm's values all hold it as text under some key."""
    if isinstance(value, dict) and "partitions" in value:
        yield value
    elif isinstance(value, dict):
        # Annotations may hold a copy of the whole manifest.
        for name in [name for name in value if name != "metadata"]:
            yield from _embedded(value[name], name)
    elif isinstance(value, list):
        for each in value:
            yield from _embedded(each, key)
    elif isinstance(value, str) and (key.endswith(".yaml.gz") or "partitions:" in value):
        try:
            documents = parse_documents(_unzipped(value) if key.endswith(".gz") else value)
        except ValueError as error:
            raise ValueError(f"in {key}: {error}") from error
        yield from (each for each in documents if isinstance(each, dict) and "partitions" in each)


def _unzipped(encoded: str) -> str:
    return unpacked(io.BufferedReader(io.BytesIO(base64.b64decode(encoded))), limits.FILE_BYTES).decode()
