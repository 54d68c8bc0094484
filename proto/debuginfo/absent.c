/* Stands in for this folder in a build without libdw. Nothing opens, so little else is called. */
#include "debuginfo.h"

struct debuginfo *debuginfo_open(const char *path, struct error *error)
{
    error_set(error, VERDICT_ERROR,
              "%s: this retick was built without libdw, so it cannot read debug information", path);
    return NULL;
}

void debuginfo_close(struct debuginfo *info)
{
    (void)info;
}

bool debuginfo_has_types(const struct debuginfo *info)
{
    (void)info;
    abort();
}

const struct symbol *debuginfo_symbols(struct debuginfo *info, size_t *count)
{
    (void)info, (void)count;
    abort();
}

const struct type_name *debuginfo_type_names(struct debuginfo *info, size_t *count)
{
    (void)info, (void)count;
    abort();
}

const struct data_type *debuginfo_named_type(struct debuginfo *info, size_t place)
{
    (void)info, (void)place;
    abort();
}

const struct data_type *data_target(const struct data_type *pointer)
{
    (void)pointer;
    abort();
}

void debuginfo_pointed_to(struct debuginfo *info, uint64_t address, struct data_types *types)
{
    (void)info, (void)address, (void)types;
    abort();
}

struct function_output *debuginfo_outputs(struct debuginfo *info, uint64_t address, size_t *count)
{
    (void)info, (void)address, (void)count;
    abort();
}

void debuginfo_lines(struct debuginfo *info, uint64_t address, struct source_lines *lines)
{
    (void)info, (void)address, (void)lines;
    abort();
}

struct outline debuginfo_outline(struct debuginfo *info, const struct symbol *function)
{
    (void)info, (void)function;
    abort();
}

size_t debuginfo_unwind(pid_t process, pid_t thread, uint64_t *addresses, size_t capacity)
{
    (void)process, (void)thread, (void)addresses, (void)capacity;
    return 0;
}
