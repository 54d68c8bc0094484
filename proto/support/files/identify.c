#include "identify.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/memory.h"
#include "read_at.h"

static const struct {
    const char *opening;
    const char *what;
} signatures[] = {
    {"version https://git-lfs", "a Git LFS pointer; fetch the trace itself with: git lfs pull"},
    {"\x1f\x8b", "gzip data; unpack it first"},
    {"PK\x03\x04", "a zip archive; unpack it first"},
    {"\177ELF", "a program or a module"},
    {"SQLite format", "an SQLite database"},
    {"\x89PNG", "a PNG picture"},
    {"{", "JSON"},
    {"<", "HTML or XML"},
};

static bool is_text(const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if ((uint8_t)bytes[i] < '\t' || bytes[i] == '\x7f')
            return false;
    }
    return true;
}

bool identify_zstd(int file, struct error *error)
{
    static const uint32_t magic = 0xFD2FB528; /* of a zstd frame */
    char bytes[256] = {0};
    int64_t got = read_at(file, 0, bytes, sizeof bytes);
    if (got < 0)
        return fail(error, "%s", errno == ESPIPE ? "is a pipe; save it first" : strerror(errno));
    if (got == 0)
        return fail_as(error, VERDICT_TRUNCATED, "is an empty file, not a trace");

    size_t size = (size_t)got;
    if (memcmp(bytes, &magic, size < sizeof magic ? size : sizeof magic) == 0)
        return true;

    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        if (strncmp(bytes, signatures[i].opening, strlen(signatures[i].opening)) == 0)
            return fail_as(error, VERDICT_DAMAGED, "is not a trace, but %s", signatures[i].what);
    }
    if (is_text(bytes, size))
        return fail_as(error, VERDICT_DAMAGED, "is not a trace, but text");
    return fail_as(error, VERDICT_DAMAGED, "is not a trace, or is damaged at byte 0");
}

bool spares_traces(const char *path, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;

    struct error is_not;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool found = file >= 0 && identify_zstd(file, &is_not);
    if (file >= 0)
        close(file);
    return !found ||
           fail(error, "%s is a trace, and would be lost; name another file to write", path);
}
