/* The first reading of a log: which channels and fields it has, and what values they take. */
#ifndef LOG_SURVEY_H
#define LOG_SURVEY_H

#include "reader.h"

enum seen {
    SEEN_BOOL = 1 << 0,
    SEEN_NEGATIVE = 1 << 1,
    SEEN_NATURAL = 1 << 2,
    SEEN_HUGE = 1 << 3, /* it fits only a u64 */
    SEEN_REAL = 1 << 4,
    SEEN_TEXT = 1 << 5,
};

struct surveyed_field {
    char *name;
    uint32_t count;
    size_t longest; /* of its values, as texts */
    unsigned seen;
};

struct surveyed_channel {
    char *name;
    struct surveyed_field *fields;
    size_t field_count;
    uint32_t most_rows;
    bool was_emptied;

    uint64_t frame; /* the latest in which it had rows, and how many */
    uint32_t rows;
};

/* Zeroed is empty. With a schema to be like, names are those of that schema. */
struct survey {
    struct surveyed_channel *channels;
    size_t channel_count;
    struct texts columns;
    uint64_t first_frame;
    uint64_t last_frame;
    uint64_t last_output_frame; /* with a schema to be like */
    uint64_t rows;
};

/* Free it whether this succeeds or not. */
bool survey_log(struct survey *survey, const struct log_source *source, struct error *error);
void survey_free(struct survey *survey);

/* NULL if the log has none. The channel may be NULL too. */
const struct surveyed_channel *survey_channel(const struct survey *survey, const char *name);
const struct surveyed_field *survey_field(const struct surveyed_channel *channel, const char *name);

/* The type that holds all its values. */
enum rtk_type survey_type(const struct surveyed_field *field);

#endif
