#include "instances.h"

#include <assert.h>
#include <assimp/cimport.h>

static bool read_attribute(struct instances *instances, struct gltf *gltf, const json_t *attributes,
                           const char *name, size_t width, struct buffer *floats,
                           struct error *error)
{
    const json_t *index = json_object_get(attributes, name);
    if (!index)
        return true;
    if (!gltf_read_floats(gltf, gltf_item(gltf->document, "accessors", index), width, floats,
                          error))
        return fail_in(error, "the %s of its instances", name);

    size_t count = floats->size / sizeof(float) / width;
    if (instances->count && instances->count != count)
        return fail(error, "it has %zu instances, but a %s for %zu", instances->count, name, count);
    instances->count = count;
    return true;
}

bool instances_read(struct instances *instances, struct gltf *gltf, const json_t *node,
                    struct error *error)
{
    const json_t *extensions = json_object_get(node, "extensions");
    const json_t *given =
        json_object_get(json_object_get(extensions, "EXT_mesh_gpu_instancing"), "attributes");
    *instances = (struct instances){0};
    return read_attribute(instances, gltf, given, "TRANSLATION", 3, &instances->translations,
                          error) &&
           read_attribute(instances, gltf, given, "ROTATION", 4, &instances->rotations, error) &&
           read_attribute(instances, gltf, given, "SCALE", 3, &instances->scales, error);
}

void instances_free(struct instances *instances)
{
    buffer_free(&instances->translations);
    buffer_free(&instances->rotations);
    buffer_free(&instances->scales);
}

static void copy_if_given(float *item, size_t size, const struct buffer *floats, size_t index)
{
    if (floats->size)
        memcpy(item, floats->data + index * size, size);
}

struct aiMatrix4x4 instance_transform(const struct instances *instances, size_t index)
{
    assert(index < instances->count);
    float place[3] = {0, 0, 0}, turn[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    copy_if_given(place, sizeof place, &instances->translations, index);
    copy_if_given(turn, sizeof turn, &instances->rotations, index);
    copy_if_given(scale, sizeof scale, &instances->scales, index);

    struct aiQuaternion rotation = {.w = turn[3], .x = turn[0], .y = turn[1], .z = turn[2]};
    struct aiMatrix3x3 m;
    aiQuaternionNormalize(&rotation);
    aiMatrix3FromQuaternion(&m, &rotation);
    return (struct aiMatrix4x4){m.a1 * scale[0],
                                m.a2 * scale[1],
                                m.a3 * scale[2],
                                place[0],
                                m.b1 * scale[0],
                                m.b2 * scale[1],
                                m.b3 * scale[2],
                                place[1],
                                m.c1 * scale[0],
                                m.c2 * scale[1],
                                m.c3 * scale[2],
                                place[2],
                                0,
                                0,
                                0,
                                1};
}
