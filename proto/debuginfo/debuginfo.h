/* What a compiler recorded about a module: its types, globals, functions and lines.
 *
 * Addresses are those of the file; add the bias at which a process has loaded it. All that these
 * functions hand out belongs to the debuginfo, and lasts until that is closed. One thread at a time
 * may use it, since types are read when they are first asked for. */
#ifndef DEBUGINFO_DEBUGINFO_H
#define DEBUGINFO_DEBUGINFO_H

#include <stdint.h>
#include <sys/types.h>

#include "core/memory.h"

enum data_kind {
    DATA_OPAQUE, /* void, a function, a struct that is only declared, or an unusual number */
    DATA_BOOL,
    DATA_CHAR, /* plain char */
    DATA_INTEGER,
    DATA_FLOAT, /* of 4 or 8 bytes */
    DATA_ENUM,
    DATA_POINTER, /* or a reference */
    DATA_ARRAY,
    DATA_STRUCT, /* or a class */
    DATA_UNION,
};

struct data_member {
    const char *name;      /* NULL for a base class, and for an anonymous struct or union */
    const char *type_name; /* the typedef that it, or each of its elements, is declared with */
    const struct data_type *type;
    uint64_t offset;
    uint8_t first_bit; /* of a bit field, within the byte at the offset */
    uint8_t bits;      /* 0 unless it is a bit field */
    bool is_base;
    bool is_hidden; /* private or protected */
};

struct data_label {
    const char *name;
    int64_t value;
};

/* Typedefs and qualifiers are seen through. An array of arrays is just that. */
struct data_type {
    enum data_kind kind;
    const char *name; /* its tag, or else its typedef, or NULL */
    uint64_t size;
    bool is_signed;
    bool has_pointers;
    bool has_vtable;

    const struct data_type *element;
    uint64_t count; /* of elements; 0 if that is not declared */
    struct data_member *members;
    size_t member_count;
    struct data_label *labels;
    size_t label_count;
};

struct data_types {
    const struct data_type **items; /* the caller frees the array */
    size_t count;
};

/* A global, a static or a function. */
struct symbol {
    const char *name; /* "count", or "tick::count" inside a function, class or namespace */
    const char *unit; /* for a static, the name of the file that was compiled; else "" */
    uint64_t address;
    uint64_t size;
    const struct data_type *type; /* NULL for a function, and where there is only an ELF symbol */
    const char *file;             /* where a variable is defined, or NULL */
    int line;
    bool is_code;
};

/* A line of source, in a function. */
struct source_line {
    const char *function; /* or NULL */
    const char *file;     /* or NULL */
    int line;
};

struct source_lines {
    struct source_line *items; /* the caller frees the array */
    size_t count;
};

/* Takes a shared library, a program or an object file, with or without debug information. */
struct debuginfo *debuginfo_open(const char *path, struct error *error);
void debuginfo_close(struct debuginfo *info); /* takes NULL */

/* False if it was built without -g, or stripped. */
bool debuginfo_has_types(const struct debuginfo *info);

/* In the order of their addresses. A stripped file has one for each section of writable data. */
const struct symbol *debuginfo_symbols(struct debuginfo *info, size_t *count);

/* A name by which the source knows a struct, class or union. */
struct type_name {
    const char *name;    /* "player", "player_t" or "game::Player" */
    const char *keyword; /* what C needs before it: "struct ", "union " or "" */
};

/* In alphabetical order, each with a place for debuginfo_named_type(). */
const struct type_name *debuginfo_type_names(struct debuginfo *info, size_t *count);
const struct data_type *debuginfo_named_type(struct debuginfo *info, size_t place);

/* What a pointer points to. A struct that only another source file defines is found there. */
const struct data_type *data_target(const struct data_type *pointer);

/* Adds what the parameters, variables and result of the function at an address point to. */
void debuginfo_pointed_to(struct debuginfo *info, uint64_t address, struct data_types *types);

/* What a function hands back: its result, or what a parameter points to unless that is const. */
struct function_output {
    const struct data_type *type;
    const char *parameter; /* NULL for the result */
    int holder;            /* DWARF's number of the register that the parameter comes in */
};

/* For the function that begins at an address. Its result comes first, even if that is void. A
 * parameter is given only if it is known to come in a register. The caller frees the array. */
struct function_output *debuginfo_outputs(struct debuginfo *info, uint64_t address, size_t *count);

/* Adds the line of an address, and then that of each call that was inlined to get there. */
void debuginfo_lines(struct debuginfo *info, uint64_t address, struct source_lines *lines);

/* Where in the source all the code of one function comes from. */
struct outline {
    /* The function itself, and then each call that was inlined, after its caller. */
    struct outline_call {
        const char *function, *file;
        int first_line; /* of that function */
        size_t caller;
        int line; /* in the caller */
    } * calls;
    size_t call_count;

    /* In order. Each holds up to the next. */
    struct outline_row {
        uint64_t offset; /* in the function */
        size_t call;
        int line;
    } * rows;
    size_t row_count;
};

/* From a line to that of the call which it was inlined for. False if it was not. */
static inline bool outline_go_to_caller(const struct outline *outline, size_t *call, int *line)
{
    if (*call == 0)
        return false;
    *line = outline->calls[*call].line;
    *call = outline->calls[*call].caller;
    return true;
}

/* It is empty for code without debug information. The caller frees the two arrays. */
struct outline debuginfo_outline(struct debuginfo *info, const struct symbol *function);

/* For a thread that the caller has stopped with ptrace, fills in the address of its next
 * instruction, and then each return address on its stack. They are addresses of the process.
 * Returns how many. */
size_t debuginfo_unwind(pid_t process, pid_t thread, uint64_t *addresses, size_t capacity);

#endif
