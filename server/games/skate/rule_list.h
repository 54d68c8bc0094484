/* The one list of thresholds: name, default, least, most, help. Whoever includes it first defines
 * WHOLE and REAL, to make a struct, its defaults, its reader or the settings. */

WHOLE(min_measurements, 120, 0, 100000, "publications since a teleport before a checkpoint saves")
WHOLE(min_state_age, 15, 0, 100000, "a state must be older than this many frames to save")
WHOLE(save_cooldown, 20, 0, 100000, "updates after a save that cannot save")
REAL(min_spacing, 1.5, 0, 1000, "least distance from the root to every checkpoint, in m")
REAL(candidate_lift, 0.2, 0, 2, "height of a riding candidate above the board, in m")
REAL(heading_speed_squared, 0.25, 0, 10000, "squared speed over which velocity gives the heading")
REAL(heading_level_squared, 0.9, 0, 1, "and the squared horizontal share that it must exceed")

REAL(ray_lift, 0.1, 0, 2, "the ground ray starts this far above the candidate, in m")
REAL(ray_length, 10, 0, 1000, "length of the ground ray, in m")
REAL(max_drop, 1.0, 0, 1000, "the ground must be within this of the ray's start, in m")
REAL(min_normal_y, 0.75, 0, 1, "least Y of the ground's normal")
REAL(capsule_radius, 0.5, 0, 5, "radius of the capsule that must be clear, in m")
REAL(capsule_height, 0.4, 0, 5, "distance between the centers of its spheres, in m")
WHOLE(edge_limit, 40, 0, 256, "how many authored edges the edge test looks at")
REAL(edge_reach, 0.3, 0, 10, "half the width and depth of the edge test's box, in m")
REAL(edge_height, 0.6, 0, 10, "half the height of the edge test's box, in m")
REAL(edge_distance_squared, 0.09, 0, 100, "an edge at a squared distance under this rejects")
REAL(pedestrian_radius, 1, 0, 100, "a pedestrian within this rejects, in m")
REAL(vehicle_radius, 2, 0, 100, "a vehicle within this rejects, in m")

WHOLE(repeat_frames, 120, 0, 100000, "a bail this soon after a current recovery skips current")
WHOLE(newest_penalty, 100, 0, 100000, "taken from the newest checkpoint's score")
WHOLE(recent_age, 5, 0, 32, "checkpoints older than this are stale")
WHOLE(stale_penalty, 200, 0, 100000, "taken from a stale checkpoint's score")

WHOLE(wipeout_frames, 120, 1, 3600, "longest wipeout; it ends sooner if the ragdoll comes to rest")
WHOLE(countdown_frames, 30, 1, 3600, "frames from the wipeout's end to the recovery")
REAL(hard_hit_speed, 4.5, 0, 100, "running into something faster than this is a bail, in m/s")
REAL(hard_landing_speed, 9.5, 0, 100, "landing faster than this is a bail, in m/s")

#undef WHOLE
#undef REAL
