"""Runs the file `script` in each directory of the arguments, and writes what it prints to `output`."""

import contextlib
import runpy
import sys
import traceback
import warnings

for directory in sys.argv[1:]:
    with contextlib.chdir(directory), open("output", "w", encoding="utf-8") as output:
        try:
            with contextlib.redirect_stdout(output), warnings.catch_warnings():
                warnings.simplefilter("error", RuntimeWarning)
                runpy.run_path("script")
        except Exception:
            output.seek(0)
            output.write(f"FAILED\n{traceback.format_exc()}")
