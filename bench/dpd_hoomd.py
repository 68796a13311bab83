"""The standard DPD fluid in HOOMD-blue, for bench/dpd. Arguments: box, steps, buffer, settling steps."""

import importlib
import json
import random
import sys
import time

hoomd = importlib.import_module("hoomd")  # it is installed only where this is run


def main() -> None:
    box, steps, buffer = float(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])
    beads = round(3 * box**3)
    snapshot = hoomd.Snapshot()
    snapshot.configuration.box = [box, box, box, 0, 0, 0]
    snapshot.particles.N = beads
    snapshot.particles.types = ["W"]
    random.seed(1)
    snapshot.particles.position[:] = [
        [0.999999 * box * (random.random() - 0.5) for _ in range(3)] for _ in range(beads)
    ]
    simulation = hoomd.Simulation(device=hoomd.device.CPU(notice_level=0), seed=1)
    simulation.create_state_from_snapshot(snapshot)
    simulation.state.thermalize_particle_momenta(hoomd.filter.All(), kT=1.0)
    pair = hoomd.md.pair.DPD(hoomd.md.nlist.Cell(buffer=buffer), kT=1.0, default_r_cut=1.0)
    pair.params["W", "W"] = {"A": 25.0, "gamma": 4.5}
    method = hoomd.md.methods.ConstantVolume(hoomd.filter.All())
    simulation.operations.integrator = hoomd.md.Integrator(0.01, methods=[method], forces=[pair])
    # Its sorter runs every 200 steps; the beads are in order from the first.
    sorter = simulation.operations.tuners[0]
    sorter.trigger = hoomd.trigger.Periodic(200, 1)
    simulation.run(int(sys.argv[4]))
    start = time.perf_counter()
    simulation.run(steps)
    seconds = time.perf_counter() - start
    bits = hoomd.version.floating_point_precision
    result = {
        "rate": beads * steps / seconds,
        "energy": pair.energy / box**3,
        "about": f"{hoomd.version.version}, {bits[0]} and {bits[1]} bits",
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
