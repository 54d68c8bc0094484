#include "fields.h"

#include <ctype.h>
#include <inttypes.h>

#include "core/float_text.h"
#include "core/nearest.h"
#include "core/types.h"
#include "parse/number.h"
#include "text/escape.h"

enum {
    MOST_FLATTENED = 32, /* structs in an array; more are better as the rows of a channel */
    WIDEST_LABEL_GAP = 64,
};

bool field_hints_add_scale(struct field_hints *hints, const char *text, struct error *error)
{
    char *type = copy_text(text), *above = strchr(type, '='), *below = strrchr(type, '/');
    if (above)
        *above++ = '\0';
    if (below)
        *below++ = '\0';

    double numerator = 0, denominator = 1;
    bool good = above && !rtk_parse_double(above, NULL, &numerator) &&
                !(below && rtk_parse_double(below, NULL, &denominator)) && numerator > 0 &&
                denominator > 0;
    *APPEND(hints->scales, hints->scale_count) =
        (struct typedef_scale){type, good ? numerator / denominator : 0};
    return good ||
           fail(error, "--scale %s must be a typedef and its step, as in fixed_t=1/65536", text);
}

bool field_hints_add_role(struct field_hints *hints, const char *text, struct error *error)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return fail(error, "--role %s must be a field and its role, as in id=key", text);

    struct field_role hint = {copy_span(text, (size_t)(equals - text)), role_named(equals + 1)};
    *APPEND(hints->roles, hints->role_count) = hint;
    return hint.role || fail(error, "--role %s: there is no role %s", text, equals + 1);
}

bool field_hints_add_keys(struct field_hints *hints, const char *text, struct error *error)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return fail(error, "--keys %s must be a field and its keys, as in jump=Space", text);

    *APPEND(hints->keys, hints->keys_count) =
        (struct field_keys){copy_span(text, (size_t)(equals - text)), equals + 1};
    return true;
}

void field_hints_free(struct field_hints *hints)
{
    for (size_t i = 0; i < hints->scale_count; i++)
        free(hints->scales[i].type);
    for (size_t i = 0; i < hints->role_count; i++)
        free(hints->roles[i].field);
    for (size_t i = 0; i < hints->keys_count; i++)
        free(hints->keys[i].field);
    free(hints->keys);
    free(hints->scales);
    free(hints->roles);
}

/* A member at any depth, on the way to becoming lines of a table. */
struct part {
    const char *path;
    const char *type_name;
    const struct data_type *type;
    uint64_t offset;
};

/* "wheels[0].speed" becomes "wheels_0_speed". */
static char *identifier_for(const char *path)
{
    struct buffer name = {0};
    for (const char *at = path; *at; at++) {
        if ((isascii(*at) && isalnum(*at)) || *at == '_')
            buffer_add_char(&name, *at);
        else if (name.size && at[1] && (isalnum((unsigned char)at[1]) || at[1] == '_'))
            buffer_add_char(&name, '_');
    }
    return buffer_text(&name);
}

static bool is_taken(const struct field_table *table, const char *name)
{
    for (size_t i = 0; i < table->line_count; i++) {
        if (table->lines[i].name && strcmp(table->lines[i].name, name) == 0)
            return true;
    }
    return strcmp(name, "frame") == 0 || strcmp(name, "channel") == 0;
}

static char *free_name(const struct field_table *table, const char *path)
{
    char *whole = identifier_for(path);
    char *name = format_text("%.*s", MAX_NAME_LENGTH, whole);
    for (int copy = 1; is_taken(table, name); copy++) {
        free(name);
        name = copy == 1 ? format_text("%.*s_", MAX_NAME_LENGTH - 1, whole)
                         : format_text("%.*s_%d", MAX_NAME_LENGTH - 5, whole, copy);
    }
    free(whole);
    return name;
}

/* NULL for an enum of flags or codes, whose values lie far apart. Negative ones get no label. */
static char *labels_for(const struct data_type *type)
{
    struct buffer text = {0};
    for (int64_t next = 0;;) {
        const struct data_label *lowest = NULL;
        for (size_t i = 0; i < type->label_count; i++) {
            if (type->labels[i].value >= next && (!lowest || type->labels[i].value < lowest->value))
                lowest = &type->labels[i];
        }
        if (!lowest && text.size && text.size <= MAX_TEXT_LENGTH)
            return buffer_text(&text);
        if (!lowest || lowest->value - next > WIDEST_LABEL_GAP || lowest->value >= MAX_LABELS) {
            buffer_free(&text);
            return NULL;
        }

        for (int64_t value = next ? next : 1; value <= lowest->value; value++)
            buffer_add_char(&text, '|');
        buffer_add_text(&text, lowest->name);
        next = lowest->value + 1;
    }
}

/* 0 if retick has none like it. */
static uint32_t field_type_for(const struct data_type *value, bool in_array)
{
    switch (value->kind) {
    case DATA_BOOL:
        return RTK_BOOL;
    case DATA_FLOAT:
        return value->size == sizeof(float) ? RTK_F32 : RTK_F64;
    case DATA_CHAR:
    case DATA_INTEGER:
    case DATA_ENUM:
        if (value->kind == DATA_CHAR && in_array)
            return RTK_TEXT;
        return RTK_I8 + 2 * (uint32_t)__builtin_ctzll(value->size) + !value->is_signed;
    default:
        return 0;
    }
}

static void leave_out(struct field_table *table, const char *path, const char *reason)
{
    *APPEND(table->lines, table->line_count) =
        (struct table_line){.member = copy_text(path[0] ? path : "a member"), .reason = reason};
}

static void add_field(struct field_table *table, const struct field_hints *hints, struct part part,
                      const struct data_type *value)
{
    struct table_line line = {
        .member = copy_text(part.path),
        .name = free_name(table, part.path),
        .type = field_type_for(value, part.type != value),
        .offset = part.offset,
        .size = part.type->size,
        .labels = labels_for(value),
    };
    for (size_t i = 0; value->kind == DATA_INTEGER && part.type_name && i < hints->scale_count;
         i++) {
        if (strcmp(hints->scales[i].type, part.type_name) == 0)
            line.scale = hints->scales[i].step;
    }
    for (size_t i = 0; i < hints->role_count; i++) {
        if (strcmp(hints->roles[i].field, line.name) == 0)
            line.role = hints->roles[i].role;
    }
    for (size_t i = 0; i < hints->keys_count; i++) {
        if (strcmp(hints->keys[i].field, line.name) == 0)
            line.keys = hints->keys[i].keys;
    }
    *APPEND(table->lines, table->line_count) = line;
    table->field_count++;
}

static void add_part(struct field_table *table, const struct field_hints *hints, struct part part);

static void add_members(struct field_table *table, const struct field_hints *hints,
                        struct part whole)
{
    for (size_t i = 0; i < whole.type->member_count; i++) {
        const struct data_member *member = &whole.type->members[i];
        const char *name = member->name ? member->name : "";
        char *path = format_text("%s%s%s", whole.path, whole.path[0] && name[0] ? "." : "", name);
        if (member->bits)
            leave_out(table, path, "a bit field");
        else if (member->is_hidden)
            leave_out(table, path, "not public");
        else
            add_part(table, hints,
                     (struct part){path, member->type_name, member->type,
                                   whole.offset + member->offset});
        free(path);
    }
}

static void add_elements(struct field_table *table, const struct field_hints *hints,
                         struct part array)
{
    const struct data_type *element = array.type->element;
    if (array.type->count > MOST_FLATTENED) {
        leave_out(table, array.path, "a long array, which suits a channel of its own");
        return;
    }
    for (uint64_t i = 0; i < array.type->count; i++) {
        char *path = format_text("%s[%" PRIu64 "]", array.path, i);
        add_part(table, hints,
                 (struct part){path, array.type_name, element, array.offset + i * element->size});
        free(path);
    }
}

static void add_part(struct field_table *table, const struct field_hints *hints, struct part part)
{
    const struct data_type *value = part.type;
    while (value->kind == DATA_ARRAY)
        value = value->element;
    bool is_array = value != part.type;

    if (is_array && part.type->size == 0)
        leave_out(table, part.path, "an array of unknown length");
    else if (value->kind == DATA_POINTER)
        leave_out(table, part.path, is_array ? "pointers" : "a pointer");
    else if (value->kind == DATA_UNION)
        leave_out(table, part.path, "a union");
    else if (is_array && (value->kind == DATA_STRUCT ||
                          (value->kind == DATA_CHAR && part.type->element != value)))
        add_elements(table, hints, part);
    else if (value->kind == DATA_STRUCT)
        add_members(table, hints, part);
    else if (!field_type_for(value, is_array))
        leave_out(table, part.path, "of a type that no field has");
    else if (table->field_count == MAX_FIELDS)
        leave_out(table, part.path, "past the most fields that a channel has");
    else
        add_field(table, hints, part, value);
}

static const char *without_keyword(const char *type)
{
    static const char *const keywords[] = {"struct ", "class ", "union "};
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (strncmp(type, keywords[i], strlen(keywords[i])) == 0)
            return type + strlen(keywords[i]);
    }
    return type;
}

bool field_table_make(struct field_table *table, struct debuginfo *info, const char *type,
                      const struct field_hints *hints, struct error *error)
{
    *table = (struct field_table){0};
    if (!debuginfo_has_types(info))
        return fail(error, "it has no debug information on structs; build it with -g");

    size_t count;
    const struct type_name *names = debuginfo_type_names(info, &count);
    const struct data_type *row = NULL;
    struct nearest nearest = {.typed = without_keyword(type)};
    for (size_t i = 0; i < count; i++) {
        nearest_offer(&nearest, names[i].name);
        if (strcmp(names[i].name, nearest.typed) != 0)
            continue;

        const struct data_type *found = debuginfo_named_type(info, i);
        table->has_namesake |= row && row->size != found->size;
        if (!row && found->size) {
            row = found;
            table->row = format_text("%s%s", names[i].keyword, names[i].name);
        }
    }
    if (!row) {
        error_set(error, VERDICT_ERROR, "its code uses no struct called %s", type);
        return nearest_suggest(&nearest, error);
    }

    char *name = identifier_for(nearest.typed);
    table->name = format_text("%s_fields", name);
    table->row_size = row->size;
    free(name);
    add_members(table, hints, (struct part){"", NULL, row, 0});
    return table->field_count || fail(error, "%s has no member that could be a field", table->row);
}

void field_table_free(struct field_table *table)
{
    for (size_t i = 0; i < table->line_count; i++) {
        free(table->lines[i].member);
        free(table->lines[i].name);
        free(table->lines[i].labels);
    }
    free(table->lines);
    free(table->row);
    free(table->name);
}

static void print_capitals(struct buffer *out, const char *word)
{
    for (; *word; word++)
        buffer_add_char(out, (char)toupper(*word));
}

static void print_field(struct buffer *out, const char *row, const struct table_line *line)
{
    if (strcmp(line->name, line->member) == 0)
        print_plain(out, "    {RTK_FIELD(%s, %s, RTK_", row, line->member);
    else
        print_plain(out, "    {RTK_FIELD_AS(\"%s\", %s, %s, RTK_", line->name, row, line->member);
    print_capitals(out, type_name(line->type));
    buffer_add_char(out, ')');

    if (line->role) {
        buffer_add_text(out, ", .role = RTK_");
        print_capitals(out, role_name(line->role));
    }
    if (line->labels)
        print_plain(out, ", .labels = \"%s\"", line->labels);
    if (line->scale)
        buffer_print(out, ", .scale = %s", float_text(line->scale, false).text);
    if (line->keys) {
        buffer_add_text(out, ", .keys = ");
        escape_json(out, line->keys, strlen(line->keys));
    }
    buffer_add_text(out, "},\n");
}

void field_table_print(struct buffer *out, const struct field_table *table)
{
    if (table->has_namesake)
        buffer_print(out,
                     "/* More than one struct has this name. This one has %" PRIu64 " bytes. */\n",
                     table->row_size);
    buffer_print(out, "static const rtk_field %s[] = {\n", table->name);
    for (size_t i = 0; i < table->line_count; i++) {
        const struct table_line *line = &table->lines[i];
        if (line->reason) {
            print_plain(out, "    /* %s is left out: %s. */", line->member, line->reason);
            buffer_add_char(out, '\n');
        } else {
            print_field(out, table->row, line);
        }
    }
    buffer_add_text(out, "};\n");
}

static void write_line(struct json_writer *json, const struct table_line *line)
{
    write_object(json, NULL);
    write_text(json, "member", line->member);
    if (line->reason) {
        write_text(json, "reason", line->reason);
    } else {
        write_text(json, "name", line->name);
        write_text(json, "type", type_name(line->type));
        write_natural(json, "offset", line->offset);
        write_natural(json, "size", line->size);
    }
    if (line->labels) {
        struct texts labels = {0};
        labels_split(&labels, line->labels);
        write_texts(json, "labels", &labels);
        texts_free(&labels);
    }
    if (line->scale)
        write_double(json, "scale", line->scale);
    if (line->role)
        write_text(json, "role", role_name(line->role));
    if (line->keys)
        write_text(json, "keys", line->keys);
    write_end(json);
}

void field_table_write(struct json_writer *json, const struct field_table *table)
{
    write_object(json, NULL);
    write_text(json, "type", table->row);
    write_natural(json, "size", table->row_size);
    for (int left_out = 0; left_out <= 1; left_out++) {
        write_array(json, left_out ? "left_out" : "fields");
        for (size_t i = 0; i < table->line_count; i++) {
            if (!table->lines[i].reason == !left_out)
                write_line(json, &table->lines[i]);
        }
        write_end(json);
    }
    write_end(json);
}
