/* One message goes straight to each neighbour, so an exchange takes one round, not one an axis. */
#include "dpd/exchange.h"
#include "dpd/ranks.h"
#include "dpd/store.h"

static void free_staging(Staging *staging)
{
    pinned_free(staging->host);
    device_free(staging->device);
}

static void reserve(Staging *staging, size_t bytes)
{
    if (staging->host && bytes <= staging->room)
        return;
    device_wait();
    free_staging(staging);
    staging->room = bytes + bytes / 4 + 1;
    staging->host = pinned_allocate(staging->room);
    staging->device = device_allocate(staging->room, 1);
}

/* Gives each direction room for what it last counted, and a quarter more. */
static void grow_outbox(Exchange *exchange, const Model *model)
{
    Outbox *outbox = &exchange->outbox;
    for (int direction = 0, old_first = 0; direction < DIRECTIONS; direction++) {
        int room = outbox->first[direction + 1] - old_first, count = exchange->counts[direction];
        old_first += room;
        outbox->first[direction + 1] =
            outbox->first[direction] + (room > count + count / 8 ? room : count + count / 4 + 16);
    }
    size_t parcels = outbox->first[DIRECTIONS];
    reserve(&exchange->out, parcels * parcel_size(model));
    outbox->parcels = exchange->out.device;
    device_free(outbox->sources);
    outbox->sources = device_allocate(parcels, sizeof *outbox->sources);
    queue_clear(QUEUE_HALO, outbox->sources, parcels * sizeof *outbox->sources);
}

static void pack(Exchange *exchange, const Model *model, const Bricks *bricks, const BeadSet *from)
{
    parcels_pack(QUEUE_HALO, model, from, &bricks->around, exchange->is_halo, &exchange->outbox);
    queue_copy(QUEUE_HALO, exchange->counts, exchange->outbox.counts,
               DIRECTIONS * sizeof(uint32_t));
}

void exchange_begin(Exchange *exchange, const Model *model, const Bricks *bricks,
                    const BeadSet *from)
{
    if (!exchange->counts) {
        exchange->counts = pinned_allocate(DIRECTIONS * sizeof(uint32_t));
        exchange->outbox.counts = device_allocate(DIRECTIONS, sizeof(uint32_t));
        for (int direction = 0; direction < DIRECTIONS; direction++)
            exchange->counts[direction] = 0;
        grow_outbox(exchange, model);
    }
    queue_follow(QUEUE_HALO, QUEUE_MAIN);
    pack(exchange, model, bricks, from);
}

/* Sends the outbox's items, and starts to upload those that come. Returns how many do. */
static int swap(Exchange *exchange, const Bricks *bricks, size_t item)
{
    Message messages[DIRECTIONS];
    int peers = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        size_t at = exchange->outbox.first[direction] * item;
        Message message = {bricks_neighbour(bricks, direction), (char *)exchange->out.host + at,
                           exchange->counts[direction] * item};
        if (message.peer < 0)
            continue;
        messages[peers++] = message;
        queue_copy(QUEUE_HALO, (char *)exchange->out.host + at, (char *)exchange->out.device + at,
                   message.bytes);
    }
    queue_wait(QUEUE_HALO);
    size_t bytes = ranks_post(messages, peers);
    reserve(&exchange->in, bytes);
    ranks_collect(exchange->in.host);
    queue_copy(QUEUE_HALO, exchange->in.device, exchange->in.host, bytes);
    return (int)(bytes / item);
}

void exchange_end(Exchange *exchange, const Model *model, const Bricks *bricks, const BeadSet *from,
                  BeadSet *to)
{
    const int *first = exchange->outbox.first;
    bool overflowed = false;
    queue_wait(QUEUE_HALO);
    exchange->sent = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        exchange->sent += (int)exchange->counts[direction];
        overflowed |= (int)exchange->counts[direction] > first[direction + 1] - first[direction];
    }
    if (overflowed) {
        grow_outbox(exchange, model);
        pack(exchange, model, bricks, from);
        queue_wait(QUEUE_HALO);
    }
    exchange->received = swap(exchange, bricks, parcel_size(model));
    store_reserve_beads(model, to, (int64_t)to->count + exchange->received);
    parcels_unpack(QUEUE_HALO, model, exchange->in.device, exchange->received, to, to->count);
    to->count += exchange->received;
}

void exchange_begin_densities(Exchange *exchange, const Model *model, const BeadSet *from)
{
    queue_follow(QUEUE_HALO, QUEUE_MAIN);
    densities_pack(model, from, &exchange->outbox);
}

void exchange_end_densities(Exchange *exchange, const Model *model, const Bricks *bricks,
                            const BeadSet *to)
{
    swap(exchange, bricks, model_real_size(model));
    densities_unpack(model, exchange->in.device, to);
}

void exchange_free(Exchange *exchange)
{
    free_staging(&exchange->out);
    free_staging(&exchange->in);
    pinned_free(exchange->counts);
    device_free(exchange->outbox.counts);
    device_free(exchange->outbox.sources);
}
