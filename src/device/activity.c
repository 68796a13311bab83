/* Writes work that has ended into the journal. */
#include "device/activity.h"

#include "device/stream.h"

void activity_record(const Activity *activity, Stream *stream)
{
    const Context *context = stream->context;
    journal_add(
        activity->name,
        &(JournalEvent){.entry = {.kind = activity->kind, .device = (uint16_t)context->device},
                        .track = stream == context->legacy ? JOURNAL_DEFAULT_STREAM
                                                           : (uint32_t)stream->id,
                        .start = activity->start,
                        .end = journal_now(),
                        .amount = activity->bytes});
}
