#include "sanitizer.h"

#include "os/libraries.h"

/* A leak is no fault of a replay's, and the legend would push the report out of the last lines. */
#define DEFAULT_OPTIONS "detect_leaks=0:print_legend=0"

/* Holds the user's own LD_PRELOAD while the worker starts over. */
#define USUAL_PRELOAD "RETICK_USUAL_PRELOAD"

#define ADVICE                                                                      \
    ". It was built with AddressSanitizer: run it with --runner 'env LD_PRELOAD=$(" \
    "%s -print-file-name=%s)'"

static void start_over_with(struct mailbox *mailbox, const char *runtime, char **argv)
{
    const char *usual = getenv("LD_PRELOAD");
    char *preload = format_text("%s %s", runtime, usual ? usual : "");
    setenv(USUAL_PRELOAD, usual ? usual : "", true);
    setenv("LD_PRELOAD", preload, true);
    setenv("ASAN_OPTIONS", DEFAULT_OPTIONS, false);
    free(preload);
    mailbox_start_over(mailbox, argv);
}

/* The programs that the game runs are not to get the runtime. */
static void restore_preload(const char *usual)
{
    if (usual[0])
        setenv("LD_PRELOAD", usual, true);
    else
        unsetenv("LD_PRELOAD");
    unsetenv(USUAL_PRELOAD);
}

bool sanitizer_provide(struct mailbox *mailbox, int module, char **argv, struct error *error)
{
    const char *usual = getenv(USUAL_PRELOAD);
    bool has_tried = usual != NULL;
    if (has_tried)
        restore_preload(usual);

    char *runtime = library_needed_by(module, "libasan.so");
    bool lacking = runtime && !library_symbol(runtime, "__asan_init");
    if (lacking && !has_tried)
        start_over_with(mailbox, runtime, argv);
    if (lacking)
        error_set(error, VERDICT_ERROR, "%s needs %s" ADVICE, argv[1], runtime, "gcc",
                  "libasan.so");
    free(runtime);
    return !lacking;
}

void sanitizer_advise(struct error *error)
{
    if (strstr(error->message, "__asan_") || strstr(error->message, "libclang_rt.asan"))
        error_append(error, ADVICE, "clang", "libclang_rt.asan-$(uname -m).so");
}
