/* MT19937 (Matsumoto and Nishimura, 1998), as the single sequence that its authors define. */
#include "libs/curand/generator.h"

enum { LENGTH = 624, MIDDLE = 397 };

typedef struct {
    bool is_started;
    unsigned next;
    uint32_t words[LENGTH];
} Twister;

static uint32_t draw(Twister *twister)
{
    unsigned i = twister->next;
    uint32_t *words = twister->words;
    twister->next = i + 1 < LENGTH ? i + 1 : 0;
    uint32_t joined = (words[i] & 0x80000000) | (words[twister->next] & 0x7fffffff);
    uint32_t x = words[i + MIDDLE < LENGTH ? i + MIDDLE : i + MIDDLE - LENGTH];
    words[i] = x ^= (joined >> 1) ^ (joined & 1 ? 0x9908b0df : 0);
    x ^= x >> 11;
    x ^= (x << 7) & 0x9d2c5680;
    x ^= (x << 15) & 0xefc60000;
    return x ^ (x >> 18);
}

static void fill(const Request *request, size_t unit)
{
    (void)unit;
    Twister *twister = request->states;
    if (!twister->is_started) {
        uint32_t *words = twister->words;
        words[0] = (uint32_t)request->sequence.seed;
        for (uint32_t i = 1; i < LENGTH; i++)
            words[i] = 1812433253 * (words[i - 1] ^ (words[i - 1] >> 30)) + i;
        twister->is_started = true;
    }
    Item item = convert_item(request);
    for (size_t done = 0; done < request->count; done += MOST_ITEMS * item.values) {
        uint32_t draws[MOST_DRAWS];
        size_t left = (request->count - done) / item.values;
        size_t items = left < MOST_ITEMS ? left : MOST_ITEMS;
        for (size_t i = 0; i < items * item.draws; i++)
            draws[i] = draw(twister);
        convert(request, draws, items, (char *)request->output + done * request->size);
    }
}

static size_t states_size(const Sequence *sequence)
{
    (void)sequence;
    return sizeof(Twister);
}

const Method twister_method = {.states_size = states_size, .fill = fill};
