/* A card that is too small for its numbers, as the CPU plays it. */
#include <stdlib.h>

#include "support/host_card.h"
#include "support/tier_cases.h"

int main(void) {
    return tier_cases_run(&host_card_table, getenv("MILU_TEST_FULL") ? 8 : 1);
}
