"""Git repositories for tests."""

import os
import shutil
import subprocess

_SETTINGS = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def git(folder, *arguments):
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *arguments]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | _SETTINGS, capture_output=True, text=True, check=True
    )
    return done.stdout.strip()


def commit(folder, name, **files):
    """Tagged with its name, which is also its subject."""
    if not (folder / ".git").exists():
        folder.mkdir(exist_ok=True)
        git(folder, "init", "--quiet", "--initial-branch=main")
    for file, text in files.items():
        (folder / file).write_text(text)
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", name)
    git(folder, "tag", name)


def put_core(folder, spec):
    """Makes the folder's files those of a release."""
    release = spec.driver.source.folder
    shutil.rmtree(folder / "pkg", ignore_errors=True)
    for file in [release / "go.mod", release / "go.sum", *(release / "pkg").rglob("*")]:
        if file.is_file():
            copy = folder / file.relative_to(release)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


def contents(folder):
    return {
        each: (each.stat().st_mtime_ns, each.is_file() and each.read_bytes()) for each in folder.rglob("*")
    }
