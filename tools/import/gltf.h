/* Reads the parts of a glTF file that assimp leaves out. */
#ifndef IMPORT_GLTF_H
#define IMPORT_GLTF_H

#include <jansson.h>

#include "core/buffer.h"

struct gltf {
    const char *path;
    json_t *document;       /* NULL if the file is not glTF. All its numbers are reals */
    struct buffer *buffers; /* each is read when it is first needed */
};

/* It borrows the path. */
void gltf_open(struct gltf *gltf, const char *path);
void gltf_close(struct gltf *gltf);

/* The item of a top-level list, such as "nodes", that a JSON number points at. Or NULL. */
const json_t *gltf_item(const json_t *document, const char *list, const json_t *index);

/* The scene that the file shows, or NULL. */
const json_t *gltf_scene(const json_t *document);

/* Replaces `floats` with the values of an accessor whose items have `width` numbers each. */
bool gltf_read_floats(struct gltf *gltf, const json_t *accessor, size_t width,
                      struct buffer *floats, struct error *error);

#endif
