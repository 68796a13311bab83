"""Checks the physics in the Les Houches files that test_events_in_les_houches_files wrote."""

import itertools
import math
from collections import namedtuple
from xml.etree import ElementTree

Particle = namedtuple("Particle", "id status first last colour anti px py pz e m life spin")


def read(process, ids, count):
    root = ElementTree.parse(f"{process}.lhe").getroot()
    init = [float(word) for word in root.find("init").text.split()]
    assert init[:2] == ids[:2] and init[8:10] == [3, 1] and len(init) == 14
    events = []
    for block in root.iter("event"):
        head, *rows = (list(map(float, line.split())) for line in block.text.strip().splitlines())
        event = [Particle(*row) for row in rows]
        assert head[:3] == [len(ids), 1, init[10]] and [p.id for p in event] == ids
        check_event(event, init[2] + init[3])
        events.append(event)
    assert len(events) == count
    return events


def check_event(event, energy):
    assert [p[1:4] for p in event] == [(-1, 0, 0)] * 2 + [(1, 1, 2)] * (len(event) - 2)
    for component in range(6, 10):
        assert abs(sum(p.status * p[component] for p in event)) < 1e-12 * energy
    for p in event:
        assert abs(math.hypot(p.px, p.py, p.pz, p.m) - p.e) < 1e-12 * energy
        assert (bool(p.colour), bool(p.anti)) == (p.id in (6, 21), p.id in (-6, 21))
    # One line runs from the top through every gluon to the antitop.
    after = dict((p.anti, p.colour) if p.status > 0 else (p.colour, p.anti) for p in event)
    tag = event[2].colour
    for _ in range(len(event) - 2 if tag else 0):
        tag = after.pop(tag)
    assert tag == event[3].anti


def separation(a, b):
    eta = [math.asinh(p.pz / math.hypot(p.px, p.py)) for p in (a, b)]
    phi = math.remainder(math.atan2(a.py, a.px) - math.atan2(b.py, b.px), math.tau)
    return math.hypot(eta[0] - eta[1], phi)


muons = read("ee_mumu", [-11, 11, -13, 13], 4000)
asymmetry = sum(math.copysign(1, event[2].pz) for event in muons) / len(muons)
assert abs(asymmetry - 0.56531) < 4 / math.sqrt(len(muons)), asymmetry

read("ww_zz", [24, -24, 23, 23], 100)

# The top takes the colour of the gluon behind it with a probability of u^2 / (t^2 + u^2).
surplus = variance = 0
for event in read("gg_tt", [21, 21, 6, -6], 4000):
    speed = abs(event[2].pz) / event[2].e
    chance = (1 + speed) ** 2 / (2 + 2 * speed**2)
    surplus += (event[2].colour == event[0 if event[2].pz > 0 else 1].colour) - chance
    variance += chance * (1 - chance)
assert abs(surplus) < 4 * math.sqrt(variance), surplus

for gluons in (2, 3):
    for event in read("gg_tt" + "g" * gluons, [21, 21, 6, -6] + [21] * gluons, 20):
        assert all(math.hypot(p.px, p.py) > 150 for p in event[4:])
        assert all(separation(*pair) > 1.2 for pair in itertools.combinations(event[4:], 2))
