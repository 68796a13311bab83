/* The table of models, and occupancy. */
#include "device/model.h"

#include <strings.h>

enum { WARP_SIZE = 32, REGISTER_GRANULE = 256, REGISTER_FILES = 4 };

/* clang-format off */
const Model models[] = {
    /* name      cap.  SMs  threads blocks shared reserved GiB  L2     clock memory bus   fp64 */
    {"a100",     80,   108, 2048,   32,    164,   1024,    80,  40960, 1410, 1593,  5120, 2},
    {"h100",     90,   132, 2048,   32,    228,   1024,    80,  51200, 1980, 2619,  5120, 2},
    {"v100",     70,   80,  2048,   32,    96,    0,       32,  6144,  1530, 877,   4096, 2},
    {"t4",       75,   40,  1024,   16,    64,    0,       16,  4096,  1590, 5001,  256,  32},
    {"rtx3090",  86,   82,  1536,   16,    100,   1024,    24,  6144,  1695, 9751,  384,  64},
    {"rtx4090",  89,   128, 1536,   24,    100,   1024,    24,  73728, 2520, 10501, 384,  64},
};
/* clang-format on */

const size_t model_count = sizeof models / sizeof *models;

const Model *model_find(const char *name)
{
    for (size_t i = 0; i < model_count; i++)
        if (strcasecmp(models[i].name, name) == 0)
            return &models[i];
    return NULL;
}

int model_most_shared(const Model *model)
{
    return (model->shared_kibibytes * 1024) - model->reserved_shared;
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

int model_priority(int wanted)
{
    return wanted < MODEL_GREATEST_PRIORITY ? MODEL_GREATEST_PRIORITY : least(wanted, 0);
}

static int round_up(int value, int granule)
{
    return (value + granule - 1) / granule * granule;
}

int model_resident_blocks(const Model *model, int threads, int registers, size_t shared)
{
    if (threads > MODEL_BLOCK_THREADS || shared > (size_t)model_most_shared(model))
        return 0;
    int warps = round_up(threads, WARP_SIZE) / WARP_SIZE;
    int blocks = least(model->blocks, model->threads / WARP_SIZE / warps);

    /* A warp takes all its registers from one of the multiprocessor's files. */
    int warp_registers = round_up(registers * WARP_SIZE, REGISTER_GRANULE);
    int warps_in_file = MODEL_REGISTERS / REGISTER_FILES / warp_registers;
    blocks = least(blocks, warps_in_file * REGISTER_FILES / warps);

    int taken = round_up((int)shared + model->reserved_shared, model->capability >= 80 ? 128 : 256);
    return taken ? least(blocks, model->shared_kibibytes * 1024 / taken) : blocks;
}
