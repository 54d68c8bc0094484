#include "parse/other_formats.h"

#include <string.h>

#define MOVIE(emulator) \
    "this is a TAS movie of " emulator ", which retick does not play; convert its inputs to CSV"

struct signature {
    const char *start;
    const char *within; /* may be empty */
    const char *problem;
};

/* The first that fits counts. */
static const struct signature FORMATS[] = {
    {"PK\x03\x04", "BizState", MOVIE("BizHawk")},
    {"PK\x03\x04", "Input Log.txt", MOVIE("BizHawk")},
    {"PK\x03\x04", "Header.txt", MOVIE("BizHawk")},
    {"PK\x03\x04", "gametype", MOVIE("lsnes")},
    {"[Input]", "LogKey:", MOVIE("BizHawk")},
    {"version 3", "emuVersion ", MOVIE("FCEUX")},
    {"version 1", "emuVersion ", MOVIE("DeSmuME")},
    {"FCM\x1A", "", MOVIE("FCE Ultra")},
    {"SMV\x1A", "", MOVIE("Snes9x")},
    {"VBM\x1A", "", MOVIE("VisualBoyAdvance")},
    {"M64\x1A", "", MOVIE("Mupen64")},
    {"DTM\x1A", "", MOVIE("Dolphin")},
    {"Gens Movie", "", MOVIE("Gens")},
    {"PK\x03\x04", "",
     "this is an .xlsx or .ods workbook or a zip archive, not text; save it as CSV"},
    {"\xD0\xCF\x11\xE0", "", "this is an .xls workbook, not text; save it as CSV"},
    {"\x1F\x8B", "", "this is a gzip archive, not text; unpack it first"},
    {"\x28\xB5\x2F\xFD", "", "this is a trace or a zstd archive, not text"},
    {"version https://git-lfs", "", "this is a Git LFS pointer; fetch the file with: git lfs pull"},
    {"RTKMAP\r\n", "", "this is a map for the skate game, not text"},
    {"SQLite format 3", "", "this is an SQLite database, not text"},
    {"%PDF-", "", "this is a PDF document, not text"},
    {"\x89PNG", "", "this is a PNG picture, not text"},
    {"\xFF\xD8\xFF", "", "this is a JPEG picture, not text"},
    {"\177ELF", "", "this is a binary program or a module, not text"},
    {"glTF\x02", "", "this is a binary glTF model, not text"},
};

static const struct signature TEXT_FORMATS[] = {
    {"{", "", "this is JSON, not a table; convert it to CSV"},
    {"[", "", "this is JSON or an INI file, not a table; convert it to CSV"},
    {"<", "", "this is XML, such as GPX, KML, SVG or HTML, not a table; convert it to CSV"},
};

static const char *recognize(const struct signature *signatures, size_t count, const void *bytes,
                             size_t size)
{
    for (const struct signature *each = signatures; each < signatures + count; each++) {
        size_t length = strlen(each->start);
        if (size >= length && memcmp(bytes, each->start, length) == 0 &&
            memmem(bytes, size, each->within, strlen(each->within)))
            return each->problem;
    }
    return NULL;
}

const char *rtk_other_format(const void *bytes, size_t size)
{
    return recognize(FORMATS, sizeof FORMATS / sizeof *FORMATS, bytes, size);
}

const char *rtk_other_text_format(const char *line)
{
    line += strspn(line, " \t");
    return recognize(TEXT_FORMATS, sizeof TEXT_FORMATS / sizeof *TEXT_FORMATS, line, strlen(line));
}
