#include "replay/inspect/fields.h"

#include "commands.h"
#include "session/installation.h"
#include "terminal.h"

static const struct option_spec options[] = {
    {.name = "scale",
     .argument = "TYPEDEF=STEP",
     .repeats = true,
     .help = "Members of this integer type are in fixed point, as in fixed_t=1/65536."},
    {.name = "role",
     .argument = "FIELD=ROLE",
     .repeats = true,
     .help = "Give a role to the fields of this name, as in id=key."},
    {.name = "keys",
     .argument = "FIELD=KEYS",
     .repeats = true,
     .help =
         "Suggest keys to retick play for the fields of this name, as in 'turn=Left=1 Right=-1'."},
    {0},
};

static void print_tables(const struct arguments *arguments, const struct field_table *tables,
                         size_t count)
{
    struct output output;
    output_begin(&output, arguments);
    if (output.is_json) {
        write_array(&output.json, "types");
        for (size_t i = 0; i < count; i++)
            field_table_write(&output.json, &tables[i]);
        write_end(&output.json);
    } else {
        for (size_t i = 0; i < count; i++) {
            buffer_add_text(&output.text, i ? "\n" : "");
            field_table_print(&output.text, &tables[i]);
        }
    }
    output_end(&output);
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct field_hints hints = {0};
    bool good = true;
    size_t place = 0;
    for (const char *scale; good && (scale = option_next(arguments, "scale", &place));)
        good = field_hints_add_scale(&hints, scale, error);
    place = 0;
    for (const char *role; good && (role = option_next(arguments, "role", &place));)
        good = field_hints_add_role(&hints, role, error);
    place = 0;
    for (const char *keys; good && (keys = option_next(arguments, "keys", &place));)
        good = field_hints_add_keys(&hints, keys, error);

    char *module = good ? find_module(arguments->operands[0], error) : NULL;
    struct debuginfo *info = module ? debuginfo_open(module, error) : NULL;
    size_t count = arguments->operand_count - 1;
    struct field_table *tables = allocate(count, sizeof *tables);
    good = info != NULL;
    for (size_t i = 0; good && i < count; i++)
        good = field_table_make(&tables[i], info, arguments->operands[i + 1], &hints, error) ||
               fail_in(error, "%s", arguments->operands[0]);
    if (good)
        print_tables(arguments, tables, count);

    for (size_t i = 0; i < count; i++)
        field_table_free(&tables[i]);
    free(tables);
    debuginfo_close(info);
    free(module);
    field_hints_free(&hints);
    return good ? EXIT_SUCCESS : COMMAND_FAILED;
}

const struct command fields_command = {
    .name = "fields",
    .operands = "MODULE TYPE...",
    .min_operands = 2,
    .max_operands = ANY_NUMBER,
    .summary = "Print field tables for a game's own structs",
    .details = "MODULE is anything built with -g: a module, a program or an object file. It is "
               "read, not run. Nested structs are flattened, enums become labels, and a comment "
               "stands for each member that is left out.",
    .example = "retick fields build/pong.so ball paddle > tables.h\n"
               "retick fields p_mobj.o mobj_t --scale fixed_t=1/65536",
    .options = {options},
    .run = run,
};
