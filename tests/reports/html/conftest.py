import html
import json
import os
import re
import shutil
import subprocess

import pytest

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --virtual-time-budget=5000 --dump-dom"
)


@pytest.fixture
def chromium(tmp_path):
    """Opens an address, and returns the JSON that its script has put into `data-seen`."""
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("needs chromium on PATH")

    def run(address, *flags):
        command = [program, *FLAGS.split(), f"--user-data-dir={tmp_path / 'profile'}", *flags]
        command += ["--no-sandbox"] * (os.geteuid() == 0)
        done = subprocess.run([*command, address], capture_output=True, encoding="utf-8", check=True)
        return json.loads(html.unescape(re.search('data-seen="([^"]*)"', done.stdout)[1]))

    return run
