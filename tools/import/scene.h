/* Opens a file with assimp. */
#ifndef IMPORT_SCENE_H
#define IMPORT_SCENE_H

#include <assimp/scene.h>

#include "core/error.h"

/* The scene is validated, and its polygons are cut into triangles. Release it with
 * aiReleaseImport(). Some damaged files crash assimp: the process then says so and exits with 2. */
const struct aiScene *open_scene(const char *path, struct error *error);

/* Whatever the letter case. */
bool has_extension(const char *path, const char *extension);

#endif
