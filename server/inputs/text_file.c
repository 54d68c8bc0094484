#include "text_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "files/sources.h"
#include "parse/decode.h"

/* A pipe is copied to a file, since it must be read more than once. */
static FILE *open_rereadable(const char *path)
{
    bool standard = strcmp(path, "-") == 0;
    source_remember(path);
    FILE *source = standard ? stdin : fopen(path, "rbe");
    struct stat status;
    if (!source || (!standard && fstat(fileno(source), &status) == 0 && S_ISREG(status.st_mode)))
        return source;

    FILE *copy = tmpfile();
    char block[BUFSIZ];
    size_t size;
    while (copy && !ferror(copy) && (size = fread(block, 1, sizeof block, source)) > 0)
        fwrite(block, 1, size, copy);

    int cause = errno;
    if (copy && (ferror(source) || fflush(copy) != 0 || ferror(copy))) {
        fclose(copy);
        copy = NULL;
    }
    if (!standard)
        fclose(source);
    errno = cause;
    return copy;
}

const char *text_file_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

FILE *text_file_open(const char *path, struct error *error)
{
    FILE *file = open_rereadable(path);
    if (!file)
        error_set(error, VERDICT_ERROR, "%s: %s", path, strerror(errno));
    return file;
}

bool text_file_is_json(FILE *file)
{
    rtk_decoder decoder;
    rewind(file);
    rtk_decoder_from_file(&decoder, file);

    /* The first character that is no space, and in no comment. */
    int32_t first;
    bool in_comment = false;
    do {
        first = rtk_decoder_next(&decoder);
        in_comment = first == '#' || first == '/' || (in_comment && first != '\r' && first != '\n');
    } while (first != RTK_TEXT_END && (in_comment || first <= ' '));
    rewind(file);
    return first == '{' || first == '[';
}
