/* Lists a module's symbols and the names of its types, in one pass over its DWARF and its ELF. */
#include <string.h>

#include "private.h"

/* Where a DIE lies. */
struct scope {
    const char *unit;
    const char *prefix; /* "", or "game::" */
};

static const char *base_name(const char *path)
{
    return path ? basename(path) : "";
}

static const char *scoped_name(struct debuginfo *info, struct scope scope, const char *name)
{
    return scope.prefix[0] ? keep_text(info, format_text("%s%s", scope.prefix, name)) : name;
}

/* False for a variable that lies on the stack, in each thread, or in pieces. */
static bool fixed_address(Dwarf_Die *variable, Dwarf_Addr *address)
{
    Dwarf_Attribute location, indexed;
    Dwarf_Op *steps;
    size_t count;
    if (!dwarf_attr(variable, DW_AT_location, &location) ||
        dwarf_getlocation(&location, &steps, &count) != 0 || count != 1)
        return false;

    *address = steps->number;
    if (steps->atom == DW_OP_addrx || steps->atom == DW_OP_GNU_addr_index)
        return dwarf_getlocation_attr(&location, steps, &indexed) == 0 &&
               dwarf_formaddr(&indexed, address) == 0;
    return steps->atom == DW_OP_addr;
}

static void add_variable(struct debuginfo *info, struct scope scope, Dwarf_Die *variable)
{
    Dwarf_Addr address;
    if (!fixed_address(variable, &address) || !address || !dwarf_diename(variable))
        return;

    bool declared_elsewhere = dwarf_hasattr(variable, DW_AT_specification) &&
                              dwarf_hasattr_integrate(variable, DW_AT_linkage_name);
    *APPEND(info->variables, info->variable_count) = *variable;
    *APPEND(info->symbols, info->symbol_count) = (struct symbol){
        .name = declared_elsewhere ? die_full_name(info, variable)
                                   : scoped_name(info, scope, dwarf_diename(variable)),
        .unit = dwarf_hasattr_integrate(variable, DW_AT_external) ? "" : scope.unit,
        .address = address + info->dwarf_bias - info->elf_bias,
        .file = die_file(info, variable, DW_AT_decl_file),
        .line = (int)die_number(variable, DW_AT_decl_line, 0),
    };
}

static bool is_record(int tag)
{
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

static void add_name(struct debuginfo *info, struct scope scope, Dwarf_Die *die)
{
    Dwarf_Die record;
    if (!dwarf_diename(die) || dwarf_hasattr(die, DW_AT_declaration) ||
        dwarf_peel_type(die, &record) != 0 || !is_record(dwarf_tag(&record)))
        return;

    int tag = dwarf_tag(die);
    const char *keyword = tag == DW_TAG_structure_type ? "struct "
                          : tag == DW_TAG_union_type   ? "union "
                                                       : "";
    *APPEND(info->named, info->name_count) =
        (struct named_die){{scoped_name(info, scope, dwarf_diename(die)), keyword}, *die};
}

static void index_children(struct debuginfo *info, struct scope scope, Dwarf_Die *parent);

static void index_inside(struct debuginfo *info, struct scope scope, Dwarf_Die *die)
{
    if (dwarf_haschildren(die) <= 0)
        return;

    const char *name = dwarf_diename(die);
    char *prefix = name ? format_text("%s%s::", scope.prefix, name) : copy_text(scope.prefix);
    index_children(info, (struct scope){scope.unit, prefix}, die);
    free(prefix);
}

static void index_children(struct debuginfo *info, struct scope scope, Dwarf_Die *parent)
{
    Dwarf_Die child;
    FOR_EACH_CHILD (&child, parent) {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_variable)
            add_variable(info, scope, &child);
        if (is_record(tag) || (tag == DW_TAG_typedef && !is_record(dwarf_tag(parent))))
            add_name(info, scope, &child);
        if (is_record(tag) || tag == DW_TAG_namespace || tag == DW_TAG_lexical_block ||
            (tag == DW_TAG_subprogram && !dwarf_hasattr(&child, DW_AT_declaration)))
            index_inside(info, scope, &child);
    }
}

static void index_units(struct debuginfo *info)
{
    Dwarf_CU *unit = NULL;
    Dwarf_Die die, split;
    uint8_t kind;
    while (dwarf_get_units(info->dwarf, unit, &unit, NULL, &kind, &die, &split) == 0) {
        Dwarf_Die *top = kind == DW_UT_skeleton && split.addr ? &split : &die;
        index_children(info, (struct scope){base_name(dwarf_diename(top)), ""}, top);
    }
}

static void index_elf_symbols(struct debuginfo *info)
{
    const char *unit = "";
    for (int i = 1; i < dwfl_module_getsymtab(info->module); i++) {
        GElf_Sym symbol;
        GElf_Addr address;
        GElf_Word section;
        const char *name =
            dwfl_module_getsym_info(info->module, i, &symbol, &address, &section, NULL, NULL);
        int kind = name ? GELF_ST_TYPE(symbol.st_info) : STT_NOTYPE;
        if (kind == STT_FILE)
            unit = base_name(name);
        if ((kind == STT_FUNC || kind == STT_OBJECT) && symbol.st_size && section != SHN_UNDEF)
            *APPEND(info->symbols, info->symbol_count) = (struct symbol){
                .name = name,
                .unit = GELF_ST_BIND(symbol.st_info) == STB_LOCAL ? unit : "",
                .address = address - info->elf_bias,
                .size = symbol.st_size,
                .is_code = kind == STT_FUNC,
            };
    }
}

/* For a file whose statics have no symbols. */
static void index_sections(struct debuginfo *info)
{
    Elf *elf = dwfl_module_getelf(info->module, &info->elf_bias);
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name && (strcmp(name, ".data") == 0 || strcmp(name, ".bss") == 0))
            *APPEND(info->symbols, info->symbol_count) =
                (struct symbol){name, "", header.sh_addr, .size = header.sh_size};
    }
}

/* Of those at one address, the one that tells most comes first. */
static int compare_symbols(const void *first, const void *second)
{
    const struct symbol *a = first, *b = second;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    if (!a->type != !b->type)
        return a->type ? -1 : 1;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return strcmp(a->name, b->name);
}

static void sort_symbols(struct debuginfo *info)
{
    if (!info->symbol_count)
        return;

    qsort(info->symbols, info->symbol_count, sizeof *info->symbols, compare_symbols);
    size_t kept = 1;
    for (size_t i = 1; i < info->symbol_count; i++) {
        const struct symbol *last = &info->symbols[kept - 1];
        if (info->symbols[i].address >= last->address + last->size)
            info->symbols[kept++] = info->symbols[i];
    }
    info->symbol_count = kept;
}

static int compare_names(const void *first, const void *second)
{
    const struct named_die *a = first, *b = second;
    int order = strcmp(a->name.name, b->name.name);
    order = order ? order : strcmp(a->name.keyword, b->name.keyword);
    return order ? order : (a->die.addr > b->die.addr) - (a->die.addr < b->die.addr);
}

/* Every source file repeats the types of its headers. */
static bool is_repeat(struct named_die *a, struct named_die *b)
{
    return strcmp(a->name.name, b->name.name) == 0 &&
           strcmp(a->name.keyword, b->name.keyword) == 0 &&
           die_number(&a->die, DW_AT_decl_line, 0) == die_number(&b->die, DW_AT_decl_line, 0) &&
           dwarf_bytesize(&a->die) == dwarf_bytesize(&b->die);
}

static void sort_names(struct debuginfo *info)
{
    if (!info->name_count)
        return;

    qsort(info->named, info->name_count, sizeof *info->named, compare_names);
    size_t kept = 1;
    for (size_t i = 1; i < info->name_count; i++) {
        if (!is_repeat(&info->named[kept - 1], &info->named[i]))
            info->named[kept++] = info->named[i];
    }
    info->name_count = kept;

    info->names = allocate(kept, sizeof *info->names);
    for (size_t i = 0; i < kept; i++)
        info->names[i] = info->named[i].name;
}

static bool has_statics(const struct debuginfo *info)
{
    for (size_t i = 0; i < info->symbol_count; i++) {
        if (info->symbols[i].unit[0])
            return true;
    }
    return false;
}

/* It needs the names, since a class may be defined in another file than a variable of it. */
static void give_types(struct debuginfo *info)
{
    size_t kept = 0;
    for (size_t i = 0; i < info->variable_count; i++) {
        struct symbol symbol = info->symbols[i];
        symbol.type = type_of(info, &info->variables[i]);
        symbol.size = symbol.type->size;
        if (symbol.size)
            info->symbols[kept++] = symbol;
    }
    info->symbol_count = kept;
}

void index_module(struct debuginfo *info)
{
    if (info->dwarf)
        index_units(info);
    sort_names(info);
    give_types(info);
    index_elf_symbols(info);
    if (!info->dwarf && !has_statics(info))
        index_sections(info);
    sort_symbols(info);
}

bool index_find_definition(struct debuginfo *info, Dwarf_Die *declaration, Dwarf_Die *found)
{
    const char *name = die_full_name(info, declaration);
    size_t matches = 0;
    for (size_t i = 0; name && i < info->name_count; i++) {
        struct named_die *named = &info->named[i];
        if (strcmp(named->name.name, name) == 0 && is_record(dwarf_tag(&named->die))) {
            *found = named->die;
            matches++;
        }
    }
    return matches == 1;
}

bool debuginfo_has_types(const struct debuginfo *info)
{
    return info->name_count > 0;
}

const struct symbol *debuginfo_symbols(struct debuginfo *info, size_t *count)
{
    *count = info->symbol_count;
    return info->symbols;
}

const struct type_name *debuginfo_type_names(struct debuginfo *info, size_t *count)
{
    *count = info->name_count;
    return info->names;
}
