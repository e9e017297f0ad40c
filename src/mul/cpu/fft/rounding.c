/* A coefficient with an error e rounds wrongly when |e| > 1/2, and then shows a distance of 1 - |e|
 * or more from the nearest integer. So if no distance exceeds d, a wrong result needs an error of
 * at least 1 - d. The test rules that out for the two ways in which errors arise. Let u = 2^-53.
 *
 * Spread errors. A rounding in a forward transform, or early in the inverse, reaches many
 * coefficients with all phases. Such errors are samples of one distribution, and the distances show
 * its width. With d < 1/3, a wrong result needs one sample that is twice as large as any that
 * rounded rightly, and none between them.
 *
 * Local errors. A coefficient c also has an error of its own, in proportion to c. It comes from the
 * last passes, where c is held by a few doubles, and from the rounded roots and scale, which act on
 * the whole product as a gain. No other distance shows it if c stands alone, as it does when one
 * operand mirrors the other. Its deviation, measured on such operands, is 1.5 u |c| with fused
 * multiply-adds and 1.9 u |c| without. A panel of peak P is taken only if eight deviations fall
 * short of the error that a wrong result needs:
 *
 *     d + 12 u P <= 1, or d + 15 u P <= 1.
 *
 * That also keeps P below 2^50. Random operands, whose plan holds u P near 0.05 and d near 0.2 at
 * worst, are refused in about one product of a thousand, or fewer.
 *
 * This is evidence and not proof. The bound that holds for all operands is a multiple of u |a| |b|,
 * for the Euclidean norms of the digits, and it exceeds 1/2 for random ones too. Operands can be
 * built to reach it unseen: mirror them and negate the middle half of one, so that a huge
 * coefficient cancels and its local error does not. So every user of the FFT has an exact check
 * behind it: a run has those of arith/checked.h, and milu_mul has residue54.h. */
#include "mul/cpu/fft/rounding.h"

#define DISTANCE_BOUND (1.0 / 3)

/* In units of u P. Two lanes may be the portable kernel, which has no fused multiply-add. */
#define LOCAL_ERROR_FUSED 12.0
#define LOCAL_ERROR_UNFUSED 15.0

bool fft_rounding_is_sound(unsigned lanes, double distance, double peak) {
    double local_error = (lanes == 2 ? LOCAL_ERROR_UNFUSED : LOCAL_ERROR_FUSED) * 0x1p-53 * peak;
    return distance < DISTANCE_BOUND && distance + local_error <= 1;
}
