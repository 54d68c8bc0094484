/* Names as authoring tools write them. */
#ifndef IMPORT_CLIPS_NAMES_H
#define IMPORT_CLIPS_NAMES_H

#include "animation/linker.h"
#include "pool.h"

/* The nearest thing to the name that a set can hold and that is not taken: "Armature|Walk" becomes
 * "Armature_Walk", and a second one "Armature_Walk_2". It lives in the pool. */
const char *usable_name(const char *name, rtk_names taken, struct pool *pool);

/* The one whose name differs only by left for right, or L for R; or else the same index. */
uint32_t opposite_by_name(rtk_names names, uint32_t index);

#endif
