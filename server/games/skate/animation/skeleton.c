#include "animation/skeleton.h"

/* Name, parent, opposite, and offset from the parent in meters. */
static const rtk_skeleton_joint joints[SKATE_JOINTS] = {
    {"pelvis", -1, JOINT_PELVIS, {0, 0.98f, 0}},
    {"spine", JOINT_PELVIS, JOINT_SPINE, {0, 0.12f, 0}},
    {"chest", JOINT_SPINE, JOINT_CHEST, {0, 0.30f, 0}},
    {"neck", JOINT_CHEST, JOINT_NECK, {0, 0.10f, 0}},
    {"head", JOINT_NECK, JOINT_HEAD, {0, 0.13f, 0}},
    {"crown", JOINT_HEAD, JOINT_CROWN, {0, 0.12f, 0}},

    {"left_shoulder", JOINT_CHEST, JOINT_RIGHT_SHOULDER, {0.19f, 0.03f, 0}},
    {"left_elbow", JOINT_LEFT_SHOULDER, JOINT_RIGHT_ELBOW, {0, -0.30f, 0}},
    {"left_wrist", JOINT_LEFT_ELBOW, JOINT_RIGHT_WRIST, {0, -0.26f, 0}},
    {"left_fingers", JOINT_LEFT_WRIST, JOINT_RIGHT_FINGERS, {0, -0.10f, 0}},

    {"right_shoulder", JOINT_CHEST, JOINT_LEFT_SHOULDER, {-0.19f, 0.03f, 0}},
    {"right_elbow", JOINT_RIGHT_SHOULDER, JOINT_LEFT_ELBOW, {0, -0.30f, 0}},
    {"right_wrist", JOINT_RIGHT_ELBOW, JOINT_LEFT_WRIST, {0, -0.26f, 0}},
    {"right_fingers", JOINT_RIGHT_WRIST, JOINT_LEFT_FINGERS, {0, -0.10f, 0}},

    {"left_hip", JOINT_PELVIS, JOINT_RIGHT_HIP, {0.09f, -0.06f, 0}},
    {"left_knee", JOINT_LEFT_HIP, JOINT_RIGHT_KNEE, {0, -0.42f, 0}},
    {"left_ankle", JOINT_LEFT_KNEE, JOINT_RIGHT_ANKLE, {0, -0.42f, 0}},
    {"left_toe", JOINT_LEFT_ANKLE, JOINT_RIGHT_TOE, {0, -SKATE_ANKLE_HEIGHT, 0.14f}},

    {"right_hip", JOINT_PELVIS, JOINT_LEFT_HIP, {-0.09f, -0.06f, 0}},
    {"right_knee", JOINT_RIGHT_HIP, JOINT_LEFT_KNEE, {0, -0.42f, 0}},
    {"right_ankle", JOINT_RIGHT_KNEE, JOINT_LEFT_ANKLE, {0, -0.42f, 0}},
    {"right_toe", JOINT_RIGHT_ANKLE, JOINT_LEFT_TOE, {0, -SKATE_ANKLE_HEIGHT, 0.14f}},
};

const rtk_skeleton skate_skeleton = {joints, SKATE_JOINTS};

const rtk_attribute skate_attributes[SKATE_ATTRIBUTES] = {
    {"left_contact", ATTRIBUTE_RIGHT_CONTACT},
    {"right_contact", ATTRIBUTE_LEFT_CONTACT},
    {"recoil", ATTRIBUTE_RECOIL},
};
