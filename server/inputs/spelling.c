#include "spelling.h"

#include "parse/table.h"

const struct channel *channel_like(const struct schema *schema, const char *name)
{
    const struct channel *channel = schema_channel(schema, name);
    for (uint32_t i = 0; !channel && i < schema->count; i++) {
        if (rtk_same_name(schema->channels[i].name, name))
            channel = &schema->channels[i];
    }
    return channel;
}

const struct field *field_like(const struct channel *channel, const char *name)
{
    const struct field *field = channel_field(channel, name);
    for (uint32_t i = 0; !field && i < channel->field_count; i++) {
        if (rtk_same_name(channel->fields[i].name, name))
            field = &channel->fields[i];
    }
    return field;
}
