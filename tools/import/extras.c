#include "extras.h"

#include <string.h>
#include <strings.h>

#include "core/memory.h"
#include "map/map.h"

/* An extra's value, whichever of the two libraries read it. */
struct extra {
    bool present;
    double number;    /* NaN if it is none; true and false are 1 and 0 */
    const char *text; /* NULL if it is none */
};

static struct extra extra_of_entry(const struct aiMetadataEntry *entry)
{
    switch (entry->mType) {
    case AI_BOOL:
        return (struct extra){true, *(const bool *)entry->mData, NULL};
    case AI_INT32:
        return (struct extra){true, *(const int32_t *)entry->mData, NULL};
    case AI_UINT64:
        return (struct extra){true, (double)*(const uint64_t *)entry->mData, NULL};
    case AI_FLOAT:
        return (struct extra){true, *(const float *)entry->mData, NULL};
    case AI_DOUBLE:
        return (struct extra){true, *(const double *)entry->mData, NULL};
    case AI_AISTRING:
        return (struct extra){true, NAN, ((const struct aiString *)entry->mData)->data};
    default:
        return (struct extra){true, NAN, NULL};
    }
}

static struct extra metadata_extra(const struct aiMetadata *data, const char *key)
{
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        if (data->mValues[i].mData && strcasecmp(data->mKeys[i].data, key) == 0)
            return extra_of_entry(&data->mValues[i]);
    }
    return (struct extra){0};
}

static struct extra node_extra(const struct aiNode *node, const char *key)
{
    return metadata_extra(node->mMetaData, key);
}

double metadata_number(const struct aiMetadata *data, const char *key)
{
    struct extra extra = metadata_extra(data, key);
    return extra.present ? extra.number : NAN;
}

static struct extra json_extra(const json_t *owner, const char *key)
{
    const json_t *value = json_object_get(json_object_get(owner, "extras"), key);
    return (struct extra){value != NULL, json_is_number(value) ? json_number_value(value) : NAN,
                          json_string_value(value)};
}

bool parse_up_axis(const char *text, enum up_axis *up)
{
    static const char *const names[] = {[UP_X] = "x", [UP_Y] = "y", [UP_Z] = "z"};
    for (enum up_axis axis = UP_X; text && axis <= UP_Z; axis++) {
        if (strcasecmp(text, names[axis]) == 0) {
            *up = axis;
            return true;
        }
    }
    return false;
}

static uint8_t group_named(const char *name, size_t length)
{
    static const char *const names[] = {"skater", "checkpoint", "crowd"}; /* by bit */
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strlen(names[i]) == length && strncasecmp(name, names[i], length) == 0)
            return (uint8_t)(1 << i);
    }
    return 0;
}

bool parse_groups(const char *text, uint8_t *hidden_from)
{
    static const char separators[] = ", ";
    *hidden_from = RTK_ALL_GROUPS;
    while (text && *(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        uint8_t group = group_named(text, length);
        if (!group)
            return false;
        *hidden_from &= (uint8_t)~group;
        text += length;
    }
    return *hidden_from != RTK_ALL_GROUPS;
}

static bool read_groups(const struct aiNode *node, uint8_t *hidden_from, struct error *error)
{
    struct extra extra = node_extra(node, "collides_with");
    return !extra.present || parse_groups(extra.text, hidden_from) ||
           fail(error,
                "node '%s': the extra 'collides_with' must be a text with some of " GROUP_NAMES,
                node->mName.data);
}

static bool read_answer(const struct aiNode *node, const char *key, enum answer *answer,
                        struct error *error)
{
    struct extra extra = node_extra(node, key);
    if (!extra.present)
        return true;
    if (extra.number != 0 && extra.number != 1)
        return fail(error, "node '%s': the extra '%s' must be true or false", node->mName.data,
                    key);

    *answer = extra.number == 1 ? YES : NO;
    return true;
}

static bool read_category(const struct aiNode *node, int *category, struct error *error)
{
    struct extra extra = node_extra(node, "surface");
    if (!extra.present)
        return true;
    if (!(extra.number >= 0 && extra.number < RTK_MAP_CATEGORIES) ||
        extra.number != floor(extra.number))
        return fail(error, "node '%s': the extra 'surface' must be a whole number from 0 to %d",
                    node->mName.data, RTK_MAP_CATEGORIES - 1);

    *category = (int)extra.number;
    return true;
}

bool read_node_extras(const struct aiNode *node, struct node_extras *extras, struct error *error)
{
    return read_answer(node, "collision", &extras->collision, error) &&
           read_answer(node, "play_area", &extras->play_area, error) &&
           read_groups(node, &extras->hidden_from, error) &&
           read_category(node, &extras->category, error);
}

static bool take_units(struct extra scale, struct extra up, struct units *units,
                       struct error *error)
{
    if (scale.present && units->scale == 0) {
        if (!(scale.number >= SMALLEST_SCALE && scale.number <= LARGEST_SCALE))
            return fail(error, "the extra 'scale' must be a number from %g to %g; or give --scale",
                        SMALLEST_SCALE, LARGEST_SCALE);
        units->scale = scale.number;
    }
    if (up.present && units->up == UP_UNSAID && !parse_up_axis(up.text, &units->up))
        return fail(error, "the extra 'up' must be \"x\", \"y\" or \"z\"; or give --up");
    return true;
}

/* assimp keeps the extras of nodes only. */
static bool read_gltf_units(const json_t *document, struct units *units, struct error *error)
{
    const json_t *owners[] = {gltf_scene(document), json_object_get(document, "asset"), document};
    bool taken = true;
    for (size_t i = 0; taken && i < COUNT_OF(owners); i++)
        taken =
            take_units(json_extra(owners[i], "scale"), json_extra(owners[i], "up"), units, error);
    return taken;
}

bool read_units(const struct gltf *gltf, const struct aiScene *scene, struct units *units,
                struct error *error)
{
    const struct aiNode *root = scene->mRootNode;
    bool taken = read_gltf_units(gltf->document, units, error);
    for (unsigned i = 0; taken && i <= root->mNumChildren; i++) {
        const struct aiNode *node = i == 0 ? root : root->mChildren[i - 1];
        taken = take_units(node_extra(node, "scale"), node_extra(node, "up"), units, error);
    }
    return taken;
}
