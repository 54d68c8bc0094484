#include "parts.h"

#include <fnmatch.h>

#include "instances.h"

#define DEEPEST_NODE 1000
#define MOST_PARTS 4000000

struct walk {
    struct gltf *gltf;
    struct level_options *options;
    struct parts *parts;
};

static struct placement placement_of_units(struct units units)
{
    double s = units.scale;
    if (units.up == UP_Z)
        return (struct placement){{{s, 0, 0, 0}, {0, 0, s, 0}, {0, -s, 0, 0}}};
    if (units.up == UP_X)
        return (struct placement){{{0, -s, 0, 0}, {s, 0, 0, 0}, {0, 0, s, 0}}};
    return (struct placement){{{s, 0, 0, 0}, {0, s, 0, 0}, {0, 0, s, 0}}};
}

void place_vector(const struct placement *placement, struct aiVector3D local, double w,
                  double placed[3])
{
    for (int i = 0; i < 3; i++) {
        const double *row = placement->rows[i];
        placed[i] = row[0] * local.x + row[1] * local.y + row[2] * local.z + row[3] * w;
    }
}

bool is_mirrored(const struct placement *placement)
{
    const double(*m)[4] = placement->rows;
    return m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1]) -
               m[0][1] * (m[1][0] * m[2][2] - m[1][2] * m[2][0]) +
               m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]) <
           0;
}

static struct placement nest(const struct placement *parent, const struct aiMatrix4x4 *m)
{
    const struct aiVector3D columns[4] = {
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
    struct placement nested;
    for (int column = 0; column < 4; column++) {
        double placed[3];
        place_vector(parent, columns[column], column == 3, placed);
        for (int row = 0; row < 3; row++)
            nested.rows[row][column] = placed[row];
    }
    return nested;
}

/* Options outrank extras, and a later one an earlier. */
static void apply_selectors(struct level_options *options, struct part *part)
{
    for (size_t i = 0; i < options->selector_count; i++) {
        struct selector *selector = &options->selectors[i];
        if (fnmatch(selector->glob, part->node->mName.data, 0) != 0)
            continue;

        selector->matched = true;
        if (selector->purpose == SELECT_COLLISION)
            part->extras.collision = YES;
        else if (selector->purpose == SELECT_PLAY_AREA)
            part->extras.play_area = YES;
        else if (selector->purpose == SELECT_GROUPS)
            part->extras.hidden_from = selector->hidden_from;
        else
            part->extras.category = selector->category;
    }
}

/* A part for each instance of the node's mesh, or else just the one. */
static bool add_instances(struct walk *walk, const json_t *source, struct part part,
                          struct error *error)
{
    struct parts *parts = walk->parts;
    struct instances instances;
    bool good = instances_read(&instances, walk->gltf, source, error) &&
                (parts->count + instances.count <= MOST_PARTS ||
                 fail(error, "with its instances, the level has over %d parts", MOST_PARTS));

    if (instances.count == 0)
        *APPEND(parts->items, parts->count) = part;
    for (size_t i = 0; good && i < instances.count; i++) {
        struct aiMatrix4x4 transform = instance_transform(&instances, i);
        *APPEND(parts->items, parts->count) =
            (struct part){part.node, nest(&part.placement, &transform), part.extras};
    }
    instances_free(&instances);
    return good || fail_in(error, "node '%s'", part.node->mName.data);
}

/* `source` is what the node was made from in a glTF file, or NULL. assimp keeps the order of its
 * children, which a scene calls its nodes. */
static bool add_parts(struct walk *walk, const struct aiNode *node, const json_t *source,
                      struct part part, int depth, struct error *error)
{
    if (depth > DEEPEST_NODE)
        return fail(error, "its nodes are nested more than %d deep", DEEPEST_NODE);
    if (!read_node_extras(node, &part.extras, error))
        return false;

    part.node = node;
    part.placement = nest(&part.placement, &node->mTransformation);

    /* assimp names the root of an OBJ after the file, and a glob is not meant for that. */
    bool made_up = depth == 0 && node->mNumMeshes == 0 && walk->options->is_obj;
    if (!made_up)
        apply_selectors(walk->options, &part);
    walk->parts->collision_is_marked |= part.extras.collision == YES;
    if (!add_instances(walk, source, part, error))
        return false;

    const json_t *document = walk->gltf->document;
    const json_t *children =
        json_object_get(source, source == gltf_scene(document) ? "nodes" : "children");
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        const json_t *child = gltf_item(document, "nodes", json_array_get(children, i));
        if (!add_parts(walk, node->mChildren[i], child, part, depth + 1, error))
            return false;
    }
    return true;
}

bool list_parts(const struct aiScene *scene, struct gltf *gltf, struct level_options *options,
                struct parts *parts, struct error *error)
{
    /* A scene of one node has that for its root. For any other, assimp makes one up. */
    const json_t *source = gltf_scene(gltf->document);
    const json_t *top = json_object_get(source, "nodes");
    if (json_array_size(top) == 1)
        source = gltf_item(gltf->document, "nodes", json_array_get(top, 0));

    struct part above = {.placement = placement_of_units(options->units),
                         .extras.category = NO_CATEGORY};
    return add_parts(&(struct walk){gltf, options, parts}, scene->mRootNode, source, above, 0,
                     error);
}

bool part_collides(const struct parts *parts, const struct part *part)
{
    if (part->extras.collision != UNSAID)
        return part->extras.collision == YES;
    return !parts->collision_is_marked && part->extras.play_area != YES;
}
