/* Checkpoints, and the signals that ask for one. */
#include "common/common.h"

#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define MAGIC "heddle-checkpoint "
#define FIRST_LINE MAGIC "1\n"
enum { CHUNK = 8 << 20 };

/* Atomic, since any thread may take a signal. */
static _Atomic double interrupted_at;
static double last_written;

/* A file, and the checksum of what has passed through it. */
typedef struct {
    FILE *stream;
    const char *path;
    uLong sum;
} Summed;

static void put(Summed *file, const void *bytes, size_t size)
{
    file->sum = crc32_z(file->sum, bytes, size);
    fwrite(bytes, 1, size, file->stream);
}

static size_t chunk_size(size_t left)
{
    return left < CHUNK ? left : CHUNK;
}

void checkpoint_write(const char *path, int version, json_t *state, const CheckpointPart *parts,
                      int count)
{
    json_int_t bytes = 0;
    for (int i = 0; i < count; i++)
        bytes += (json_int_t)parts[i].size;
    json_t *header = json_pack("{s:s, s:i, s:I, s:o}", "application", app_name(), "version",
                               version, "bytes", bytes, "state", state);
    char *text = header ? json_dumps(header, JSON_COMPACT) : NULL;
    if (!text)
        app_fail("cannot write %s: the state is not valid JSON", path);
    Summed file = {output_open(path), path, 0};
    put(&file, FIRST_LINE, strlen(FIRST_LINE));
    put(&file, text, strlen(text));
    put(&file, "\n", 1);
    char *buffer = app_allocate(CHUNK, 1);
    for (const CheckpointPart *part = parts; part < parts + count; part++) {
        for (size_t done = 0; done < part->size && !ferror(file.stream); done += CHUNK) {
            const char *from = (const char *)part->data + done;
            size_t size = chunk_size(part->size - done);
            if (part->on_device)
                device_download(buffer, from, size);
            put(&file, part->on_device ? buffer : from, size);
        }
    }
    fwrite(&(uint32_t){file.sum}, sizeof(uint32_t), 1, file.stream);
    output_close(file.stream);
    free(buffer);
    free(text);
    json_decref(header);
    last_written = app_seconds();
}

__attribute__((noreturn)) static void refuse_damaged(const Summed *file)
{
    app_fail("the checkpoint %s is damaged or cut short", file->path);
}

static void get(Summed *file, void *bytes, size_t size)
{
    if (fread(bytes, 1, size, file->stream) != size)
        refuse_damaged(file);
    file->sum = crc32_z(file->sum, bytes, size);
}

/* Leaves the file at its first part, and gives the size of all parts. */
static json_t *read_header(Summed *file, size_t *bytes)
{
    char first[sizeof FIRST_LINE] = "", *line = NULL;
    file->stream = fopen(file->path, "rb");
    if (!file->stream || (!fgets(first, sizeof first, file->stream) && ferror(file->stream)))
        app_fail("cannot read %s: %s", file->path, strerror(errno));
    if (strncmp(first, MAGIC, strlen(MAGIC)) != 0)
        app_fail("%s is not a checkpoint", file->path);
    if (strcmp(first, FIRST_LINE) != 0)
        app_fail("%s is a checkpoint of a version that this program cannot read", file->path);
    size_t room = 0;
    ssize_t length = getline(&line, &room, file->stream);
    json_t *header = length > 0 ? json_loadb(line, length, 0, NULL) : NULL;
    if (!header)
        refuse_damaged(file);
    file->sum = crc32_z(crc32_z(0, (Bytef *)first, strlen(first)), (Bytef *)line, length);
    *bytes = (size_t)json_integer_value(json_object_get(header, "bytes"));
    free(line);
    return header;
}

/* A part with no data is only summed. */
static void read_body(Summed *file, const CheckpointPart *parts, int count)
{
    char *buffer = app_allocate(CHUNK, 1);
    for (const CheckpointPart *part = parts; part < parts + count; part++) {
        for (size_t done = 0; done < part->size; done += CHUNK) {
            size_t size = chunk_size(part->size - done);
            get(file, part->data && !part->on_device ? (char *)part->data + done : buffer, size);
            if (part->on_device)
                device_upload((char *)part->data + done, buffer, size);
        }
    }
    uint32_t expected = file->sum, stored;
    get(file, &stored, sizeof stored);
    if (stored != expected)
        refuse_damaged(file);
    free(buffer);
    fclose(file->stream);
}

json_t *checkpoint_read_state(const char *path, int version)
{
    Summed file = {.path = path};
    CheckpointPart all = {0};
    json_t *header = read_header(&file, &all.size), *state;
    read_body(&file, &all, 1);
    const char *application;
    int stored;
    if (json_unpack(header, "{s:s, s:i, s:O}", "application", &application, "version", &stored,
                    "state", &state))
        refuse_damaged(&file);
    if (strcmp(application, app_name()) != 0)
        app_fail("%s is a checkpoint of %s", path, application);
    if (stored != version)
        app_fail("%s is a checkpoint of version %d; this program reads %d", path, stored, version);
    json_decref(header);
    return state;
}

void checkpoint_read_parts(const char *path, const CheckpointPart *parts, int count)
{
    Summed file = {.path = path};
    size_t stored, wanted = 0;
    json_decref(read_header(&file, &stored));
    for (int i = 0; i < count; i++)
        wanted += parts[i].size;
    if (stored != wanted)
        app_fail("the checkpoint %s holds %zu bytes, and this run has %zu", path, stored, wanted);
    read_body(&file, parts, count);
}

/* Programs such as timeout send one signal twice, which must not count as impatience. */
static void note_signal(int number)
{
    double now = app_seconds();
    if (!interrupted_at)
        interrupted_at = now;
    else if (now - interrupted_at > 1)
        app_die_of(number);
}

void checkpoint_catch_signals(void)
{
    struct sigaction old, action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* Under nohup the run goes on. */
    if (!sigaction(SIGHUP, NULL, &old) && old.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
    last_written = app_seconds();
}

bool checkpoint_interrupted(void)
{
    return interrupted_at != 0;
}

bool checkpoint_due(double interval)
{
    return app_seconds() - last_written >= interval;
}
