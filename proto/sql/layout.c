#include "layout.h"

#include <strings.h>

#include "core/buffer.h"
#include "core/types.h"

enum {
    LONGEST_SPREAD_ARRAY = 16,
    MOST_FIELD_COLUMNS = 1990, /* SQLite takes 2000 in all */
};

static bool is_taken(const struct texts *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++) {
        if (strcasecmp(names->items[i], name) == 0)
            return true;
    }
    return false;
}

void sql_names_add(struct texts *names, const char *name)
{
    struct buffer unique = {0};
    buffer_add_text(&unique, name);
    while (is_taken(names, buffer_text(&unique)))
        buffer_add_char(&unique, '_');
    texts_add(names, "%s", buffer_text(&unique));
    buffer_free(&unique);
}

static bool is_same_column(const struct table_column *a, const struct table_column *b)
{
    return a->field && b->field && a->kind == b->kind && a->index == b->index &&
           (a->field->count == 1) == (b->field->count == 1) &&
           strcmp(a->field->name, b->field->name) == 0;
}

static void add_column(struct table_layout *layout, const char *name, struct table_column column)
{
    for (size_t i = 0; i < layout->count; i++) {
        if (is_same_column(&layout->columns[i], &column))
            return;
    }
    sql_names_add(&layout->names, name);
    *APPEND(layout->columns, layout->count) = column;
}

static void add_field(struct table_layout *layout, const struct field *field, bool may_spread)
{
    if (field->count == 1) {
        add_column(layout, field->name, (struct table_column){COLUMN_VALUE, field, 0});
    } else if (field->count > LONGEST_SPREAD_ARRAY || !may_spread) {
        add_column(layout, field->name, (struct table_column){COLUMN_ARRAY, field, 0});
    } else {
        for (uint32_t index = 0; index < field->count; index++) {
            char *name = format_text("%s_%u", field->name, index);
            add_column(layout, name, (struct table_column){COLUMN_VALUE, field, index});
            free(name);
        }
    }
}

void table_layout_begin(struct table_layout *layout)
{
    *layout = (struct table_layout){0};
    add_column(layout, "", (struct table_column){.kind = COLUMN_TRACE});
    add_column(layout, "frame", (struct table_column){.kind = COLUMN_FRAME});
}

void table_layout_add(struct table_layout *layout, const struct channel *channel)
{
    size_t spread = 0;
    for (uint32_t i = 0; i < channel->field_count; i++)
        spread += channel->fields[i].count > LONGEST_SPREAD_ARRAY ? 1 : channel->fields[i].count;

    for (uint32_t i = 0; i < channel->field_count; i++)
        add_field(layout, &channel->fields[i], spread <= MOST_FIELD_COLUMNS);
}

void table_layout_end(struct table_layout *layout)
{
    /* It is named last, so that a field called "trace" keeps its name. */
    struct texts *names = &layout->names;
    sql_names_add(names, "trace");
    free(names->items[COLUMN_TRACE]);
    names->items[COLUMN_TRACE] = names->items[--names->count];

    add_column(layout, "_row", (struct table_column){.kind = COLUMN_PLACE});
    add_column(layout, "_changed", (struct table_column){.kind = COLUMN_CHANGED});
}

void table_layout_free(struct table_layout *layout)
{
    texts_free(&layout->names);
    free(layout->columns);
    *layout = (struct table_layout){0};
}

static const char *value_type(const struct field *field)
{
    /* A value without a label is a number, so this column has no one type. */
    if (field->labels.count > 0)
        return "";
    if (field->scale != 0)
        return "REAL";

    switch (field->type) {
    case RTK_F32:
        return SINGLE_TYPE;
    case RTK_F64:
        return "REAL";
    case RTK_TEXT:
        return "TEXT";
    case RTK_BYTES:
        return "BLOB";
    default:
        return "INTEGER";
    }
}

static const char *column_type(const struct table_column *column, bool shows_trace)
{
    switch (column->kind) {
    case COLUMN_TRACE:
        return shows_trace ? "TEXT" : "TEXT HIDDEN";
    case COLUMN_FRAME:
        return "INTEGER";
    case COLUMN_VALUE:
        return value_type(column->field);
    case COLUMN_ARRAY:
        return "BLOB";
    default:
        return "INTEGER HIDDEN";
    }
}

char *table_layout_declaration(const struct table_layout *layout, bool shows_trace)
{
    /* A schema's names are identifiers, so none holds a quote. */
    struct buffer text = {0};
    buffer_add_text(&text, "CREATE TABLE channel");
    for (size_t i = 0; i < layout->count; i++)
        buffer_print(&text, "%c\"%s\" %s", i ? ',' : '(', layout->names.items[i],
                     column_type(&layout->columns[i], shows_trace));
    buffer_add_char(&text, ')');
    return buffer_text(&text);
}
