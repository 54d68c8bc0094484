/* An FBX file states its axes and its unit. assimp applies them from version 5.4 on, and ignores
 * them before that. */
#ifndef IMPORT_FBX_H
#define IMPORT_FBX_H

#include <assimp/scene.h>
#include <stdbool.h>

/* Gives an FBX scene's root the transform to meters with Y up, in place of whatever assimp gave it.
 * Where the user has stated the scale or the up axis, that part is left to the caller. Any other
 * scene stays as it is. Returns the scale that it applied. */
float fbx_set_root(const struct aiScene *scene, bool scale_is_stated, bool up_is_stated);

#endif
