#include "parse/decode.h"

#include <stdlib.h>
#include <string.h>

#include "parse/other_formats.h"

enum {
    SAMPLE_SIZE = 256,
    BYTE_ORDER_MARK = 0xFEFF,
    REPLACEMENT = 0xFFFD,
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    SURROGATES_END = 0xE000,
    FIRST_PAIRED = 0x10000,
    LAST_CODE_POINT = 0x10FFFF,
    MOST_GROWTH = 3, /* the euro sign is one byte in Windows-1252 and three in UTF-8 */
};

/* Bytes 0x80 to 0x9F. The rest of Windows-1252 agrees with Unicode. */
static const uint16_t WINDOWS_1252[] = {
    0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
    0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
    0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178,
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

static bool is_character(uint32_t code)
{
    return code < HIGH_SURROGATE || (code >= SURROGATES_END && code <= LAST_CODE_POINT);
}

/* The length of the well-formed sequence of two bytes or more that starts here, or 0. */
static size_t utf8_sequence(const uint8_t *bytes, size_t size, uint32_t *code)
{
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, FIRST_PAIRED};
    size_t length = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8 || length > size)
        return 0;

    *code = bytes[0] & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3F);
    }
    return *code >= LEAST[length] && is_character(*code) ? length : 0;
}

static uint32_t next_narrow(rtk_decoder *decoder, size_t size)
{
    uint32_t code;
    size_t length = utf8_sequence(decoder->next, size, &code);
    if (length) {
        decoder->next += length;
        return code;
    }
    code = *decoder->next++;
    return code >= 0x80 && code < 0xA0 ? WINDOWS_1252[code - 0x80] : code;
}

static uint32_t next_wide(rtk_decoder *decoder, size_t size)
{
    size_t unit_size = decoder->unit_size;
    if (size < unit_size) {
        decoder->problem = "the text is cut off in the middle of a character";
        return REPLACEMENT;
    }
    uint32_t code = unit_at(decoder->next, unit_size, decoder->big_endian);
    decoder->next += unit_size;

    if (unit_size == 2 && code >= HIGH_SURROGATE && code < LOW_SURROGATE && size >= 4) {
        uint32_t low = unit_at(decoder->next, unit_size, decoder->big_endian);
        if (low >= LOW_SURROGATE && low < SURROGATES_END) {
            decoder->next += unit_size;
            return FIRST_PAIRED + ((code - HIGH_SURROGATE) << 10) + (low - LOW_SURROGATE);
        }
    }
    return is_character(code) ? code : REPLACEMENT;
}

int32_t rtk_decoder_next(rtk_decoder *decoder)
{
    /* Marks are dropped anywhere, since files that were joined have one in the middle. */
    uint32_t code = BYTE_ORDER_MARK;
    while (code == BYTE_ORDER_MARK) {
        size_t size = available(decoder, RTK_UTF8_LONGEST);
        if (size == 0 || decoder->problem)
            return RTK_TEXT_END;
        code = decoder->unit_size == 1 ? next_narrow(decoder, size) : next_wide(decoder, size);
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
