#include "core.h"

#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SUFFIX "_libretro.so"
#define SYSTEM_FOLDERS "{/usr/local,/usr}/{lib/" MULTIARCH ",lib64,lib}/libretro"

enum {
    LIST_BYTES = 160,
};

static void find_cores(glob_t *found)
{
    const char *folder = getenv("LIBRETRO_DIRECTORY");
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/*" SUFFIX, folder && *folder ? folder : SYSTEM_FOLDERS);
    *found = (glob_t){0};
    glob(pattern, GLOB_BRACE, NULL, found);
}

/* The name only ever chooses among the files that are there. */
static bool open_library(struct core *core, const char *name, rtk_refusal *refusal)
{
    glob_t found;
    char installed[LIST_BYTES] = "";
    const char *path = NULL;
    find_cores(&found);
    for (size_t i = 0; i < found.gl_pathc && !path; i++) {
        const char *file = strrchr(found.gl_pathv[i], '/') + 1;
        size_t length = strlen(file) - strlen(SUFFIX), used = strlen(installed);
        snprintf(installed + used, sizeof installed - used, "%s%.*s", i ? ", " : "", (int)length,
                 file);
        if (strlen(name) == length && strncmp(file, name, length) == 0)
            path = found.gl_pathv[i];
    }

    if (path && !(core->library = dlopen(path, RTLD_NOW | RTLD_LOCAL)))
        rtk_refuse(refusal, "%s", dlerror());
    else if (!path)
        rtk_refuse(refusal, "core is \"%.40s\", but must name an installed core (%s)", name,
                   installed[0] ? installed : "there is none; see LIBRETRO_DIRECTORY");
    globfree(&found);
    return core->library != NULL;
}

bool core_open(struct core *core, const char *name, rtk_refusal *refusal)
{
    if (!open_library(core, name, refusal))
        return false;

    const char *missing = NULL;
#define FIND(function)                                                                     \
    core->function = (__typeof__(core->function))dlsym(core->library, "retro_" #function); \
    missing = core->function ? missing : #function;
    CORE_FUNCTIONS(FIND)
#undef FIND

    if (missing)
        return rtk_refuse(refusal, "the core %s lacks retro_%s()", name, missing);
    if (core->api_version() != RETRO_API_VERSION)
        return rtk_refuse(refusal, "the core %s is for version %u of libretro, not %d", name,
                          core->api_version(), RETRO_API_VERSION);
    return true;
}

void core_close(struct core *core)
{
    if (core->library)
        dlclose(core->library);
    core->library = NULL;
}

static bool write_rom(const char *path, const void *data, size_t size, rtk_refusal *refusal)
{
    FILE *file = fopen(path, "wbxe");
    bool written = file && fwrite(data, 1, size, file) == size;
    written = file && fclose(file) == 0 && written;
    return written ||
           rtk_refuse(refusal, "cannot write the ROM to a scratch folder: %s", strerror(errno));
}

bool core_load_rom(const struct core *core, const char *path, const void *data, size_t size,
                   rtk_refusal *refusal)
{
    if (!data)
        return core->load_game(NULL) || rtk_refuse(refusal, "the core did not start without a ROM");

    struct retro_system_info info = {0};
    core->get_system_info(&info);
    if (info.need_fullpath && !write_rom(path, data, size, refusal))
        return false;

    return core->load_game(&(struct retro_game_info){path, data, size, NULL}) ||
           rtk_refuse(refusal, "the core cannot load %.100s; it takes %.80s",
                      strrchr(path, '/') + 1,
                      info.valid_extensions ? info.valid_extensions : "other files");
}
