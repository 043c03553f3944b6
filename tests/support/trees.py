"""Working trees, made from the released module with our own edits."""

import shutil
import subprocess
from pathlib import Path

from yunicheck.targets.driver.source import download
from yunicheck.targets.driver.toolchain import find_toolchain
from yunicheck.targets.driver.workspace import INTERFACE

PRE_FILTER = "PreFilterPredicates(args *si.PreFilterPredicatesArgs) *si.PreFilterPredicatesResponse"
_MESSAGES = """package si

type PreFilterPredicatesArgs struct{ AllocationKey string }

type PreFilterPredicatesResponse struct{ Success bool }

func (r *PreFilterPredicatesResponse) GetSuccess() bool { return r.Success }

func (r *PreFilterPredicatesResponse) GetFeasibleNodes() map[string]bool { return nil }

const TerminationType_SCHEDULING_FAILED_ON_RM TerminationType = 5

func (x TerminationType) String() string {
	if x == TerminationType_SCHEDULING_FAILED_ON_RM {
		return "SCHEDULING_FAILED_ON_RM"
	}
	return x.released()
}
"""


def copy_of(module, folder):
    shutil.copytree(module, folder, copy_function=shutil.copyfile)
    subprocess.run(["chmod", "-R", "u+w", folder], check=True)
    return folder


def make_tree(core_spec, folder):
    return copy_of(core_spec("v1.8.0").driver.source.folder, folder)


def edit(tree, file, old, new):
    source = (tree / file).read_text()
    assert old in source
    (tree / file).write_text(source.replace(old, new))


def gain_a_callback(tree):
    """Gives the tree an interface of its own, with a callback and a release reason that no release has."""
    toolchain = find_toolchain()
    interface = tree / "pkg/interface"
    copy_of(Path(download(toolchain, INTERFACE, "v1.9.0").Dir), interface)
    with (tree / "go.mod").open("a") as manifest:
        manifest.write(f"\nreplace {INTERFACE} => ./pkg/interface\n")
    (interface / "lib/go/si/more.go").write_text(_MESSAGES)
    edit(interface, "lib/go/si/si.pb.go", "(x TerminationType) String()", "(x TerminationType) released()")
    callbacks = "type ResourceManagerCallback interface {\n"
    edit(interface, "lib/go/api/interface.go", callbacks, f"{callbacks}{PRE_FILTER}\n")
    with (tree / "pkg/mock/rm_callback.go").open("a") as mock:
        answer = "return &si.PreFilterPredicatesResponse{Success: true}"
        mock.write(f"func (f *ResourceManagerCallback) {PRE_FILTER} {{ {answer} }}\n")
    asking = "\t\tif err := plugin.Predicates("
    refusal = "!plugin.PreFilterPredicates(&si.PreFilterPredicatesArgs{AllocationKey: allocationKey}).Success"
    edit(
        tree, "pkg/scheduler/objects/node.go", asking, f'if {refusal} {{ return fmt.Errorf("no") }}\n{asking}'
    )
