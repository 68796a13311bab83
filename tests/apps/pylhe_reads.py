"""Has pylhe, an independent reader, read an event file of each process. Takes heddle-events' path."""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import pylhe

for process in ("ee_mumu", "ww_zz", "gg_tt", "gg_ttg", "gg_ttgg", "gg_ttggg"):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "events.lhe"
        options = ["--samples=1000", "--events=10", "--out", path, "--json=-"]
        run = subprocess.run([sys.argv[1], process, *options], capture_output=True, check=True)
        report = json.loads(run.stdout)
        file = pylhe.LHEFile.fromfile(path)
        events = list(file.events)
    assert file.init.initInfo.energyA + file.init.initInfo.energyB == report["energy"]
    assert math.isclose(file.init.procInfo[0].xSection, report["cross_section_pb"])
    assert len(events) == 10
    for event in events:
        final = [particle for particle in event.particles if particle.status == 1]
        assert len(final) == event.eventinfo.nparticles - 2
        assert math.isclose(sum(particle.e for particle in final), report["energy"])
        assert all((particle.mother1, particle.mother2) == (1, 2) for particle in final)
    print(f"ok   pylhe {pylhe.__version__} reads {process}")
