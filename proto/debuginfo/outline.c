/* Lays a function's rows of the line table over the calls that were inlined into it. */
#include <string.h>

#include "private.h"

/* What is known of a call while its function is read. */
struct call_details {
    void *definition; /* the same for all calls of one function */
    const char *file; /* as the line table spells it */
    int first_line;
    Dwarf_Addr entry;
};

struct reader {
    struct debuginfo *info;
    struct outline outline;
    struct call_details *details;
    size_t detail_count;

    Dwarf_Addr start;
    uint64_t size;
    uint32_t *innermost; /* the call of each byte */
};

/* Names are slow to find, and most functions that are inlined once are inlined often. */
static void name_call(struct reader *reader, size_t place, Dwarf_Die *die)
{
    struct outline_call *calls = reader->outline.calls;
    size_t same = 0;
    while (reader->details[same].definition != reader->details[place].definition)
        same++;

    bool is_known = same < place;
    calls[place].function = is_known ? calls[same].function : die_full_name(reader->info, die);
    calls[place].file = is_known ? calls[same].file : die_file(reader->info, die, DW_AT_decl_file);
}

static size_t add_call(struct reader *reader, Dwarf_Die *die, size_t caller)
{
    size_t place = reader->outline.call_count;
    Dwarf_Die definition = *die;
    die_follow(die, DW_AT_abstract_origin, &definition);
    int first_line = (int)die_number(die, DW_AT_decl_line, 0);
    *APPEND(reader->outline.calls, reader->outline.call_count) = (struct outline_call){
        .first_line = first_line,
        .caller = caller,
        .line = (int)die_number(die, DW_AT_call_line, 0),
    };
    struct call_details *details = APPEND(reader->details, reader->detail_count);
    *details = (struct call_details){definition.addr, dwarf_decl_file(die), first_line, 0};
    name_call(reader, place, die);

    Dwarf_Addr base, low, high;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &low, &high)) > 0;) {
        details->entry = details->entry ? details->entry : low;
        for (; low < high && low - reader->start < reader->size; low++)
            reader->innermost[low - reader->start] = (uint32_t)place;
    }
    return place;
}

static void add_calls_in(struct reader *reader, Dwarf_Die *parent, size_t caller)
{
    Dwarf_Die child;
    FOR_EACH_CHILD (&child, parent) {
        if (dwarf_tag(&child) == DW_TAG_inlined_subroutine)
            add_calls_in(reader, &child, add_call(reader, &child, caller));
        else if (dwarf_tag(&child) == DW_TAG_lexical_block)
            add_calls_in(reader, &child, caller);
    }
}

static uint64_t distance(uint64_t a, uint64_t b)
{
    return a > b ? a - b : b - a;
}

/* In optimized code, the ranges of the calls and the rows do not always agree. So the function is
 * the last that begins above the line, and the address only chooses among its calls. */
static size_t call_of(const struct reader *reader, Dwarf_Addr address, const char *file, int line)
{
    const struct call_details *details = reader->details, *best = NULL;
    for (const struct call_details *each = details; each < details + reader->detail_count; each++) {
        if (each->first_line > line || (best && each->first_line < best->first_line) ||
            !each->file || !file || (each->file != file && strcmp(each->file, file) != 0))
            continue;
        if (!best || each->first_line > best->first_line ||
            distance(each->entry, address) < distance(best->entry, address))
            best = each;
    }

    size_t call = reader->innermost[address - reader->start];
    if (!best)
        return call;
    while (call > 0 && details[call].definition != best->definition)
        call = reader->outline.calls[call].caller;
    return details[call].definition == best->definition ? call : (size_t)(best - details);
}

/* Of the rows at one address, only the last has code. */
static void add_rows(struct reader *reader, Dwarf_Die *unit)
{
    struct outline *outline = &reader->outline;
    Dwarf_Lines *lines;
    size_t count = 0;
    if (dwarf_getsrclines(unit, &lines, &count) != 0)
        return;

    for (size_t i = 0; i < count; i++) {
        Dwarf_Line *line = dwarf_onesrcline(lines, i);
        Dwarf_Addr address = 0;
        bool ends = false;
        dwarf_lineaddr(line, &address);
        dwarf_lineendsequence(line, &ends);
        struct outline_row row = {.offset = address - reader->start};
        if (ends || row.offset >= reader->size)
            continue;

        dwarf_lineno(line, &row.line);
        row.call = call_of(reader, address, dwarf_linesrc(line, NULL, NULL), row.line);
        if (!outline->row_count || outline->rows[outline->row_count - 1].offset != row.offset)
            *APPEND(outline->rows, outline->row_count) = row;
        outline->rows[outline->row_count - 1] = row;
    }
}

struct outline debuginfo_outline(struct debuginfo *info, const struct symbol *function)
{
    uint64_t bias = info->elf_bias - info->dwarf_bias;
    struct reader reader = {info, .start = function->address + bias, .size = function->size};
    Dwarf_Die die, unit;
    if (!function_at(info, reader.start, &die, &unit))
        return reader.outline;

    reader.innermost = allocate(reader.size, sizeof *reader.innermost);
    add_calls_in(&reader, &die, add_call(&reader, &die, 0));
    add_rows(&reader, &unit);
    free(reader.innermost);
    free(reader.details);
    return reader.outline;
}
