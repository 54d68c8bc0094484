/* The channels of a session and their fields, checked and laid out as packed rows.
 *
 * A packed row is its fields in order with no padding. A bytes field takes a struct blob_slot in
 * the row, and its data lies beside the rows. */
#ifndef CORE_SCHEMA_H
#define CORE_SCHEMA_H

#include <retick/game.h>

#include "bounds.h"
#include "memory.h"

struct blob_slot {
    uint32_t offset;
    uint32_t size;
};

struct field {
    char *name;
    enum rtk_type type;
    uint32_t role; /* an rtk_role, or 0 */
    char *unit;    /* or NULL */
    char *keys;    /* that it suggests for playing, or NULL */
    char *weights; /* for random play, or NULL */
    struct texts labels;
    double min, max; /* as stored, and not in the unit */
    double scale;    /* or 0 */

    uint32_t count;  /* values; a text or bytes is one */
    uint32_t width;  /* of one value, in the packed row */
    uint32_t offset; /* in the packed row */
};

/* In the order in which a report looks for the first difference. */
enum channel_kind {
    CHANNEL_INPUT,
    CHANNEL_OUTPUT,
    CHANNEL_PROPOSAL, /* pilot.NAME: what the pilot proposed for an input */
    CHANNEL_OVERRIDE, /* override.NAME: what the user set over that; see override.h */
};

#define CHANNEL_KINDS (CHANNEL_OVERRIDE + 1)

struct channel {
    char *name;
    enum channel_kind kind;
    bool held;
    uint32_t max_rows;
    char *forecasts; /* the name of its subject, or NULL */

    struct field *fields; /* shared with its copies, and so not to be changed */
    _Atomic uint32_t *sharers;
    uint32_t field_count;
    uint32_t row_size;
    bool has_bytes;

    uint32_t keys[MAX_KEYS]; /* places in `fields`, with RTK_AHEAD last */
    uint32_t key_count;

    uint32_t index;    /* in the schema */
    uint32_t input;    /* of a proposal or an override: the index of its input */
    uint32_t proposal; /* of an input, with the pilot on: the indexes of those two */
    uint32_t override;
};

/* The channels that the game declared come first. With the pilot on, a proposal for each input
 * follows, and then an override for each. */
struct schema {
    double frames_per_second;
    bool pilot;
    struct channel *channels;
    uint32_t count;
    uint32_t declared_count;
};

/* Checks a game's declaration and copies it. The offsets in it are checked against row_size, and
 * not used otherwise. On failure there is nothing to free. */
bool schema_build(struct schema *schema, double frames_per_second, const rtk_channel *channels,
                  uint32_t count, bool pilot, struct error *error);
void schema_free(struct schema *schema);

/* A copy of the declared channels, with or without those of the pilot. */
void schema_copy(struct schema *copy, const struct schema *schema, bool pilot);

/* Gives a channel fields of its own, which may then be changed. */
void channel_own_fields(struct channel *channel);

bool schema_equal(const struct schema *a, const struct schema *b);

/* These return NULL if there is none. The last two then explain, and name the nearest. */
const struct channel *schema_channel(const struct schema *schema, const char *name);
const struct field *channel_field(const struct channel *channel, const char *name);
const struct field *channel_role(const struct channel *channel, enum rtk_role role);
const struct channel *schema_require(const struct schema *schema, const char *name,
                                     struct error *error);
const struct field *channel_require(const struct channel *channel, const char *name,
                                    struct error *error);

/* channel_field() for a loop over the fields of a like channel. It begins to look at `*place`, and
 * moves that past what it finds, so fields in the same order are found at once. */
const struct field *channel_next_field(const struct channel *channel, const char *name,
                                       uint32_t *place);

static inline bool field_is_key(const struct field *field)
{
    return field->role == RTK_KEY || field->role == RTK_AHEAD;
}

/* Whether rows are kept in key order and matched by key. Inputs keep the order given. */
static inline bool channel_is_sorted(const struct channel *channel)
{
    return channel->kind == CHANNEL_OUTPUT && channel->key_count > 0;
}

/* Whether it has its one row on every frame after frame 0. */
static inline bool channel_is_constant_row(const struct channel *channel)
{
    bool feeds_game = channel->kind == CHANNEL_INPUT || channel->kind == CHANNEL_PROPOSAL;
    return feeds_game && channel->held && channel->max_rows == 1;
}

static inline uint32_t field_size(const struct field *field)
{
    return field->count * field->width;
}

/* What a number that is stored in the field stands for, by its scale if it has one. */
double field_in_unit(const struct field *field, double steps);

/* The labels as a game declares them: "riding|air|bail", or NULL. The caller frees it. */
char *field_labels_text(const struct field *field);

/* Splits such a text. */
void labels_split(struct texts *labels, const char *text);

/* The value that a label names, or -1. */
int64_t labels_find(const struct texts *labels, const char *label, size_t length);

bool is_identifier(const char *name);

#endif
