/* The places at which a glTF node shows its mesh, by the extension EXT_mesh_gpu_instancing. */
#ifndef IMPORT_INSTANCES_H
#define IMPORT_INSTANCES_H

#include <assimp/types.h>

#include "gltf.h"

/* Zeroed is none: the mesh is shown once, at the node. */
struct instances {
    size_t count;
    struct buffer translations, rotations, scales; /* of floats; empty if not given */
};

/* The node may be NULL. Free them whether or not this succeeds. */
bool instances_read(struct instances *instances, struct gltf *gltf, const json_t *node,
                    struct error *error);
void instances_free(struct instances *instances);

/* From that instance's frame to its node's. */
struct aiMatrix4x4 instance_transform(const struct instances *instances, size_t index);

#endif
