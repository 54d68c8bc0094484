#include "scene.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <strings.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/buffer.h"
#include "core/memory.h"
#include "files/sources.h"
#include "os/address_space.h"
#include "parse/decode.h"

#define STEPS (aiProcess_ValidateDataStructure | aiProcess_Triangulate)
#define LFS_POINTER "version https://git-lfs"
#define SIGNAL_STACK_SIZE (256 * 1024)
#define LARGEST_RECODED_FILE ((size_t)1 << 30)

#define BASE_MEMORY ((rlim_t)2 << 30)
#define MEMORY_PER_BYTE 100

static const int crashes[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL};

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

static void report_crash(int signal_number)
{
    (void)signal_number;
    static const char message[] =
        "retick-import: the file is damaged: assimp failed while reading it\n";
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    _exit(verdict_exit_code(VERDICT_DAMAGED));
}

/* Some readers allocate whatever a count in the file claims. A .gltf is left alone: its bulk is in
 * other files, and its counts are held against those. Returns the limit to put back. */
static struct rlimit limit_memory(const char *path)
{
    struct rlimit usual;
    struct stat file;
    getrlimit(RLIMIT_DATA, &usual);
    if (has_extension(path, "gltf") || stat(path, &file) != 0)
        return usual;

    rlim_t enough =
        address_space_data_in_use() + BASE_MEMORY + MEMORY_PER_BYTE * (rlim_t)file.st_size;
    if (enough < usual.rlim_cur)
        setrlimit(RLIMIT_DATA, &(struct rlimit){enough, usual.rlim_max});
    return usual;
}

/* With `text`, the file's content is taken from there. */
static const struct aiScene *import_guarded(const char *path, const char *text, size_t size)
{
    /* A stack of its own lets the handler run after endless recursion too. */
    stack_t stack = {.ss_sp = allocate(SIGNAL_STACK_SIZE, 1), .ss_size = SIGNAL_STACK_SIZE};
    stack_t usual_stack;
    sigaltstack(&stack, &usual_stack);
    struct sigaction guard = {.sa_handler = report_crash, .sa_flags = SA_ONSTACK};
    struct sigaction usual[COUNT_OF(crashes)];
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &guard, &usual[i]);

    const char *format = has_extension(path, "bvh") ? "bvh" : "obj";
    const struct aiScene *scene = text ? aiImportFileFromMemory(text, (unsigned)size, STEPS, format)
                                       : aiImportFile(path, STEPS);

    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &usual[i], NULL);
    sigaltstack(&usual_stack, NULL);
    free(stack.ss_sp);
    return scene;
}

static bool read_head(const char *path, char *head, size_t capacity, struct error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return fail(error, "cannot read %s: %s", path, strerror(errno));

    size_t size = fread(head, 1, capacity, file);
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause)
        return fail(error, "cannot read %s: %s", path, strerror(cause));
    if (size == 0)
        return fail(error, "%s: the file is empty", path);
    if (size == capacity && memcmp(head, LFS_POINTER, strlen(LFS_POINTER)) == 0)
        return fail(error, "%s: a Git LFS pointer; fetch the file with: git lfs pull", path);
    return true;
}

/* assimp's OBJ reader skips a line that begins with a byte order mark, which shifts every index,
 * and finds nothing at all in UTF-16. Its BVH reader refuses both. */
static bool needs_recoding(const char *path, const char *head)
{
    bool plain = head[0] != '\0' && head[1] != '\0' && (unsigned char)head[0] < 0x80;
    return !plain && (has_extension(path, "obj") || has_extension(path, "bvh"));
}

static bool recode(const char *path, char **text, size_t *size, struct error *error)
{
    struct buffer raw = {0};
    const char *problem = NULL;
    bool read = buffer_read_file(&raw, path, LARGEST_RECODED_FILE, error);
    if (read)
        *text = rtk_text_decode(raw.data, raw.size, size, &problem);
    buffer_free(&raw);
    return read && (*text || fail_as(error, VERDICT_DAMAGED, "%s: %s", path, problem));
}

const struct aiScene *open_scene(const char *path, struct error *error)
{
    source_remember(path);
    char head[sizeof LFS_POINTER] = {0};
    if (!read_head(path, head, sizeof head, error))
        return NULL;

    char *text = NULL;
    size_t size = 0;
    if (needs_recoding(path, head) && !recode(path, &text, &size, error))
        return NULL;

    struct rlimit usual = limit_memory(path);
    const struct aiScene *scene = import_guarded(path, text, size);
    setrlimit(RLIMIT_DATA, &usual);
    free(text);
    if (!scene && strstr(aiGetErrorString(), "bad_alloc"))
        error_set(error, VERDICT_DAMAGED,
                  "%s: damaged: it asks for more memory than a file of its size can need", path);
    else if (!scene)
        error_set(error, VERDICT_DAMAGED, "%s: damaged, or not a format that assimp reads: %s",
                  path, aiGetErrorString());
    return scene;
}
