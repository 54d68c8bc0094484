#include "page_options.h"

#include "text/escape.h"
#include "text/message.h"

/* Whether an option has a say in what a replay shows, and not in where results go. */
static bool shapes_replay(const char *name)
{
    static const char *const others[] = {
        "output", "html", "frames", "first",    "jobs",       "shard",
        "junit",  "db",   "json",   "markdown", "git-bisect", "split",
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (strcmp(name, others[i]) == 0)
            return false;
    }
    return true;
}

static char *repeat_options(const struct arguments *arguments, const char *output)
{
    struct buffer words = {0};
    for (size_t i = 0; i < arguments->option_count; i++) {
        const struct given_option *option = &arguments->options[i];
        if (!shapes_replay(option->spec->name) || option->spec->stands_for)
            continue;

        buffer_print(&words, "--%s ", option->spec->name);
        if (option->spec->argument) {
            escape_shell(&words, option->value);
            buffer_add_char(&words, ' ');
        }
    }
    buffer_print(&words, "--%s", output);
    return buffer_text(&words);
}

bool read_page_request(const struct arguments *arguments, const char *command, const char *output,
                       struct page_request *request, struct error *error)
{
    *request = (struct page_request){
        .path = option_text(arguments, output),
        .has_frames = option_given(arguments, "frames"),
        .frames = {0, MAX_FRAME},
        .command = command,
        .options = repeat_options(arguments, output),
    };
    if (request->has_frames && !request->path)
        print_message("retick: --frames has no effect without --%s", output);
    return option_range(arguments, "frames", &request->frames.first, &request->frames.last, error);
}
