#include "program_file.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

const char *program_command(const char *game)
{
    size_t length = strlen(COMMAND_PREFIX);
    return strncmp(game, COMMAND_PREFIX, length) == 0 ? game + length : NULL;
}

static bool read_whole(int file, void *item, size_t size, uint64_t offset)
{
    return pread(file, item, size, (off_t)offset) == (ssize_t)size;
}

static bool is_marked_executable(int file, const Elf64_Phdr *dynamic)
{
    Elf64_Dyn entry;
    for (uint64_t at = 0; at < dynamic->p_filesz; at += sizeof entry) {
        if (!read_whole(file, &entry, sizeof entry, dynamic->p_offset + at))
            return false;
        if (entry.d_tag == DT_FLAGS_1)
            return entry.d_un.d_val & DF_1_PIE;
    }
    return false;
}

/* One that is position-independent has a library's type, and differs only in its segments. */
static bool is_executable(int file, const Elf64_Ehdr *header)
{
    Elf64_Phdr segment;
    for (size_t i = 0; header->e_type == ET_DYN && i < header->e_phnum; i++) {
        if (!read_whole(file, &segment, sizeof segment, header->e_phoff + i * sizeof segment))
            return false;
        if (segment.p_type == PT_INTERP ||
            (segment.p_type == PT_DYNAMIC && is_marked_executable(file, &segment)))
            return true;
    }
    return header->e_type == ET_EXEC;
}

bool is_program(const char *game)
{
    const char *suffix = strrchr(game, '.');
    if (program_command(game) || (suffix && strcmp(suffix, ".so") == 0))
        return program_command(game) != NULL;

    int file = open(game, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;

    Elf64_Ehdr header;
    bool is_elf =
        read_whole(file, &header, sizeof header, 0) && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
    bool runs = !is_elf || is_executable(file, &header);
    close(file);
    return runs;
}

bool is_script(const char *path)
{
    char start[2];
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;

    bool is_marked = read_whole(file, start, sizeof start, 0) && memcmp(start, "#!", 2) == 0;
    close(file);
    return is_marked;
}
