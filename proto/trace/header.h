/* What a trace says about its session before the first frame. */
#ifndef TRACE_HEADER_H
#define TRACE_HEADER_H

#include <msgpack.h>

#include "core/buffer.h"
#include "core/declaration.h"
#include "core/rows.h"

/* The value that a setting had. A trace replays with those that were given; the others are the
 * build's defaults, and are kept only so that a report can name one that moved. */
struct recorded_setting {
    char *name;
    char *text; /* of a file: its name, without the folder */
    bool given;

    bool is_file;
    bool embedded;
    uint64_t size;
    uint64_t digest;
};

/* Whether a program recorded it through embed.h, and where the game's code then lay. */
enum embedding {
    NOT_EMBEDDED,
    EMBEDDED_MODULE,
    EMBEDDED_PROGRAM,
};

/* The platform of any imported log, and the game of one whose types were inferred. */
#define LOG_NAME "log"

/* It owns all of this. Zeroed is empty. */
struct header {
    char *game;
    uint64_t build;
    char *platform;
    uint64_t seed;
    bool lean;
    bool chained; /* it has format 2, which is for large frames */
    enum embedding embedding;
    uint64_t keyframe_interval; /* 0 for none */
    uint64_t digest_interval;   /* of its slices, if it is lean; 0 for none */
    struct recorded_setting *settings;
    size_t setting_count;
    struct schema schema;
};

/* Whether frames are so large that a trace should be chained: by what is declared, and by frame 0
 * if that is not NULL. */
bool frames_are_large(const struct schema *schema, const struct frame *first);

/* Its version. */
int header_format(const struct header *header);

void header_pack(struct buffer *out, const struct header *header);

/* Free the header whether this succeeds or not. */
bool header_unpack(struct header *header, const msgpack_object *record, struct error *error);

/* From a map with a header's "frames_per_second" and "channels". It checks them. */
bool schema_unpack(struct schema *schema, const msgpack_object *record, bool pilot,
                   struct error *error);

/* Adds the "channels" of a header, or of any map that has them in that form. It checks nothing. */
void declaration_unpack(struct declaration *declaration, const msgpack_object *map);

void header_copy(struct header *copy, const struct header *header);
void header_free(struct header *header);

const struct recorded_setting *header_setting(const struct header *header, const char *name);

/* Whether they have the same value, given or not. Files go by content. */
bool recorded_settings_equal(const struct recorded_setting *a, const struct recorded_setting *b);

/* Whether the trace has the channel's rows, and not only digests of them. */
static inline bool header_stores(const struct header *header, const struct channel *channel)
{
    return !header->lean || channel->kind == CHANNEL_INPUT || channel->kind == CHANNEL_OVERRIDE;
}

#endif
