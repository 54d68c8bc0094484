/* Opens a file with libdw, and reads the attributes that the other files need. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "private.h"

static const Dwfl_Callbacks callbacks = {
    .find_debuginfo = dwfl_standard_find_debuginfo,
    .section_address = dwfl_offline_section_address,
};

struct debuginfo *debuginfo_open(const char *path, struct error *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        error_set(error, VERDICT_ERROR, "%s: %s", path, strerror(errno));
        return NULL;
    }

    struct debuginfo *info = allocate(1, sizeof *info);
    info->session = dwfl_begin(&callbacks);
    info->module = dwfl_report_offline(info->session, path, path, file);
    dwfl_report_end(info->session, NULL, NULL);
    if (!info->module)
        close(file);
    if (!info->module || !dwfl_module_getelf(info->module, &info->elf_bias)) {
        error_set(error, VERDICT_ERROR, "%s: %s", path, dwfl_errmsg(-1));
        debuginfo_close(info);
        return NULL;
    }

    info->dwarf = dwfl_module_getdwarf(info->module, &info->dwarf_bias);
    index_module(info);
    return info;
}

void debuginfo_close(struct debuginfo *info)
{
    if (!info)
        return;

    types_free(info);
    texts_free(&info->texts);
    free(info->symbols);
    free(info->variables);
    free(info->named);
    free(info->names);
    dwfl_end(info->session);
    free(info);
}

const char *keep_text(struct debuginfo *info, char *text)
{
    *APPEND(info->texts.items, info->texts.count) = text;
    return text;
}

bool die_follow(Dwarf_Die *die, unsigned attribute, Dwarf_Die *result)
{
    Dwarf_Attribute reference;
    return dwarf_formref_die(dwarf_attr_integrate(die, attribute, &reference), result);
}

uint64_t die_number(Dwarf_Die *die, unsigned attribute, uint64_t otherwise)
{
    Dwarf_Attribute found;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &number) ? otherwise
                                                                                  : number;
}

const char *die_full_name(struct debuginfo *info, Dwarf_Die *die)
{
    Dwarf_Die declaration = *die;
    die_follow(&declaration, DW_AT_abstract_origin, &declaration);
    die_follow(&declaration, DW_AT_specification, &declaration);
    const char *name = dwarf_diename(&declaration);

    Dwarf_Die *scopes = NULL;
    int count = name ? dwarf_getscopes_die(&declaration, &scopes) : 0;
    for (int i = 1; i < count - 1; i++) {
        if (dwarf_diename(&scopes[i]))
            name = keep_text(info, format_text("%s::%s", dwarf_diename(&scopes[i]), name));
    }
    free(scopes);
    return name;
}

/* Takes each "./" and "folder/../" out, in place. The files may be gone, so it goes by the text. */
static char *tidy_path(char *path)
{
    for (char *dot; (dot = strstr(path, "/./"));)
        memmove(dot, dot + 2, strlen(dot + 2) + 1);
    for (char *dots; path[0] == '/' && (dots = strstr(path, "/../"));) {
        char *folder = memrchr(path, '/', (size_t)(dots - path));
        memmove(folder ? folder : path, dots + 3, strlen(dots + 3) + 1);
    }
    return path;
}

const char *unit_path(struct debuginfo *info, Dwarf_Die *unit, const char *path)
{
    if (!path)
        return NULL;

    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr_integrate(unit, DW_AT_comp_dir, &attribute));
    bool whole = path[0] == '/' || !folder || folder[0] != '/';
    return keep_text(info, tidy_path(whole ? copy_text(path) : format_text("%s/%s", folder, path)));
}

const char *die_file(struct debuginfo *info, Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    Dwarf_Word number;
    Dwarf_Die unit;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &number) != 0 ||
        !dwarf_cu_die(found.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return NULL;
    return unit_path(info, &unit, dwarf_filesrc(files, number, NULL, NULL));
}
