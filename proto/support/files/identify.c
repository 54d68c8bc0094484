#include "identify.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "core/memory.h"
#include "read_at.h"

#define ELF_OPENING "\177ELF"
#define SQLITE_OPENING "SQLite format"

static const uint32_t zstd_magic = 0xFD2FB528;

static const struct {
    const char *opening;
    const char *what;
} signatures[] = {
    {"version https://git-lfs", "a Git LFS pointer; fetch the trace itself with: git lfs pull"},
    {"\x1f\x8b", "gzip data; unpack it first"},
    {"PK\x03\x04", "a zip archive; unpack it first"},
    {ELF_OPENING, "a program or a module"},
    {SQLITE_OPENING, "an SQLite database"},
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
    char bytes[256] = {0};
    int64_t got = read_at(file, 0, bytes, sizeof bytes);
    if (got < 0)
        return fail(error, "%s", errno == ESPIPE ? "is a pipe; save it first" : strerror(errno));
    if (got == 0)
        return fail_as(error, VERDICT_TRUNCATED, "is an empty file, not a trace");

    size_t size = (size_t)got;
    if (memcmp(bytes, &zstd_magic, size < sizeof zstd_magic ? size : sizeof zstd_magic) == 0)
        return true;

    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        if (strncmp(bytes, signatures[i].opening, strlen(signatures[i].opening)) == 0)
            return fail_as(error, VERDICT_DAMAGED, "is not a trace, but %s", signatures[i].what);
    }
    if (is_text(bytes, size))
        return fail_as(error, VERDICT_DAMAGED, "is not a trace, but text");
    return fail_as(error, VERDICT_DAMAGED, "is not a trace, or is damaged at byte 0");
}

enum file_kind identify_file(const char *path)
{
    char bytes[sizeof SQLITE_OPENING] = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file >= 0) {
        read_at(file, 0, bytes, sizeof bytes);
        close(file);
    }

    if (memcmp(bytes, &zstd_magic, sizeof zstd_magic) == 0)
        return FILE_TRACE;
    if (memcmp(bytes, ELF_OPENING, strlen(ELF_OPENING)) == 0)
        return FILE_PROGRAM;
    return memcmp(bytes, SQLITE_OPENING, strlen(SQLITE_OPENING)) == 0 ? FILE_DATABASE : FILE_OTHER;
}

/* The mark is a read lock, which holds up no reader, even where NFS makes flock() the same kind. */
void mark_as_being_written(int file, bool marked)
{
    fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = marked ? F_RDLCK : F_UNLCK});
}

bool is_being_written(int file)
{
    struct flock lock = {.l_type = F_WRLCK};
    return fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type == F_RDLCK;
}
