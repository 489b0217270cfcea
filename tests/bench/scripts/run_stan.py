"""Samples the Stan program `script` in each directory of the arguments, and writes its draws to `output` as JSON."""

import json
import sys
import traceback
import warnings
from pathlib import Path

import stanli

warnings.filterwarnings("ignore", "stanli: parts of this model have no compiled path")

for directory in map(Path, sys.argv[1:]):
    try:
        data = next((json.loads(path.read_text()) for path in directory.glob("*.json")), {})
        model = stanli.Model(stan_code=(directory / "script").read_text(), data=data)
        fit = model.sample(chains=2, warmup=500, samples=2000, refresh=0)
        output = json.dumps({name: fit[name].tolist() for name in fit.names})
    except Exception:
        output = f"FAILED\n{traceback.format_exc()}"
    (directory / "output").write_text(output)
