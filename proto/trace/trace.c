#include "trace.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "chunk.h"
#include "digest.h"
#include "files/identify.h"
#include "files/read_at.h"
#include "files/sources.h"
#include "pack/unpack.h"

/* An end record is never longer than this. */
#define TAIL_BYTES 4096

struct ending {
    uint64_t offset; /* 0 if the file does not close with an end record */
    uint64_t frames;
    enum end end;
    char *message;
};

static bool unpack_ending(struct ending *ending, const struct record *record)
{
    if (!record_is(record, "end") || !member_natural(&record->map, "frames", &ending->frames))
        return false;

    for (enum end end = END_STOPPED; end <= END_HUNG; end++) {
        if (!object_is_text(member(&record->map, "end"), end_name(end)))
            continue;
        if (ending->frames > MAX_FRAME || (ending->frames == 0 && end_is_fault(end)))
            return false;
        ending->end = end;
        ending->message = member_text(&record->map, "message");
        return true;
    }
    return false;
}

static struct ending find_ending(const struct trace *trace, struct record *record)
{
    static const uint32_t magic = ZSTD_MAGICNUMBER;
    struct ending ending = {0};
    uint8_t tail[TAIL_BYTES];
    size_t size = trace->size < sizeof tail ? trace->size : sizeof tail;
    uint64_t start = trace->size - size;
    if (read_at(trace->file, start, tail, size) != (int64_t)size)
        return ending;

    struct error ignored;
    for (size_t length = sizeof magic; length < size; length++) {
        const uint8_t *at = tail + size - length;
        if (memcmp(at, &magic, sizeof magic) == 0 &&
            ZSTD_findFrameCompressedSize(at, length) == length &&
            record_read(record, trace->file, trace->size - length, &ignored) &&
            unpack_ending(&ending, record)) {
            ending.offset = trace->size - length;
            break;
        }
    }
    return ending;
}

static void accept_ending(struct trace *trace, const struct ending *ending)
{
    trace->whole = true;
    trace->being_written = false;
    trace->last_frame = ending->frames;
    trace->end = ending->end;
    trace->end_message = copy_text(ending->message);
}

static bool use_index(struct trace *trace, const struct ending *ending)
{
    uint64_t end_size;
    if (!ending->offset || !index_read(&trace->index, trace->file, ending->offset, &end_size))
        return false;

    const struct places *chunks = &trace->index.chunks;
    if (chunks->count == 0 || chunks->items[0].number != 0 ||
        chunks->items[chunks->count - 1].number > ending->frames) {
        index_free(&trace->index);
        return false;
    }
    accept_ending(trace, ending);
    return true;
}

/* What a scan has met that counts only once the end record follows. */
struct scan {
    uint64_t unfinished_offset;
    uint64_t promised_size; /* of the file, by its index */
};

static uint64_t next_frame(const struct trace *trace)
{
    return trace->index.chunks.count ? trace->last_frame + 1 : 0;
}

static bool scan_chunk(struct trace *trace, const struct record *record, uint64_t offset,
                       struct scan *scan)
{
    struct chunk_span span;
    if (!chunk_unpack_span(&span, record) || span.first != next_frame(trace) ||
        scan->unfinished_offset)
        return false;

    if (span.unfinished) {
        scan->unfinished_offset = offset;
    } else {
        places_add(&trace->index.chunks, span.first, offset);
        trace->last_frame = span.last;
    }
    return true;
}

static bool scan_place(struct places *places, uint64_t number, uint64_t offset)
{
    if (places->count > 0 && places->items[places->count - 1].number >= number)
        return false;
    places_add(places, number, offset);
    return true;
}

static bool scan_end(struct trace *trace, const struct record *record, const struct scan *scan)
{
    struct ending ending = {0};
    bool unfinished = scan->unfinished_offset != 0;
    bool sound = unpack_ending(&ending, record) && trace->index.chunks.count > 0 &&
                 end_is_fault(ending.end) == unfinished &&
                 ending.frames == trace->last_frame + unfinished;
    if (sound && unfinished)
        places_add(&trace->index.chunks, ending.frames, scan->unfinished_offset);
    if (sound)
        accept_ending(trace, &ending);
    free(ending.message);
    return sound;
}

/* False if the record is out of place. */
static bool scan_record(struct trace *trace, const struct record *record, uint64_t offset,
                        struct scan *scan)
{
    uint64_t number;
    if (record_is(record, "header"))
        return false;
    if (record_is(record, "chunk"))
        return !trace->whole && scan_chunk(trace, record, offset, scan);
    if (record_is(record, "end"))
        return !trace->whole && scan_end(trace, record, scan);
    if (record_is(record, "keyframe"))
        return member_natural(&record->map, "frame", &number) &&
               scan_place(&trace->index.keyframes, number, offset);

    for (size_t i = 0; record_is(record, "file") && i < trace->header.setting_count; i++) {
        if (object_is_text(member(&record->map, "setting"), trace->header.settings[i].name))
            return scan_place(&trace->index.files, i, offset);
    }

    struct index index = {0};
    if (record->map.type == MSGPACK_OBJECT_NIL &&
        index_read(&index, trace->file, record->end, &number)) {
        scan->promised_size = record->end + number;
        index_free(&index);
    }
    return true;
}

/* Damage can make a record seem to run on past the end of the file. */
static void tell_cut_from_damage(struct error *error, bool complete, uint64_t offset)
{
    if (error->verdict == VERDICT_TRUNCATED && complete)
        error_set(error, VERDICT_DAMAGED, "the record at byte %" PRIu64 " is damaged", offset);
}

static void scan_on(struct trace *trace, struct record *record, const struct ending *ending)
{
    struct scan scan = {0};
    struct error *flaw = &trace->flaw;
    uint64_t offset = trace->scanned;

    while (!trace->whole || offset < trace->size) {
        bool sound = record_read(record, trace->file, offset, flaw);
        if (sound && !scan_record(trace, record, offset, &scan))
            sound = fail_as(flaw, VERDICT_DAMAGED, "the record at byte %" PRIu64 " is out of place",
                            offset);
        if (!sound) {
            bool promised = scan.promised_size && trace->size >= scan.promised_size;
            tell_cut_from_damage(flaw, trace->whole || ending->offset || promised, offset);
            trace->whole = false;
            break;
        }

        offset = record->end;
        if (!scan.unfinished_offset)
            trace->scanned = offset;
    }

    if (trace->whole || trace->index.chunks.count == 0)
        return;
    if (flaw->verdict == VERDICT_TRUNCATED && trace->being_written)
        error_set(flaw, VERDICT_TRUNCATED,
                  "is still being written, and so far ends after frame %" PRIu64,
                  trace->last_frame);
    else if (flaw->verdict == VERDICT_TRUNCATED)
        error_set(flaw, VERDICT_TRUNCATED, "cut off after frame %" PRIu64, trace->last_frame);
    else
        error_append(flaw, ", after frame %" PRIu64, trace->last_frame);
}

static bool measure(struct trace *trace, struct error *error)
{
    struct stat status;
    if (fstat(trace->file, &status) != 0)
        return fail(error, "%s", strerror(errno));
    trace->size = (uint64_t)status.st_size;
    return true;
}

static bool load(struct trace *trace, struct record *record, const struct ending *ending,
                 struct error *error)
{
    if (!record_read(record, trace->file, 0, error)) {
        tell_cut_from_damage(error, ending->offset, 0);
        if (error->verdict == VERDICT_TRUNCATED)
            error_append(error, ", within its header");
        return false;
    }
    if (!header_unpack(&trace->header, &record->map, error))
        return false;

    trace->scanned = record->end;
    if (!use_index(trace, ending))
        scan_on(trace, record, ending);
    if (trace->index.chunks.count > 0)
        return true;
    if (trace->being_written)
        return fail_as(error, VERDICT_TRUNCATED, "is still being written, and has no frame yet");
    return fail_as(error, trace->flaw.verdict, "%s, before its first frame", trace->flaw.message);
}

/* The recorder of an embedded game holds a lock until it has written the end. If the game has just
 * died, that is a moment away. If the game is still being played, the trace is read as it is. */
static void await_recorder(int file)
{
    enum {
        LOOKS = 100,
        MICROSECONDS_APART = 10000,
    };
    for (int look = 0; look < LOOKS; look++) {
        if (flock(file, LOCK_SH | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            break;
        usleep(MICROSECONDS_APART);
    }
    flock(file, LOCK_UN);
}

/* Takes over the descriptor. If that is -1, errno says why. */
static struct trace *read_trace(int file, const char *name, struct error *error)
{
    if (file < 0) {
        error_set(error, VERDICT_ERROR, "%s", strerror(errno));
        return NULL;
    }

    struct trace *trace = allocate(1, sizeof *trace);
    trace->path = copy_text(name);
    trace->file = file;
    trace->being_written = is_being_written(file);

    struct record record = {0};
    struct ending ending = {0};
    bool opened = measure(trace, error) && identify_zstd(trace->file, error);
    if (opened) {
        ending = find_ending(trace, &record);
        opened = load(trace, &record, &ending, error);
    }
    free(ending.message);
    record_free(&record);

    if (opened)
        return trace;
    trace_close(trace);
    return NULL;
}

struct trace *trace_open(const char *path, struct error *error)
{
    source_remember(path);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file >= 0)
        await_recorder(file);
    return read_trace(file, path, error);
}

struct trace *trace_open_descriptor(int file, const char *name, struct error *error)
{
    return read_trace(fcntl(file, F_DUPFD_CLOEXEC, 0), name, error);
}

void trace_refresh(struct trace *trace)
{
    struct record record = {0};
    if (trace->end == END_NONE && measure(trace, &trace->flaw))
        scan_on(trace, &record, &(struct ending){0});
    record_free(&record);
}

void trace_close(struct trace *trace)
{
    if (!trace)
        return;

    close(trace->file);
    header_free(&trace->header);
    index_free(&trace->index);
    free(trace->end_message);
    free(trace->path);
    free(trace);
}

size_t trace_stretches(const struct trace *trace)
{
    const struct places *keyframes = &trace->index.keyframes;
    size_t count = trace->whole ? keyframes->count : 0;
    while (count > 0 && keyframes->items[count - 1].number >= trace_last_complete_frame(trace))
        count--;
    return count + 1;
}

const struct place *trace_stretch_start(const struct trace *trace, size_t stretch)
{
    bool is_inside = stretch > 0 && stretch < trace_stretches(trace);
    return is_inside ? &trace->index.keyframes.items[stretch - 1] : NULL;
}

/* Copies the bytes that a record holds under a key. */
static bool read_bytes(const struct trace *trace, struct record *record, uint64_t offset,
                       const char *key, struct buffer *out, struct error *error)
{
    if (!record_read(record, trace->file, offset, error)) {
        tell_cut_from_damage(error, true, offset);
        return false;
    }

    const msgpack_object *bytes = member_of_type(&record->map, key, MSGPACK_OBJECT_BIN);
    if (!bytes)
        return fail_as(error, VERDICT_DAMAGED, "the record at byte %" PRIu64 " has no %s", offset,
                       key);
    out->size = 0;
    buffer_add(out, bytes->via.bin.ptr, bytes->via.bin.size);
    return true;
}

bool trace_read_file(const struct trace *trace, const struct recorded_setting *setting,
                     struct buffer *content, struct error *error)
{
    uint64_t number = (uint64_t)(setting - trace->header.settings);
    assert(number < trace->header.setting_count && setting->embedded);
    const struct place *place = places_find(&trace->index.files, number);
    if (!place || place->number != number)
        return fail_as(error, VERDICT_DAMAGED, "its copy of %s is missing", setting->text);

    struct record record = {0};
    bool read = read_bytes(trace, &record, place->offset, "content", content, error);
    record_free(&record);
    if (read && digest_bytes(0, content->data, content->size) != setting->digest)
        return fail_as(error, VERDICT_DAMAGED, "its copy of %s is damaged", setting->text);
    return read;
}

bool trace_read_keyframe(const struct trace *trace, const struct place *keyframe,
                         struct buffer *state, struct error *error)
{
    struct record record = {0};
    bool read = read_bytes(trace, &record, keyframe->offset, "state", state, error);
    record_free(&record);
    return read;
}

bool trace_check_keyframes(const struct trace *trace, struct error *error)
{
    const struct places *keyframes = &trace->index.keyframes;
    struct record record = {0};
    struct buffer state = {0};
    bool sound = true;
    for (size_t i = 0; sound && i < keyframes->count; i++)
        sound = read_bytes(trace, &record, keyframes->items[i].offset, "state", &state, error);
    record_free(&record);
    buffer_free(&state);
    return sound;
}
