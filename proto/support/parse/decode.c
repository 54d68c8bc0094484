#include "parse/decode.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "parse/other_formats.h"

enum {
    SAMPLE_SIZE = 256,
    BYTE_ORDER_MARK = 0xFEFF,
    REPLACEMENT = 0xFFFD,
    FIRST_SURROGATE = 0xD800,
    LAST_SURROGATE = 0xDFFF,
    FIRST_PAIRED = 0x10000,
    LAST_CODE_POINT = 0x10FFFF,
    MOST_GROWTH = 3, /* the euro sign is one byte in Windows-1252 and three in UTF-8 */
};

/* Returns how many bytes are at hand, having read more if that was fewer than wanted. */
static size_t available(rtk_decoder *decoder, size_t wanted)
{
    size_t left = (size_t)(decoder->end - decoder->next);
    if (left >= wanted || !decoder->file)
        return left;

    memmove(decoder->block, decoder->next, left);
    left += fread(decoder->block + left, 1, sizeof(decoder->block) - left, decoder->file);
    decoder->next = decoder->block;
    decoder->end = decoder->block + left;
    if (ferror(decoder->file))
        decoder->problem = "the file cannot be read";
    return left;
}

static uint32_t unit_at(const uint8_t *bytes, size_t unit_size, bool big_endian)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < unit_size; i++)
        unit = unit << 8 | bytes[big_endian ? i : unit_size - 1 - i];
    return unit;
}

/* Tables and JSON are mostly ASCII, which shows the encoding when no mark does. */
static bool is_encoded_as(const uint8_t *bytes, size_t size, size_t unit_size, bool big_endian)
{
    size_t units = size / unit_size, ascii = 0;
    if (units > 0 && unit_at(bytes, unit_size, big_endian) == BYTE_ORDER_MARK)
        return true;

    for (size_t i = 0; i < units; i++) {
        uint32_t unit = unit_at(bytes + i * unit_size, unit_size, big_endian);
        ascii += unit >= '\t' && unit <= '~';
    }
    return ascii * 2 > units;
}

static void detect_encoding(rtk_decoder *decoder)
{
    size_t size = available(decoder, SAMPLE_SIZE);
    if (size > SAMPLE_SIZE)
        size = SAMPLE_SIZE;

    if (!decoder->problem)
        decoder->problem = rtk_other_format(decoder->next, size);

    /* The widest goes first, since the mark of UTF-32 starts with that of UTF-16. */
    for (decoder->unit_size = 4; decoder->unit_size > 1; decoder->unit_size /= 2) {
        decoder->big_endian = is_encoded_as(decoder->next, size, decoder->unit_size, true);
        if (decoder->big_endian || is_encoded_as(decoder->next, size, decoder->unit_size, false))
            return;
    }
}

void rtk_decoder_from_bytes(rtk_decoder *decoder, const void *bytes, size_t size)
{
    *decoder = (rtk_decoder){0};
    decoder->next = size ? bytes : decoder->block;
    decoder->end = decoder->next + size;
    detect_encoding(decoder);
}

void rtk_decoder_from_file(rtk_decoder *decoder, FILE *file)
{
    *decoder = (rtk_decoder){.file = file};
    decoder->next = decoder->end = decoder->block;
    detect_encoding(decoder);
}

size_t utf8_character(const char *text, size_t size, uint32_t *code)
{
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, FIRST_PAIRED};
    const uint8_t *bytes = (const uint8_t *)text;
    *code = bytes[0];
    if (bytes[0] < 0x80)
        return 1;

    size_t length = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8 || length > size)
        return 0;

    *code = bytes[0] & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3F);
    }
    bool surrogate = *code >= FIRST_SURROGATE && *code <= LAST_SURROGATE;
    return *code >= LEAST[length] && *code <= LAST_CODE_POINT && !surrogate ? length : 0;
}

/* Fills `converted` from up to that many bytes. A unit that is no character becomes U+FFFD. */
static void convert(rtk_decoder *decoder, const char *encoding, size_t size)
{
    iconv_t converter = iconv_open("WCHAR_T", encoding);
    if (converter == (iconv_t)-1) {
        decoder->problem = "the text is not UTF-8, and this system's iconv cannot convert it";
        return;
    }

    char *from = (char *)decoder->next, *to = (char *)decoder->converted;
    iconv(converter, &from, &(size_t){size}, &to, &(size_t){sizeof decoder->converted});
    iconv_close(converter);
    decoder->next = (const uint8_t *)from;
    decoder->taken = 0;
    decoder->converted_count = (size_t)(to - (char *)decoder->converted) / sizeof(wchar_t);

    if (decoder->converted_count == 0 && size < decoder->unit_size) {
        decoder->problem = "the text is cut off in the middle of a character";
    } else if (decoder->converted_count == 0) {
        decoder->converted[decoder->converted_count++] = REPLACEMENT;
        decoder->next += decoder->unit_size;
    }
}

/* False at the end, or after a problem. */
static bool next_character(rtk_decoder *decoder, uint32_t *code)
{
    if (decoder->taken == decoder->converted_count) {
        size_t size = available(decoder, RTK_UTF8_LONGEST);
        if (size == 0 || decoder->problem)
            return false;

        if (decoder->unit_size == 1) {
            size_t length = utf8_character((const char *)decoder->next, size, code);
            decoder->next += length;
            if (length > 0)
                return true;
            convert(decoder, "WINDOWS-1252", 1);
        } else if (decoder->unit_size == 2) {
            convert(decoder, decoder->big_endian ? "UTF-16BE" : "UTF-16LE", size);
        } else {
            convert(decoder, decoder->big_endian ? "UTF-32BE" : "UTF-32LE", size);
        }
    }
    if (!decoder->problem)
        *code = (uint32_t)decoder->converted[decoder->taken++];
    return !decoder->problem;
}

int32_t rtk_decoder_next(rtk_decoder *decoder)
{
    /* Marks are dropped anywhere, since files that were joined have one in the middle. */
    uint32_t code = BYTE_ORDER_MARK;
    while (code == BYTE_ORDER_MARK) {
        if (!next_character(decoder, &code))
            return RTK_TEXT_END;
    }
    if (code == 0)
        decoder->problem = "this is a binary file, not text: it has a NUL byte";
    return decoder->problem ? RTK_TEXT_END : (int32_t)code;
}

size_t rtk_utf8_encode(int32_t code_point, char out[RTK_UTF8_LONGEST])
{
    static const uint8_t LEAD[] = {0, 0, 0xC0, 0xE0, 0xF0};
    uint8_t *bytes = (uint8_t *)out;
    size_t length = 1 + (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= FIRST_PAIRED);
    for (size_t i = length - 1; i > 0; i--) {
        bytes[i] = 0x80 | (code_point & 0x3F);
        code_point >>= 6;
    }
    bytes[0] = (uint8_t)(LEAD[length] | code_point);
    return length;
}

size_t rtk_utf8_space(const char *text)
{
    if (*text == ' ' || *text == '\t')
        return 1;
    if (strncmp(text, "\u00A0", 2) == 0)
        return 2;
    return strncmp(text, "\u202F", 3) == 0 || strncmp(text, "\u2009", 3) == 0 ? 3 : 0;
}

char *rtk_text_decode(const void *bytes, size_t size, size_t *length, const char **problem)
{
    char *text = size < SIZE_MAX / MOST_GROWTH ? malloc(size * MOST_GROWTH + 1) : NULL;
    if (!text) {
        *problem = "the text does not fit in memory";
        return NULL;
    }

    rtk_decoder decoder;
    rtk_decoder_from_bytes(&decoder, bytes, size);
    size_t used = 0;
    for (int32_t code; (code = rtk_decoder_next(&decoder)) != RTK_TEXT_END;)
        used += rtk_utf8_encode(code, text + used);
    text[used] = '\0';

    *problem = decoder.problem;
    if (decoder.problem) {
        free(text);
        return NULL;
    }
    if (length)
        *length = used;
    return text;
}
