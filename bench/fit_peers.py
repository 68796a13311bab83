"""One timed fit by a peer of heddle-fit, as JSON: fit_peers.py iminuit|roofit EVENTS.csv

The model is that of bench/fit. A time covers Migrad and Hesse, after a small fit to warm up.
"""

import importlib
import json
import math
import re
import sys
import time
from pathlib import Path
from typing import Any

# Imported by name, since the type checker runs where these are not installed.
numpy = importlib.import_module("numpy")

LOW, HIGH = 0.0, 10.0
PARAMETERS = {"f": (0.5, 0, 1), "mean": (4.5, 0, 10), "sigma": (1, 0.01, 5), "c": (-0.1, -5, 5)}


def fit_by_iminuit(events: Any) -> dict[str, Any]:
    iminuit = importlib.import_module("iminuit")

    def nll(f: float, mean: float, sigma: float, c: float) -> float:
        ends = [math.erf((end - mean) / (sigma * math.sqrt(2))) for end in (LOW, HIGH)]
        peak = f / (sigma * math.sqrt(math.pi / 2) * (ends[1] - ends[0]))
        slope = (1 - f) * c / (math.exp(c * HIGH) - math.exp(c * LOW))
        density = peak * numpy.exp((events - mean) ** 2 * (-0.5 / sigma**2))
        density += slope * numpy.exp(c * events)
        return -float(numpy.log(density).sum())

    minuit = iminuit.Minuit(nll, **{name: values[0] for name, values in PARAMETERS.items()})
    minuit.errordef = 0.5
    minuit.limits = [values[1:] for values in PARAMETERS.values()]
    start = time.perf_counter()
    minuit.migrad().hesse()
    return {
        "fit_seconds": time.perf_counter() - start,
        "version": iminuit.__version__,
        "converged": minuit.valid,
        "calls": minuit.nfcn,
        "parameters": {p.name: {"value": p.value, "error": p.error} for p in minuit.params},
    }


def loaded_back_end() -> str:
    maps = Path("/proc/self/maps").read_text()
    return "+".join(sorted(set(re.findall(r"libRooBatchCompute_(\w+)", maps))))


def fit_by_roofit(events: Any) -> dict[str, Any]:
    root = importlib.import_module("ROOT")
    # Left to itself, conda-forge's build takes its generic code even where there is AVX2.
    flags = Path("/proc/cpuinfo").read_text().split()
    widest = "avx512" if "avx512vl" in flags else "avx2" if "avx2" in flags else "auto"
    root.gEnv.SetValue("RooFit.BatchCompute", widest)
    root.RooMsgService.instance().setGlobalKillBelow(root.RooFit.FATAL)
    space = root.RooWorkspace()
    for name, values in {"x": (LOW, HIGH), **PARAMETERS}.items():
        space.factory(f"{name}{list(values)}".replace(" ", ""))
    model = space.factory("SUM::model(f*Gaussian::peak(x,mean,sigma),Exponential::slope(x,c))")
    data = root.RooDataSet.from_numpy({"x": events}, [space["x"]])
    nll = model.createNLL(data, EvalBackend="cpu", Offset=True)
    minimiser = root.RooMinimizer(nll)
    minimiser.setPrintLevel(-1)
    start = time.perf_counter()
    statuses = [minimiser.migrad(), minimiser.hesse()]
    return {
        "fit_seconds": time.perf_counter() - start,
        "version": f"{root.__version__}, {loaded_back_end()}",
        "converged": not any(statuses),
        "calls": minimiser.evalCounter(),
        "parameters": {
            name: {"value": space[name].getVal(), "error": space[name].getError()}
            for name in PARAMETERS
        },
    }


def main() -> None:
    fit = {"iminuit": fit_by_iminuit, "roofit": fit_by_roofit}[sys.argv[1]]
    start = time.perf_counter()
    events = numpy.loadtxt(sys.argv[2], skiprows=1)
    read_seconds = time.perf_counter() - start
    fit(events[:1000])
    print(json.dumps({**fit(events), "read_seconds": read_seconds}))


if __name__ == "__main__":
    main()
