/* The revisions of the game. Each old one is kept so that its traces still match. */
#ifndef SHOOTER_REVISION_H
#define SHOOTER_REVISION_H

typedef enum revision {
    /* Links have square hulls. The pilot routes only by the walls in sight, and its envelopes take
     * no account of walls or of the camera's limits. */
    REVISION_FIRST = 1,
    REVISION_NEWEST,
} revision;

#endif
