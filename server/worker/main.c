/* retick-worker MODULE: the process that a game runs in. */
#include "worker.h"

int main(int argc, char **argv)
{
    return worker_main(&(struct worker_hooks){0}, argc, argv);
}
