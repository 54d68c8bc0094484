#include "figure.h"

/* 1.75 m and 72 kg. The wrists are at a height of 0.87 m and the ankles at 0.08 m. */
const skate_limb skate_limbs[SKATE_LIMBS] = {
    [SKATE_PELVIS] = {-1, {0, 0.98f, 0}, {0, 0.98f, 0}, 0.03f, 0.13f, 14},
    [SKATE_CHEST] = {SKATE_PELVIS, {0, 1.10f, 0}, {0, 1.29f, 0}, 0.09f, 0.14f, 20},
    [SKATE_HEAD] = {SKATE_CHEST, {0, 1.50f, 0}, {0, 1.63f, 0}, 0.02f, 0.10f, 5},
    [SKATE_LEFT_UPPER_ARM] =
        {SKATE_CHEST, {0.19f, 1.43f, 0}, {0.19f, 1.28f, 0}, 0.13f, 0.05f, 2.5f},
    [SKATE_LEFT_FOREARM] =
        {SKATE_LEFT_UPPER_ARM, {0.19f, 1.13f, 0}, {0.19f, 0.98f, 0}, 0.14f, 0.05f, 2},
    [SKATE_RIGHT_UPPER_ARM] =
        {SKATE_CHEST, {-0.19f, 1.43f, 0}, {-0.19f, 1.28f, 0}, 0.13f, 0.05f, 2.5f},
    [SKATE_RIGHT_FOREARM] =
        {SKATE_RIGHT_UPPER_ARM, {-0.19f, 1.13f, 0}, {-0.19f, 0.98f, 0}, 0.14f, 0.05f, 2},
    [SKATE_LEFT_THIGH] = {SKATE_PELVIS, {0.09f, 0.92f, 0}, {0.09f, 0.71f, 0}, 0.18f, 0.07f, 7.5f},
    [SKATE_LEFT_SHIN] =
        {SKATE_LEFT_THIGH, {0.09f, 0.50f, 0}, {0.09f, 0.26f, 0}, 0.20f, 0.06f, 4.5f},
    [SKATE_RIGHT_THIGH] =
        {SKATE_PELVIS, {-0.09f, 0.92f, 0}, {-0.09f, 0.71f, 0}, 0.18f, 0.07f, 7.5f},
    [SKATE_RIGHT_SHIN] =
        {SKATE_RIGHT_THIGH, {-0.09f, 0.50f, 0}, {-0.09f, 0.26f, 0}, 0.20f, 0.06f, 4.5f},
};
