/* The built-in skater's skeleton. Its joints are where the ragdoll's are (figure.h). */
#ifndef SKATE_ANIMATION_SKELETON_H
#define SKATE_ANIMATION_SKELETON_H

#include "animation/clip.h"

#define SKATE_ANKLE_HEIGHT 0.08f

enum skate_joint_id {
    JOINT_PELVIS,
    JOINT_SPINE,
    JOINT_CHEST,
    JOINT_NECK,
    JOINT_HEAD,
    JOINT_CROWN,
    JOINT_LEFT_SHOULDER,
    JOINT_LEFT_ELBOW,
    JOINT_LEFT_WRIST,
    JOINT_LEFT_FINGERS,
    JOINT_RIGHT_SHOULDER,
    JOINT_RIGHT_ELBOW,
    JOINT_RIGHT_WRIST,
    JOINT_RIGHT_FINGERS,
    JOINT_LEFT_HIP,
    JOINT_LEFT_KNEE,
    JOINT_LEFT_ANKLE,
    JOINT_LEFT_TOE,
    JOINT_RIGHT_HIP,
    JOINT_RIGHT_KNEE,
    JOINT_RIGHT_ANKLE,
    JOINT_RIGHT_TOE,
    SKATE_JOINTS
};

enum skate_attribute_id {
    ATTRIBUTE_LEFT_CONTACT, /* 1 while the foot stands on the deck, or when on foot on the ground */
    ATTRIBUTE_RIGHT_CONTACT,
    ATTRIBUTE_RECOIL, /* bumps only: how far the body is thrown, from 0 to about 1 */
    SKATE_ATTRIBUTES
};

extern const rtk_skeleton skate_skeleton;
extern const rtk_attribute skate_attributes[SKATE_ATTRIBUTES];

#endif
