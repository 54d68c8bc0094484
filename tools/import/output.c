#include "output.h"

#include "files/staged_file.h"

bool write_output(const char *path, const rtk_byte_writer *content, struct error *error)
{
    if (content->failed)
        return fail(error, "not enough memory to write %s", path);
    return replace_file(path, content->data, content->size, error);
}
