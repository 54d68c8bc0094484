#include "list.h"

#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

static char *trimmed(char *text)
{
    text += strspn(text, SPACES);
    for (size_t length = strlen(text); length && strchr(SPACES, text[length - 1]);)
        text[--length] = '\0';
    return text;
}

static bool add_entry(struct list *list, const char *setting, char *text, rtk_refusal *refusal)
{
    char *equals = strchr(text, '=');
    if (!equals)
        return rtk_refuse(refusal, "%s: \"%.80s\" must be NAME=VALUE", setting, text);
    if (list->count == MOST_ENTRIES)
        return rtk_refuse(refusal, "%s has more than the limit of %d entries", setting,
                          MOST_ENTRIES);

    *equals = '\0';
    const char *name = trimmed(text);
    if (list_value(list, name))
        return rtk_refuse(refusal, "%s: %.80s is given twice", setting, name);
    list->entries[list->count++] = (struct entry){name, trimmed(equals + 1)};
    return true;
}

bool list_parse(struct list *list, const char *setting, const char *text, rtk_refusal *refusal)
{
    char *rest = list->text = strdup(text);
    if (!rest)
        return rtk_refuse(refusal, "out of memory");

    while (rest) {
        char *entry = trimmed(strsep(&rest, ",;"));
        if (*entry && !add_entry(list, setting, entry, refusal))
            return false;
    }
    return true;
}

void list_free(struct list *list)
{
    free(list->text);
}

const char *list_value(const struct list *list, const char *name)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->entries[i].name, name) == 0)
            return list->entries[i].value;
    }
    return NULL;
}
