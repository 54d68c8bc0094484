#include "names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static size_t pilot_prefix(const char *text, size_t length)
{
    static const char *const prefixes[] = {"pilot.", "override."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (length > strlen(prefixes[i]) && memcmp(text, prefixes[i], strlen(prefixes[i])) == 0)
            return strlen(prefixes[i]);
    }
    return 0;
}

bool identifier_from(char identifier[MAX_NAME_LENGTH + 1], const char *text, size_t length,
                     struct error *error)
{
    size_t kept = pilot_prefix(text, length);
    size_t size = 0;
    bool apart = false;
    for (size_t i = 0; i < length; i++) {
        unsigned char letter = (unsigned char)text[i];
        if (i >= kept && !isalnum(letter) && letter != '_' && letter != '$') {
            apart = true;
            continue;
        }

        bool joined = size == 0 ? isdigit(letter) : apart;
        if (size + joined >= MAX_NAME_LENGTH)
            return fail(error, "the name \"%.80s\" is longer than %d bytes", text, MAX_NAME_LENGTH);
        if (joined)
            identifier[size++] = '_';
        identifier[size++] = (char)letter;
        apart = false;
    }
    identifier[size] = '\0';
    return size > 0 || fail(error, "the name \"%.80s\" needs a letter from a to z", text);
}

const char *plain_name(char plain[MAX_NAME_LENGTH + 1], const char *identifier)
{
    snprintf(plain, MAX_NAME_LENGTH + 1, "%s", identifier);
    for (char *at = plain; (at = strpbrk(at, ".$"));)
        *at = '_';
    return plain;
}

bool names_field(const char *text, const char *channel, const char *field)
{
    size_t length = strlen(channel);
    return strncmp(text, channel, length) == 0 && text[length] == '.' &&
           strcmp(text + length + 1, field) == 0;
}
