"""What a pod, or a gang's task group, says about where it may go. docs/shim.md describes each field."""

from msgspec import Struct

Labels = dict[str, str]

HOSTNAME = "kubernetes.io/hostname"


class Constraints(Struct, frozen=True, kw_only=True, omit_defaults=True, rename="kebab"):
    labels: Labels = {}
    selector: Labels = {}
    not_on: Labels = {}
    """Node affinity: the node has none of these."""
    tolerates: tuple[str, ...] = ()
    joins: Labels = {}
    avoids: Labels = {}
    spread: Labels = {}
    topology: str = ""
    """The node label that `joins`, `avoids` and `spread` go by. Unless set, the host name."""

    def constraints(self) -> "Constraints":
        """Without the fields of a subclass."""
        return Constraints(**{name: getattr(self, name) for name in Constraints.__struct_fields__})

    def constraints_in_words(self) -> list[str]:
        named = {
            "labelled": self.labels,
            "on nodes with": self.selector,
            "not on nodes with": self.not_on,
            "joins": self.joins,
            "avoids": self.avoids,
            "spread with": self.spread,
        }
        words = [f"{name} {show_labels(labels)}" for name, labels in named.items() if labels]
        words += [f"by {self.topology}"] * bool(self.topology)
        return words + [f"tolerates {taint}" for taint in self.tolerates]


def show_labels(labels: Labels) -> str:
    return " ".join(f"{key}={value}" for key, value in labels.items())
