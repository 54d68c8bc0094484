#include "desktop.h"

#include <stdlib.h>

#include "subprocess.h"

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

void desktop_open(const char *address)
{
    /* In a session of its own, so that the browser outlives our Ctrl-C. */
    const char *const words[] = {"setsid", "--fork", "xdg-open", address, NULL};
    struct error ignored; /* the address has been printed too */
    if (is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"))
        subprocess_run(&(struct subprocess){.words = words, .log = "/dev/null"}, NULL, &ignored);
}
