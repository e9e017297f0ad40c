/* Two series of Jorge Zuniga (2024), as they stand in y-cruncher's collection of formulas. They
 * gain 3.59 and 6.13 digits a term. The first is
 *
 *                1          1794 k - 297     k        j (2j - 1)
 *     log 2  =  ---  sum  -------------- * prod  ---------------------
 *                2   k>=1   k (2k - 1)      j=1  216 (6j - 1)(6j - 5)
 */
#include "constants/log2.h"

const struct series log2_series = {
    .a = {COEFFICIENTS(-297, 1794)},
    .p = {COEFFICIENTS(1), FACTORS({1, 0}, {2, -1})},
    .q = {COEFFICIENTS(27), FACTORS({6, -1}, {6, -5})},
    .twos = 3,
    .checksum = 0xdfc846b5ae16c5c,
};

const struct series log2_second_series = {
    .a = {COEFFICIENTS(-295245, 4353342, -15397068, 13885704)},
    .p = {COEFFICIENTS(1), FACTORS({1, 0}, {2, -1}, {6, -1}, {6, -5})},
    .q = {COEFFICIENTS(1215), FACTORS({10, -1}, {10, -3}, {10, -7}, {10, -9})},
    .twos = 3,
    .checksum = 0xaba8ee037914b6d,
};
