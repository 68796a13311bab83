/* The cases that need no file. `heddle-lbm show NAME` prints one to start from. */
#include "lbm/builtin.h"

#include <stddef.h>
#include <strings.h>

const BuiltinCase builtin_cases[] = {
    {"cavity", "The lid-driven cavity, run to its steady state",
     "size = auto # 128 x 128 up to Re 1000, and finer beyond\n"
     "re = 100\n"
     "left = wall\n"
     "right = wall\n"
     "bottom = wall\n"
     "top = moving\n"
     "ramp = 3000 # above Re 5000, a lid that starts at once blows up\n"
     "tolerance = 2e-5\n"},
    {"cavity-3d", "A cubic cavity",
     "size = 64 64 64\n"
     "precision = float\n"
     "re = 400\n"
     "left = wall\n"
     "right = wall\n"
     "bottom = wall\n"
     "top = moving\n"
     "back = wall\n"
     "front = wall\n"
     "tolerance = 1e-4\n"},
    {"poiseuille", "Flow between two plates, driven by a force",
     "size = 32 32\n"
     "tau = 0.8\n"
     "force = 7.8125e-6 0 # for a peak speed of 0.01\n"
     "bottom = wall\n"
     "top = wall\n"
     "steps = 30720\n"},
    {"cylinder", "Schaefer and Turek's cylinder in a channel, which sheds vortices",
     "size = 880 164\n"
     "re = 100\n"
     "speed = 0.05\n"
     "length = 40\n"
     "left = inlet parabolic\n"
     "right = outlet\n"
     "bottom = wall\n"
     "top = wall\n"
     "circle = 80 80 20\n"
     "probe = 60 80\n"
     "probe = 100 80\n"
     "ramp = 15000\n"
     "steps = 72000\n"
     "settle = 60000\n"
     "sample = 20\n"
     "picture = vorticity\n"},
    {"sphere", "A sphere in a stream",
     "size = 160 64 64\n"
     "precision = float\n"
     "re = 50\n"
     "speed = 0.05\n"
     "length = 16\n"
     "area = 201.06\n"
     "left = inlet\n"
     "right = outlet\n"
     "sphere = 48 32 32 8\n"
     "ramp = 2000\n"
     "steps = 6000\n"},
    {"taylor-green", "Decaying vortices, for which the flow is known exactly",
     "size = 64 64\n"
     "tau = 0.8\n"
     "speed = 0.02\n"
     "start = taylor-green\n"
     "steps = 512\n"
     "picture = vorticity\n"},
    {"shear-layers", "Two thin shear layers at Re 30,000, where BGK blows up",
     "size = 128 128\n"
     "collision = entropic\n"
     "re = 30000\n"
     "speed = 0.04\n"
     "start = shear-layers\n"
     "steps = 3200\n"
     "picture = vorticity\n"},
    {"diffusion", "A wave of oxygen that fades into nitrogen",
     "size = 128 16\n"
     "fluid = mixture\n"
     "viscosity = 0.037\n"
     "start = wave\n"
     "steps = 4000\n"},
    {"air-separation", "Air through a packed bed that absorbs nitrogen",
     "size = 384 128\n"
     "fluid = mixture\n"
     "viscosity = 0.04\n"
     "speed = 0.015\n"
     "length = 16\n"
     "left = inlet\n"
     "right = outlet\n"
     "bottom = wall\n"
     "top = wall\n"
     "bed = 8 0.3 48 320\n"
     "absorption = 0.0015\n"
     "ramp = 3000\n"
     "steps = 30000\n"},
    {"drop", "A drop at rest in its vapour",
     "size = 80 80\n"
     "fluid = two-phase\n"
     "tau = 1\n"
     "start = drop\n"
     "radius = 20\n"
     "steps = 10000\n"},
    {"drop-3d", "The same in three dimensions",
     "size = 48 48 48\n"
     "precision = float\n"
     "fluid = two-phase\n"
     "tau = 1\n"
     "start = drop\n"
     "radius = 14\n"
     "steps = 2000\n"},
    {"separation", "Liquid and vapour that separate from noise",
     "size = 256 256\n"
     "fluid = two-phase\n"
     "tau = 1\n"
     "start = noise\n"
     "density = 0.8\n"
     "steps = 3000\n"},
    {"separation-3d", "The same in three dimensions",
     "size = 64 64 64\n"
     "precision = float\n"
     "fluid = two-phase\n"
     "tau = 1\n"
     "start = noise\n"
     "density = 0.8\n"
     "steps = 800\n"},
    {"bubble", "A bubble of vapour that rises through its liquid",
     "size = 128 256\n"
     "fluid = two-phase\n"
     "tau = 1\n"
     "left = slip\n"
     "right = slip\n"
     "bottom = wall\n"
     "top = wall\n"
     "wall-density = 1.88\n"
     "gravity = 0 -2e-5\n"
     "start = bubble\n"
     "liquid = 1.875\n"
     "centre = 64 64\n"
     "radius = 28\n"
     "steps = 6000\n"},
    {"bubble-3d", "The same in three dimensions",
     "size = 56 112 56\n"
     "precision = float\n"
     "fluid = two-phase\n"
     "tau = 1\n"
     "bottom = wall\n"
     "top = wall\n"
     "wall-density = 1.85\n"
     "gravity = 0 -6e-5 0\n"
     "start = bubble\n"
     "liquid = 1.85\n"
     "centre = 28 32 28\n"
     "radius = 16\n"
     "steps = 2000\n"},
    {NULL, NULL, NULL},
};

const BuiltinCase *builtin_find(const char *name)
{
    for (const BuiltinCase *builtin = builtin_cases; builtin->name; builtin++) {
        if (strcasecmp(builtin->name, name) == 0)
            return builtin;
    }
    return NULL;
}
