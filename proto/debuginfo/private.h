/* What the files of this folder share. */
#ifndef DEBUGINFO_PRIVATE_H
#define DEBUGINFO_PRIVATE_H

#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include "debuginfo.h"

#define FOR_EACH_CHILD(child, parent)                       \
    for (bool more = dwarf_child(parent, child) == 0; more; \
         more = dwarf_siblingof(child, child) == 0)

struct named_die {
    struct type_name name;
    Dwarf_Die die;
};

struct debuginfo {
    Dwfl *session;
    Dwfl_Module *module;
    Dwarf *dwarf; /* or NULL */
    Dwarf_Addr dwarf_bias;
    Dwarf_Addr elf_bias;

    struct symbol *symbols;
    size_t symbol_count;
    Dwarf_Die *variables; /* of the first symbols, while they are listed */
    size_t variable_count;
    struct named_die *named;
    struct type_name *names; /* the same, as callers see them */
    size_t name_count;

    void *types; /* a search tree of those that have been read */
    struct texts texts;
};

/* Fills in the symbols and the names. */
void index_module(struct debuginfo *info);

/* The definition of a struct, class or union that is only declared here. False if there is none. */
bool index_find_definition(struct debuginfo *info, Dwarf_Die *declaration, Dwarf_Die *found);

/* The function that was compiled at an address of the DWARF's, and the unit that has its lines. */
bool function_at(struct debuginfo *info, Dwarf_Addr address, Dwarf_Die *function, Dwarf_Die *unit);

/* The type in a DIE's DW_AT_type: an opaque one if it has none. */
const struct data_type *type_of(struct debuginfo *info, Dwarf_Die *die);
void types_free(struct debuginfo *info);

/* The DIE that an attribute refers to. It may be written over the first. */
bool die_follow(Dwarf_Die *die, unsigned attribute, Dwarf_Die *result);
uint64_t die_number(Dwarf_Die *die, unsigned attribute, uint64_t otherwise);

/* Its name, after those of the namespaces, classes and functions that it is declared in. */
const char *die_full_name(struct debuginfo *info, Dwarf_Die *die);

/* The file that an attribute such as DW_AT_call_file gives the number of, or NULL. */
const char *die_file(struct debuginfo *info, Dwarf_Die *die, unsigned attribute);

/* A path as a unit has it, made whole with the folder that the unit was compiled in. */
const char *unit_path(struct debuginfo *info, Dwarf_Die *unit, const char *path);

/* Takes over a text, to free it with the debuginfo. */
const char *keep_text(struct debuginfo *info, char *text);

#endif
