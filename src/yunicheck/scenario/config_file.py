"""Reading a queue configuration: as a mapping, as text, or inside a ConfigMap."""

from pathlib import Path
from typing import Any

import msgspec

from .config import read_tree
from .errors import BadInput
from .operations import Config
from .plain_yaml import parse_documents, read_text


def to_config(written: Any, *, may_be_wrong: bool = False) -> Config:
    """Raises ValueError. What is reloaded `may_be_wrong`: a rejected reload is an outcome."""
    if isinstance(written, str):
        written = _from_text(written)
    if not isinstance(written, dict):
        raise ValueError("a queue configuration must be a mapping with `partitions`")
    config: Config = msgspec.to_builtins(written)
    _weights_as_numbers(config)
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
    manifests = [each for each in documents if isinstance(each, dict) and "kind" in each]
    if not manifests:
        if len(documents) > 1:
            raise ValueError(f"expected one queue configuration, found {len(documents)} YAML documents")
        return documents[0] if documents else None
    # `kubectl get` wraps several objects in a List.
    objects = [item for each in manifests for item in each.get("items") or [each] if isinstance(item, dict)]
    data = [each.get("data") for each in objects if each.get("kind") == "ConfigMap"]
    found = [each["queues.yaml"] for each in data if isinstance(each, dict) and "queues.yaml" in each]
    if len(found) != 1:
        raise ValueError(f"expected one ConfigMap with the key queues.yaml, found {len(found)}")
    try:
        return _from_text(found[0]) if isinstance(found[0], str) else found[0]
    except ValueError as error:
        raise ValueError(f"in queues.yaml: {error}") from error


def _weights_as_numbers(config: Config) -> None:
    """These are YuniKorn's only decimals, and `1.50` is kept as text."""
    partitions = config.get("partitions")
    for partition in partitions if isinstance(partitions, list) else ():
        policy = partition.get("nodesortpolicy") if isinstance(partition, dict) else None
        weights = policy.get("resourceweights") if isinstance(policy, dict) else None
        if isinstance(weights, dict):
            weights.update(
                {kind: float(weight) for kind, weight in weights.items() if isinstance(weight, str)}
            )
