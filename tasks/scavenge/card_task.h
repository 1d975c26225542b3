// The old-to-young task, which has a part for each block with dirty cards.
#ifndef TASKS_SCAVENGE_CARD_TASK_H
#define TASKS_SCAVENGE_CARD_TASK_H

#include "tasks/collector.h"

// The card tables must have been swapped.
void enqueue_card_task(collector *gc);

#endif
