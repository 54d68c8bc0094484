#include <string.h>

#include "animation/animator.h"
#include "animation/clips.h"
#include "animation/link.h"
#include "slow_solver.h"
#include "test.h"

static const rtk_blend_tree *open_bump_tree(skate_animator *animator)
{
    rtk_refusal refusal;
    ck_assert_msg(skate_animator_open(animator, NULL, 0, &refusal), "%s", refusal.reason);
    const rtk_animation *animation = animator->player.animation;
    return &animation->trees[rtk_find_tree(animation->source, "bump")];
}

static void check_weights(const rtk_blend_tree *tree, const rtk_child_source *children,
                          const float *point, bool inside)
{
    double expected[SKATE_BUMP_CLIPS] = {0};
    slow_weights(&tree->space, point, expected);

    rtk_weights found = rtk_blend_space_weights(&tree->space, point);
    double sum = 0, rebuilt[3] = {0};
    for (uint32_t i = 0; i < found.count; i++) {
        EXPECT(found.weights[i] >= 0, "a weight is negative");
        EXPECT(fabs(found.weights[i] - expected[found.children[i]]) < 1e-6, "the solvers differ");
        sum += found.weights[i];
        for (int axis = 0; axis < 3; axis++)
            rebuilt[axis] += found.weights[i] * children[found.children[i]].point[axis];
    }

    EXPECT(fabs(sum - 1) < 1e-6, "the weights sum to %g", sum);
    for (int axis = 0; inside && axis < 3; axis++)
        EXPECT(fabs(rebuilt[axis] - point[axis]) < 1e-6, "the point is not rebuilt");
}

static void check_poses(const rtk_blend_tree *tree, const float *point)
{
    float parameters[RTK_MAX_PARAMETERS] = {0};
    for (int axis = 0; axis < 3; axis++)
        parameters[tree->parameters[axis]] = point[axis];
    rtk_mix mix;
    rtk_mix_tree(tree, parameters, &mix);

    for (int step = 0; step <= 7; step++) {
        rtk_joint_pose pose[SKATE_JOINTS];
        rtk_mix_pose(&mix, (float)step / 7, SKATE_JOINTS, pose);
        for (int i = 0; i < SKATE_JOINTS; i++) {
            EXPECT(fabsf(rtk_quat_dot(pose[i].rotation, pose[i].rotation) - 1) < 1e-5f, "not unit");
            EXPECT(rtk_vec3_is_finite(pose[i].translation) && rtk_vec3_is_finite(pose[i].scale),
                   "not finite");
        }
    }
}

TEST(all_243_probes_give_the_slow_solvers_weights_and_sound_poses)
{
    static const float outside[][3] = {{0.5f, 3, 0.25f}, {-2, -0.3f, 0.6f}, {7, -4, -5}};
    skate_animator animator;
    const rtk_blend_tree *tree = open_bump_tree(&animator);
    const rtk_animation *animation = animator.player.animation;
    const rtk_child_source *children = animation->source->trees[tree - animation->trees].children;
    ck_assert_uint_eq(tree->child_count, 26);
    int probes = 0;

    for (uint32_t i = 0; i < tree->space.simplex_count; i++) {
        float center[3] = {0};
        for (int corner = 0; corner <= RTK_MAX_CORNERS; corner++, probes++) {
            const float *point = center;
            if (corner < RTK_MAX_CORNERS)
                point = children[tree->space.simplices[i].children[corner]].point;
            check_weights(tree, children, point, true);
            check_poses(tree, point);
            for (int axis = 0; axis < 3; axis++)
                center[axis] += point[axis] / RTK_MAX_CORNERS;
        }
    }
    for (size_t i = 0; i < COUNT(outside); i++, probes++) {
        check_weights(tree, children, outside[i], false);
        check_poses(tree, outside[i]);
    }

    ck_assert_int_eq(probes, 243);
    skate_animator_close(&animator);
}

static uint32_t face_of(const rtk_simplex *simplex, int left_out)
{
    uint32_t children = 0;
    for (int corner = 0; corner < RTK_MAX_CORNERS; corner++)
        children |= corner == left_out ? 0 : UINT32_C(1) << simplex->children[corner];
    return children;
}

/* The box has 16 triangles at either end, and 8 walls of two each. Any other face that no neighbor
 * shares would be a seam, across which the weights jump. */
TEST(neighboring_tetrahedra_agree_on_their_faces)
{
    skate_animator animator;
    const rtk_blend_space *space = &open_bump_tree(&animator)->space;
    int faces = (int)space->simplex_count * RTK_MAX_CORNERS;
    int unshared = 0;

    for (int i = 0; i < faces; i++) {
        int uses = 0;
        for (int k = 0; k < faces; k++)
            uses += face_of(&space->simplices[i / 4], i % 4) ==
                    face_of(&space->simplices[k / 4], k % 4);
        EXPECT(uses <= 2, "face %d is used %d times", i, uses);
        unshared += uses == 1;
    }
    ck_assert_int_eq(unshared, 2 * 16 + 8 * 2);
    skate_animator_close(&animator);
}

static void expect_one_hemisphere(const rtk_clip *a, const rtk_clip *b)
{
    for (int step = 0; step <= 10; step++) {
        rtk_joint_pose first[SKATE_JOINTS], second[SKATE_JOINTS];
        rtk_clip_sample(a, SKATE_JOINTS, a->length * (float)step / 10, first);
        rtk_clip_sample(b, SKATE_JOINTS, b->length * (float)step / 10, second);
        for (int i = 0; i < SKATE_JOINTS; i++)
            EXPECT(rtk_quat_dot(first[i].rotation, second[i].rotation) > 0.3f, "%s, %s: joint %d",
                   a->name, b->name, i);
    }
}

TEST(the_clips_of_every_space_keep_to_one_hemisphere)
{
    skate_animator animator;
    open_bump_tree(&animator);
    const rtk_animation *animation = animator.player.animation;

    for (const rtk_blend_tree *tree = animation->trees; tree->type != RTK_TREE_CLIP; tree++) {
        for (uint32_t i = 0; tree->type == RTK_TREE_SPACE && i < tree->child_count; i++) {
            for (uint32_t k = 0; k < i; k++)
                expect_one_hemisphere(tree->children[i]->clip, tree->children[k]->clip);
        }
    }
    skate_animator_close(&animator);
}

TEST(mirroring_twice_gives_back_every_keyframe)
{
    skate_animator animator;
    open_bump_tree(&animator);
    const rtk_animation_source *set = animator.player.animation->source;

    for (const rtk_clip *clip = set->clips; clip < set->clips + set->clip_count; clip++) {
        for (uint32_t key = 0; key < clip->keyframe_count; key++) {
            const rtk_joint_pose *original = clip->poses + key * SKATE_JOINTS;
            rtk_joint_pose pose[SKATE_JOINTS];
            memcpy(pose, original, sizeof pose);

            rtk_pose_mirror(&set->skeleton, pose);
            EXPECT(memcmp(pose, original, sizeof pose) != 0, "%s is unchanged", clip->name);
            rtk_pose_mirror(&set->skeleton, pose);
            for (int i = 0; i < SKATE_JOINTS; i++) {
                EXPECT(memcmp(&pose[i].rotation, &original[i].rotation, sizeof(rtk_quat)) == 0 &&
                           rtk_distance(pose[i].translation, original[i].translation) == 0,
                       "%s, joint %d", clip->name, i);
            }
        }
    }
    skate_animator_close(&animator);
}
