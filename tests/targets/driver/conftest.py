"""One edited core serves many tests. Its content is fixed, so its driver is built once for each cache."""

import pytest
from repositories import commit
from trees import edit, gain_a_callback, make_tree

RENAMES = """\
objects.Application.allocatedPlaceholder: placeholderUsage
scheduler.Scheduler.inspectOutstandingRequests: scanAsks
"""
_IN_INIT = """var doomed bool

func init() { fmt.Println("a print in init") }
"""
# A reload takes another path, and survives.
_AT_START = """
	if strings.Contains(config, "maxapplications") {
		panic("cannot count applications")
	}
	doomed = strings.Contains(config, "doomed")
"""
# To the driver, a signal from itself is like any other.
_AT_A_NODE = """
	fmt.Println("a print about", sn.NodeID)
	println("and one on standard error")
	if sn.NodeID == "loud" {
		fmt.Print(strings.Repeat("{", 5<<20))
		print(strings.Repeat("e", 5<<20), "\\n")
	}
	if number, err := strconv.Atoi(sn.NodeID); doomed || err == nil {
		_ = syscall.Kill(syscall.Getpid(), syscall.Signal(cmp.Or(number, 9)))
		for {
		}
	}
"""


@pytest.fixture(scope="session")
def future(core_spec, tmp_path_factory):
    """It has one more callback and two new names. It panics as it starts on a configuration that limits
    applications. It gets the signal that a node is named for, and SIGKILL at any node if a queue is `doomed`.
    It prints in `init` and at each node, and megabytes at the node `loud`.
    """
    tree, context = (
        make_tree(core_spec, tmp_path_factory.mktemp("future") / "core"),
        "pkg/scheduler/context.go",
    )
    gain_a_callback(tree)
    edit(tree, "pkg/scheduler/objects/application.go", "allocatedPlaceholder", "placeholderUsage")
    edit(tree, "pkg/scheduler/scheduler.go", "inspectOutstandingRequests", "scanAsks")
    edit(tree, context, "import (\n", 'import (\n"cmp"\n"strconv"\n"strings"\n"syscall"\n')
    edit(tree, context, "type ClusterContext struct", f"{_IN_INIT}\ntype ClusterContext struct")
    for line, fault in (
        ("config := event.Registration.Config\n", _AT_START),
        ("NewNode(nodeInfo)\n", _AT_A_NODE),
    ):
        edit(tree, context, line, line + fault)
    commit(tree, "renamed", **{".yunicheck.yaml": RENAMES})
    return tree
