"""Working trees, made from the released module with our own edits."""

import shutil
import subprocess


def make_tree(core_spec, folder):
    shutil.copytree(core_spec("v1.8.0").driver.source.folder, folder, copy_function=shutil.copyfile)
    subprocess.run(["chmod", "-R", "u+w", folder], check=True)
    return folder


def edit(tree, file, old, new):
    source = (tree / file).read_text()
    assert old in source
    (tree / file).write_text(source.replace(old, new))
