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

void checkpoint_put(CheckpointFile *file, const void *bytes, size_t size)
{
    file->sum = crc32_z(file->sum, bytes, size);
    fwrite(bytes, 1, size, file->stream);
}

static size_t chunk_size(size_t left)
{
    return left < CHUNK ? left : CHUNK;
}

CheckpointFile checkpoint_begin(const char *path, int version, json_t *state, size_t bytes)
{
    json_t *header = json_pack("{s:s, s:i, s:I, s:o}", "application", app_name(), "version",
                               version, "bytes", (json_int_t)bytes, "state", state);
    char *text = header ? json_dumps(header, JSON_COMPACT) : NULL;
    if (!text)
        app_fail("cannot write %s: the state is not valid JSON", path);
    CheckpointFile file = {output_open(path), path, 0};
    checkpoint_put(&file, FIRST_LINE, strlen(FIRST_LINE));
    checkpoint_put(&file, text, strlen(text));
    checkpoint_put(&file, "\n", 1);
    free(text);
    json_decref(header);
    return file;
}

void checkpoint_end(CheckpointFile *file)
{
    fwrite(&(uint32_t){file->sum}, sizeof(uint32_t), 1, file->stream);
    output_close(file->stream);
    last_written = app_seconds();
}

void checkpoint_write(const char *path, int version, json_t *state, const CheckpointPart *parts,
                      int count)
{
    size_t bytes = 0;
    for (int i = 0; i < count; i++)
        bytes += parts[i].size;
    CheckpointFile file = checkpoint_begin(path, version, state, bytes);
    char *buffer = app_allocate(CHUNK, 1);
    for (const CheckpointPart *part = parts; part < parts + count; part++) {
        for (size_t done = 0; done < part->size && !ferror(file.stream); done += CHUNK) {
            const char *from = (const char *)part->data + done;
            size_t size = chunk_size(part->size - done);
            if (part->on_device)
                device_download(buffer, from, size);
            checkpoint_put(&file, part->on_device ? buffer : from, size);
        }
    }
    checkpoint_end(&file);
    free(buffer);
}

__attribute__((noreturn)) static void refuse_damaged(const CheckpointFile *file)
{
    app_fail("the checkpoint %s is damaged or cut short", file->path);
}

void checkpoint_get(CheckpointFile *file, void *bytes, size_t size)
{
    if (fread(bytes, 1, size, file->stream) != size)
        refuse_damaged(file);
    file->sum = crc32_z(file->sum, bytes, size);
}

/* Leaves the file at its first part, and gives the size of all parts. */
static json_t *read_header(CheckpointFile *file, size_t *bytes)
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

void checkpoint_close(CheckpointFile *file)
{
    uint32_t expected = file->sum, stored;
    checkpoint_get(file, &stored, sizeof stored);
    if (stored != expected)
        refuse_damaged(file);
    fclose(file->stream);
}

/* A part with no data is only summed. */
static void read_body(CheckpointFile *file, const CheckpointPart *parts, int count)
{
    char *buffer = app_allocate(CHUNK, 1);
    for (const CheckpointPart *part = parts; part < parts + count; part++) {
        for (size_t done = 0; done < part->size; done += CHUNK) {
            size_t size = chunk_size(part->size - done);
            checkpoint_get(
                file, part->data && !part->on_device ? (char *)part->data + done : buffer, size);
            if (part->on_device)
                device_upload((char *)part->data + done, buffer, size);
        }
    }
    free(buffer);
    checkpoint_close(file);
}

json_t *checkpoint_read_state(const char *path, int version)
{
    CheckpointFile file = {.path = path};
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

CheckpointFile checkpoint_open(const char *path, size_t wanted)
{
    CheckpointFile file = {.path = path};
    size_t stored;
    json_decref(read_header(&file, &stored));
    if (stored != wanted)
        app_fail("the checkpoint %s holds %zu bytes, and this run has %zu", path, stored, wanted);
    return file;
}

void checkpoint_read_parts(const char *path, const CheckpointPart *parts, int count)
{
    size_t wanted = 0;
    for (int i = 0; i < count; i++)
        wanted += parts[i].size;
    CheckpointFile file = checkpoint_open(path, wanted);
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
