#include "trace_names.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "core/memory.h"
#include "text/escape.h"

#define SUFFIX ".rtk"
#define LONGEST_NAME 200
#define DELETE 0x7f

static size_t length_without_suffix(const char *name)
{
    size_t length = strlen(name);
    bool has_suffix =
        length > strlen(SUFFIX) && strcmp(name + length - strlen(SUFFIX), SUFFIX) == 0;
    return has_suffix ? length - strlen(SUFFIX) : length;
}

static bool is_plain_name(const char *name, size_t length)
{
    uint32_t code;
    for (size_t at = 0, size; at < length; at += size) {
        size = utf8_character(name + at, length - at, &code);
        if (size == 0 || code < ' ' || code == DELETE || code == '/')
            return false;
    }
    return name[0] != '.';
}

char *trace_path_for_name(const char *folder, const char *name, struct error *error)
{
    size_t length = length_without_suffix(name);
    if (length > 0 && length <= LONGEST_NAME && is_plain_name(name, length))
        return format_text("%s/%.*s" SUFFIX, folder, (int)length, name);

    error_set(error, VERDICT_ERROR,
              "\"%.100s\" cannot name a trace: a name is 1 to %d bytes of UTF-8, with no slash, no "
              "control character, and no dot at its start",
              name, LONGEST_NAME);
    return NULL;
}

char *trace_name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    return copy_span(name, length_without_suffix(name));
}

bool trace_path_is_taken(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

char *trace_path_unused(const char *folder, const char *game, uint64_t id)
{
    char *path = format_text("%s/%s-%" PRIu64 SUFFIX, folder, game, id);
    for (uint64_t copy = 2; trace_path_is_taken(path); copy++) {
        free(path);
        path = format_text("%s/%s-%" PRIu64 "-%" PRIu64 SUFFIX, folder, game, id, copy);
    }
    return path;
}

char *trace_path_to_open(const char *folder, const char *path)
{
    static const char *const suffixes[] = {"", SUFFIX};
    for (size_t i = 0; path[0] != '/' && i < COUNT_OF(suffixes); i++) {
        char *candidate = format_text("%s/%s%s", folder, path, suffixes[i]);
        if (trace_path_is_taken(candidate))
            return candidate;
        free(candidate);
    }
    return copy_text(path);
}
