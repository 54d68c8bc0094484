/* From an address in the code to its function, its line, and the calls that led there. */
#include "private.h"

enum {
    DEEPEST_SCOPE = 128
};

/* A function, and the calls that were inlined into it, the outermost first. */
struct scopes {
    Dwarf_Die unit;
    Dwarf_Die functions[DEEPEST_SCOPE];
    size_t count;
};

static bool find_scopes(Dwarf_Die *parent, Dwarf_Addr address, struct scopes *scopes)
{
    Dwarf_Die child;
    FOR_EACH_CHILD (&child, parent) {
        int tag = dwarf_tag(&child);
        bool is_function = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;
        if (is_function && scopes->count < DEEPEST_SCOPE && dwarf_haspc(&child, address) > 0) {
            scopes->functions[scopes->count++] = child;
            find_scopes(&child, address, scopes);
            return true;
        }

        /* A lambda's code lies outside the function that its DIE is in. */
        if (tag != DW_TAG_inlined_subroutine && dwarf_haschildren(&child) > 0 &&
            find_scopes(&child, address, scopes))
            return true;
    }
    return false;
}

/* It asks each unit, because clang leaves out the table of their ranges. */
static bool locate(struct debuginfo *info, Dwarf_Addr address, struct scopes *scopes)
{
    Dwarf_CU *unit = NULL;
    Dwarf_Die split;
    uint8_t kind;
    scopes->count = 0;
    while (info->dwarf &&
           dwarf_get_units(info->dwarf, unit, &unit, NULL, &kind, &scopes->unit, &split) == 0) {
        if (dwarf_haspc(&scopes->unit, address) > 0)
            return find_scopes(kind == DW_UT_skeleton && split.addr ? &split : &scopes->unit,
                               address, scopes);
    }
    return false;
}

bool function_at(struct debuginfo *info, Dwarf_Addr address, Dwarf_Die *function, Dwarf_Die *unit)
{
    struct scopes scopes;
    if (!locate(info, address, &scopes))
        return false;
    *function = scopes.functions[0];
    *unit = scopes.unit;
    return true;
}

void debuginfo_lines(struct debuginfo *info, uint64_t address, struct source_lines *lines)
{
    struct scopes scopes;
    struct source_line here = {0};
    address += info->elf_bias;
    if (!locate(info, address - info->dwarf_bias, &scopes)) {
        here.function = dwfl_module_addrname(info->module, address);
        *APPEND(lines->items, lines->count) = here;
        return;
    }

    Dwarf_Line *line = dwarf_getsrc_die(&scopes.unit, address - info->dwarf_bias);
    if (line && dwarf_lineno(line, &here.line) == 0)
        here.file = unit_path(info, &scopes.unit, dwarf_linesrc(line, NULL, NULL));

    while (scopes.count) {
        Dwarf_Die *function = &scopes.functions[--scopes.count];
        here.function = die_full_name(info, function);
        *APPEND(lines->items, lines->count) = here;
        here.file = die_file(info, function, DW_AT_call_file);
        here.line = (int)die_number(function, DW_AT_call_line, 0);
    }
}

static void add_targets(struct debuginfo *info, Dwarf_Die *die, struct data_types *types)
{
    int tag = dwarf_tag(die);
    if (tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine &&
        tag != DW_TAG_lexical_block && tag != DW_TAG_variable && tag != DW_TAG_formal_parameter)
        return;

    const struct data_type *type = type_of(info, die);
    if (type->kind == DATA_POINTER && data_target(type)->size)
        *APPEND(types->items, types->count) = data_target(type);

    Dwarf_Die child;
    FOR_EACH_CHILD (&child, die) {
        add_targets(info, &child, types);
    }
}

void debuginfo_pointed_to(struct debuginfo *info, uint64_t address, struct data_types *types)
{
    struct scopes scopes;
    if (!locate(info, address + info->elf_bias - info->dwarf_bias, &scopes))
        return;
    while (scopes.count)
        add_targets(info, &scopes.functions[--scopes.count], types);
}

static bool points_to_const(Dwarf_Die *parameter)
{
    Dwarf_Die type;
    return die_follow(parameter, DW_AT_type, &type) && dwarf_peel_type(&type, &type) == 0 &&
           die_follow(&type, DW_AT_type, &type) && dwarf_tag(&type) == DW_TAG_const_type;
}

/* -1 if it is not in one there. */
static int register_of(Dwarf_Die *parameter, Dwarf_Addr address)
{
    Dwarf_Attribute location;
    Dwarf_Op *steps;
    size_t count;
    bool is_known = dwarf_attr(parameter, DW_AT_location, &location) &&
                    dwarf_getlocation_addr(&location, address, &steps, &count, 1) == 1 &&
                    count == 1;
    return is_known && steps->atom >= DW_OP_reg0 && steps->atom <= DW_OP_reg31
               ? steps->atom - DW_OP_reg0
               : -1;
}

struct function_output *debuginfo_outputs(struct debuginfo *info, uint64_t address, size_t *count)
{
    struct function_output *outputs = NULL;
    struct scopes scopes;
    *count = 0;
    address += info->elf_bias - info->dwarf_bias;
    if (!locate(info, address, &scopes))
        return NULL;

    APPEND(outputs, *count)->type = type_of(info, scopes.functions);
    Dwarf_Die child;
    FOR_EACH_CHILD (&child, scopes.functions) {
        if (dwarf_tag(&child) != DW_TAG_formal_parameter || !dwarf_diename(&child))
            continue;
        const struct data_type *type = type_of(info, &child);
        int holder = register_of(&child, address);
        if (type->kind == DATA_POINTER && holder >= 0 && !points_to_const(&child))
            *APPEND(outputs, *count) =
                (struct function_output){data_target(type), dwarf_diename(&child), holder};
    }
    return outputs;
}

struct unwinding {
    uint64_t *addresses;
    size_t count;
    size_t capacity;
};

static int take_frame(Dwfl_Frame *frame, void *context)
{
    struct unwinding *stack = context;
    Dwarf_Addr address;
    if (stack->count == stack->capacity || !dwfl_frame_pc(frame, &address, NULL))
        return DWARF_CB_ABORT;
    stack->addresses[stack->count++] = address;
    return DWARF_CB_OK;
}

/* The tables that unwinding needs are in the files themselves. */
static int find_nothing(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                        const char *file, const char *link, GElf_Word checksum, char **found)
{
    (void)module, (void)data, (void)name, (void)base;
    (void)file, (void)link, (void)checksum, (void)found;
    return -1;
}

size_t debuginfo_unwind(pid_t process, pid_t thread, uint64_t *addresses, size_t capacity)
{
    static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_linux_proc_find_elf,
                                             .find_debuginfo = find_nothing};
    struct unwinding stack = {addresses, 0, capacity};
    Dwfl *session = dwfl_begin(&callbacks);
    if (dwfl_linux_proc_report(session, process) == 0 &&
        dwfl_report_end(session, NULL, NULL) == 0 &&
        dwfl_linux_proc_attach(session, process, true) == 0)
        dwfl_getthread_frames(session, thread, take_frame, &stack);
    dwfl_end(session);
    return stack.count;
}
