/* Turns the stacks of a record into the user's frames. addr2line looks up those of the host. */
#include "tools/report/report.h"

#include "support/library_path.h"
#include "support/process.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* With the functions that are inlined there, innermost first. */
typedef struct {
    const char *module, *offset;
    LIST(Frame) frames;
} Address;
typedef LIST(Address) AddressList;

/* Cuts the text in place. Lines that lack their end were cut short, and are left out. */
static Words split(Arena *arena, char *text, char separator, bool needs_end)
{
    Words parts = {0};
    for (char *end; (end = strchr(text, separator)); text = end + 1) {
        *end = 0;
        WORDS_ADD(arena, &parts, text);
    }
    if (!needs_end)
        WORDS_ADD(arena, &parts, text);
    return parts;
}

static Words lines_of(Arena *arena, const Place *place)
{
    const char *stack = place->record->stack;
    return split(arena, arena_string(arena, stack, strnlen(stack, sizeof place->record->stack)),
                 '\n', true);
}

static Address *find_address(Arena *arena, AddressList *addresses, const Words *fields)
{
    Address wanted = {.module = fields->items[0] + 1, .offset = fields->items[1]};
    for (uint32_t i = 0; i < addresses->count; i++)
        if (strcmp(addresses->items[i].offset, wanted.offset) == 0 &&
            strcmp(addresses->items[i].module, wanted.module) == 0)
            return &addresses->items[i];
    LIST_PUSH(arena, *addresses, wanted);
    return &addresses->items[addresses->count - 1];
}

/* Without its result, template arguments and parameters. */
static const char *short_name(Arena *arena, const char *name)
{
    static const char anonymous[] = "(anonymous namespace)::";
    char *text = ARENA_NEW(arena, char, strlen(name) + 1), *end = text;
    if (strstr(name, "operator"))
        return name;
    for (int depth = 0; *name; name++) {
        if (word_starts_with(name, anonymous))
            name += strlen(anonymous) - 1;
        else if (*name == '(' && !depth)
            break;
        else if (strchr("<>", *name))
            depth += *name == '<' ? 1 : -1;
        else if (!depth && *name == ' ')
            end = text;
        else if (!depth)
            *end++ = *name;
    }
    *end = 0;
    return text;
}

/* It prints each address, and then two lines for each frame. */
static void read_frames(Arena *arena, const Words *lines, Address **asked)
{
    Address *address = NULL;
    for (uint32_t i = 0; i + 1 < lines->count; i++) {
        if (word_starts_with(lines->items[i], "0x")) {
            address = *asked++;
            continue;
        }
        const char *function = lines->items[i++], *place = lines->items[i];
        const char *colon = strrchr(place, ':');
        if (!address || !colon)
            continue;
        unsigned line = (unsigned)strtoul(colon + 1, NULL, 10);
        LIST_PUSH(
            arena, address->frames,
            (Frame){line ? arena_string(arena, place, (size_t)(colon - place)) : address->module,
                    *function == '?' ? "" : short_name(arena, function), line, true});
    }
}

static void look_up(Arena *arena, const AddressList *addresses, const char *module)
{
    Words command = {0};
    LIST(Address *) asked = {0};
    WORDS_ADD(arena, &command, "addr2line", "-a", "-f", "-i", "-C", "-e", module);
    for (uint32_t i = 0; i < addresses->count; i++)
        if (strcmp(addresses->items[i].module, module) == 0) {
            WORDS_ADD(arena, &command, addresses->items[i].offset);
            LIST_PUSH(arena, asked, &addresses->items[i]);
        }
    LIST_PUSH(arena, asked, NULL);
    LIST_PUSH(arena, command, NULL);
    Process process;
    Diagnostic why;
    char *output = NULL;
    if (!process_start(&process, command.items, PROCESS_CAPTURE_ALL, &why)) {
        diagnostic_print(&why);
    } else if (process_finish(&process, &output) == 0 && output) {
        Words lines = split(arena, arena_format(arena, "%s", output), '\n', true);
        read_frames(arena, &lines, asked.items);
    }
    free(output);
}

static bool is_systems(const char *module)
{
    return word_starts_with(module, "/usr/lib") || word_starts_with(module, "/lib");
}

static bool is_heddles(const char *module)
{
    const char *name = word_base_name(module);
    return word_starts_with(name, "libcudart.") || word_starts_with(name, "libheddle.") ||
           word_starts_with(name, "libheddle_");
}

static bool is_api_function(const char *name)
{
    static const char *const prefixes[] = {"cu", "cuda", "cublas", "cufft", "curand"};
    for (size_t i = 0; i < COUNT(prefixes); i++)
        if (word_starts_with(name, prefixes[i]) &&
            isupper((unsigned char)name[strlen(prefixes[i])]))
            return true;
    return false;
}

/* Frames without lines are of use only in a program that has none at all. */
static void add_host_frames(Arena *arena, Place *place, const Address *address, Frame *nameless)
{
    const Frame *last = place->frames.count ? &place->frames.items[place->frames.count - 1] : NULL;
    if (last && last->is_host && strcmp(last->function, "main") == 0)
        return;
    for (uint32_t i = 0; i < address->frames.count; i++) {
        Frame frame = address->frames.items[i];
        bool is_users = frame.line && !library_path_is(frame.file) && !is_heddles(address->module);
        bool is_stub = strstr(frame.function, "__device_stub__");
        if (is_stub && !place->frames.count)
            place->call = "A launch";
        if (is_stub || word_starts_with(frame.function, "__tsan_") ||
            word_starts_with(frame.function, "__wrap_"))
            continue;
        if (is_users) {
            LIST_PUSH(arena, place->frames, frame);
        } else if (is_api_function(frame.function) && !place->frames.count) {
            place->call = arena_string(arena, frame.function, strcspn(frame.function, "_"));
            *nameless = (Frame){0};
        } else if (!frame.line && !nameless->file && !is_heddles(address->module)) {
            *nameless = frame;
        }
    }
}

static void resolve(Report *report, const Finding *finding, Place *place, AddressList *addresses)
{
    Arena *arena = report->arena;
    Words lines = lines_of(arena, place);
    Frame nameless = {0}, declaration;
    for (uint32_t i = 0; i < lines.count; i++) {
        Words fields = split(arena, (char *)lines.items[i], '\t', false);
        const char *first = fields.items[0];
        if (*first == '@' && fields.count == 2)
            add_host_frames(arena, place, find_address(arena, addresses, &fields), &nameless);
        else if (*first == '!' && fields.count == 3)
            LIST_PUSH(arena, place->frames,
                      (Frame){first + 1, fields.items[2],
                              (unsigned)strtoul(fields.items[1], NULL, 10), true});
        else if (fields.count == 3)
            LIST_PUSH(arena, place->frames,
                      (Frame){first, short_name(arena, fields.items[2]),
                              (unsigned)strtoul(fields.items[1], NULL, 10), false});
        else if (*first == '?' && report_find_declaration(report, finding, first + 1, &declaration))
            LIST_PUSH(arena, place->frames, declaration);
    }
    if (!place->frames.count && nameless.file)
        LIST_PUSH(arena, place->frames, nameless);
}

static void collect(Arena *arena, const Place *place, AddressList *addresses, Words *modules)
{
    Words lines = lines_of(arena, place);
    for (uint32_t i = 0; i < lines.count; i++) {
        Words fields = split(arena, (char *)lines.items[i], '\t', false);
        if (*fields.items[0] == '@' && fields.count == 2)
            words_add_new(arena, modules, find_address(arena, addresses, &fields)->module);
    }
}

void report_resolve_stacks(Report *report)
{
    AddressList addresses = {0};
    Words modules = {0};
    Finding *findings = report->findings.items, *end = findings + report->findings.count;
    for (const Finding *finding = findings; finding < end; finding++)
        for (uint32_t i = 0; i < finding->places.count; i++)
            collect(report->arena, &finding->places.items[i], &addresses, &modules);
    for (uint32_t i = 0; i < modules.count; i++)
        if (!is_systems(modules.items[i]) || is_heddles(modules.items[i]))
            look_up(report->arena, &addresses, modules.items[i]);
    for (Finding *finding = findings; finding < end; finding++)
        for (uint32_t i = 0; i < finding->places.count; i++)
            resolve(report, finding, &finding->places.items[i], &addresses);
}
