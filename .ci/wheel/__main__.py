"""Runs the verify program of this installation, whether or not it is on PATH."""

import os
import subprocess
import sys
from importlib.metadata import files

program = next(str(file.locate()) for file in files("rankspec") if file.name in ("verify", "verify.exe"))
if os.name == "nt":  # There, exec would return before the program ends.
    sys.exit(subprocess.call([program, *sys.argv[1:]]))
os.execv(program, [program, *sys.argv[1:]])
