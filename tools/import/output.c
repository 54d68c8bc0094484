#include "output.h"

#include <sys/stat.h>

#include "files/staged_file.h"

bool spares_source(const char *path, const char *source, struct error *error)
{
    struct stat old, input;
    if (stat(path, &old) == 0 && stat(source, &input) == 0 && old.st_dev == input.st_dev &&
        old.st_ino == input.st_ino)
        return fail(error, "%s is the file being imported; give -o another name", path);
    return true;
}

bool write_output(const char *path, const char *source, const rtk_byte_writer *content,
                  struct error *error)
{
    if (content->failed)
        return fail(error, "not enough memory to write %s", path);
    return spares_source(path, source, error) &&
           replace_file(path, content->data, content->size, error);
}
