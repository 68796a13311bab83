/* API calls and NVTX ranges, as events of the calling thread. */
#include "runtime/trace.h"

#include <heddle/nvtx_hook.h>
#include <iconv.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

enum { LONGEST_MESSAGE = 1024 };

static _Thread_local struct {
    uint32_t id;
    bool is_in_call;
} thread;

static void add(EventKind kind, const char *name, uint64_t start, uint64_t end, uint64_t amount)
{
    if (!thread.id)
        thread.id = (uint32_t)gettid();
    journal_add(
        name,
        &(JournalEvent){
            .entry.kind = kind, .track = thread.id, .start = start, .end = end, .amount = amount});
}

TraceCall trace_begin(const char *function)
{
    if (thread.is_in_call || strncmp(function, "cuda", strlen("cuda")) != 0)
        return (TraceCall){0};
    thread.is_in_call = true;
    return (TraceCall){function, journal_now()};
}

void trace_end(const TraceCall *call)
{
    add(EVENT_CALL, call->name, call->start, journal_now(), 0);
    thread.is_in_call = false;
}

/* As UTF-8, whatever the program's locale. */
static const char *narrow(const wchar_t *wide, char text[LONGEST_MESSAGE])
{
    char *from = (char *)wide, *to = text;
    size_t left = wcslen(wide) * sizeof *wide, room = LONGEST_MESSAGE - 1;
    iconv_t converter = iconv_open("UTF-8", "WCHAR_T");
    if (converter != (iconv_t)-1) {
        iconv(converter, &from, &left, &to, &room);
        iconv_close(converter);
    }
    *to = 0;
    return text;
}

void __cudaTraceRange(int what, uint64_t number, const char *text, const wchar_t *wide)
{
    static const EventKind kinds[] = {[__HEDDLE_NVTX_PUSH] = EVENT_PUSH,
                                      [__HEDDLE_NVTX_POP] = EVENT_POP,
                                      [__HEDDLE_NVTX_START] = EVENT_START,
                                      [__HEDDLE_NVTX_END] = EVENT_END,
                                      [__HEDDLE_NVTX_MARK] = EVENT_MARK};
    char buffer[LONGEST_MESSAGE];
    if (!journal_is_wanted)
        return;
    uint64_t now = journal_now();
    add(kinds[what], wide ? narrow(wide, buffer) : text, now, now, number);
}
