/* Reads text in the encodings that people save it in: UTF-8, UTF-16 and UTF-32, with or without a
 * byte order mark. Bytes that are not UTF-8 are taken as Windows-1252. */
#ifndef PARSE_DECODE_H
#define PARSE_DECODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Returns the whole text as UTF-8 with a NUL at its end and none before, for the caller to free.
 * On failure, returns NULL and sets *problem to a constant phrase. length may be NULL. */
char *rtk_text_decode(const void *bytes, size_t size, size_t *length, const char **problem);

enum {
    RTK_TEXT_END = -1,
    RTK_UTF8_LONGEST = 4,
    RTK_DECODER_BLOCK = 4096,
};

/* The same, a character at a time. Once started it must not be moved. */
typedef struct rtk_decoder {
    const char *problem; /* why the text ended early, or NULL; the other members are private */
    FILE *file;
    const uint8_t *next, *end;
    size_t unit_size;
    bool big_endian;
    uint8_t block[RTK_DECODER_BLOCK];
    wchar_t converted[RTK_DECODER_BLOCK / sizeof(wchar_t)]; /* by iconv, from other than UTF-8 */
    size_t converted_count, taken;
} rtk_decoder;

/* The bytes, or the file, stay the caller's and must outlive the decoder. */
void rtk_decoder_from_bytes(rtk_decoder *decoder, const void *bytes, size_t size);
void rtk_decoder_from_file(rtk_decoder *decoder, FILE *file);

/* The next code point, or RTK_TEXT_END at the end or after a problem. */
int32_t rtk_decoder_next(rtk_decoder *decoder);

/* The length of the UTF-8 character at the start of the span, or 0 if there is none. */
size_t utf8_character(const char *text, size_t size, uint32_t *code);

/* Returns how many bytes it wrote. */
size_t rtk_utf8_encode(int32_t code_point, char out[RTK_UTF8_LONGEST]);

/* The size in bytes of the space, tab or no-break space that text starts with, or 0. */
size_t rtk_utf8_space(const char *text);

#endif
