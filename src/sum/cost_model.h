/* How long sums take, roughly: enough to choose between the CPU and the cards. */
#ifndef MILU_SUM_COST_MODEL_H
#define MILU_SUM_COST_MODEL_H

#include "base/card.h"
#include "sum/sum.h"

/* Whether Bellard's formula is faster in doubles than in integers on this card. */
bool cost_model_fast_doubles(const struct card *card);

/* Seconds for one unit of the job, with the context's threads and instruction set. */
double cost_model_cpu(const struct context *context, const struct sum_job *job);

/* Seconds for one unit of the job. NULL stands for the fastest card measured. */
double cost_model_card(const struct card *card, const struct sum_job *job);

/* Whether the fastest card would beat the CPU, start-up included. Does not load the driver. */
bool cost_model_card_could_pay(const struct context *context, const struct sum_job *job);

/* How many of these to use when the user has not named them: one, for a job that is over before
 * a second card would have started. */
int cost_model_cards_to_start(const struct device_choice *workers, const struct sum_job *job);

#endif
