#include "apps/lab/coursework/methods.h"

#include <string.h>

/* With the default terms a plain loop takes a second or two, and 2i + 1 still fits an int. */
static const struct method methods[] = {
    {SUM_LEIBNIZ,
     "estimate leibniz",
     1000000000,
     {"Leibniz series", "莱布尼茨级数"},
     "π ≈ 4 · (1 − 1/3 + 1/5 − … ± 1/(2n − 1))",
     {"The first n terms of the series for 4 arctan 1. The error is about 1/n. A term depends only "
      "on its index, so each worker adds up its own ranges of indices.",
      "取 4 arctan 1 的级数的前 n 项，误差约为 1/n。每一项只取决于它的下标，"
      "因此各路分别累加各自的下标区间。"}},
    {SUM_MIDPOINT,
     "estimate midpoint",
     1000000000,
     {"Midpoint rule", "中点积分"},
     "π = ∫₀¹ 4/(1 + x²) dx ≈ (1/n) · Σ 4/(1 + xᵢ²),\u2003xᵢ\u00a0=\u00a0(i\u00a0+\u00a0½)/n",
     {"Numerical integration over n equal intervals, each taken at its middle. The error is about "
      "1/(12n²). Each worker adds up its own ranges of intervals.",
      "数值积分：把 [0, 1] 等分为 n 个小区间，取各区间中点的函数值，误差约为 1/(12n²)。"
      "各路分别累加各自的一批小区间。"}},
    {SUM_TRAPEZOID,
     "estimate trapezoid",
     1000000000,
     {"Trapezoid rule", "梯形积分"},
     "π = ∫₀¹ 4/(1 + x²) dx ≈ (1/n) · (3 + Σ 4/(1 + (i/n)²)),\u20030\u00a0<\u00a0i\u00a0<\u00a0n",
     {"Numerical integration over n equal intervals, each taken as the mean of its ends. The error "
      "is about 1/(6n²). Each worker adds up its own ranges of intervals.",
      "数值积分：把 [0, 1] 等分为 n 个小区间，取各区间两端函数值的平均，误差约为 1/(6n²)。"
      "各路分别累加各自的一批小区间。"}},
    {SUM_MONTECARLO,
     "estimate montecarlo",
     200000000,
     {"Monte Carlo", "蒙特卡罗"},
     "π ≈ 4 · #{(x, y) : x² + y² ≤ 1} / n",
     {"The share of n random points of the unit square that fall in the quarter circle. The "
      "standard deviation is 1.64/√n. Each point is made from its index by the generator Philox, "
      "so each worker counts its own ranges of points, and none shares a random stream.",
      "在单位正方形内随机取 n 个点，统计落入四分之一圆的比例，标准差为 1.64/√n。每个点由 Philox "
      "生成器根据下标直接算出，因此各路分别统计各自的一批点，不会共用随机数序列。"}},
    {SUM_HALTON,
     "estimate halton",
     200000000,
     {"Halton points", "Halton 点列"},
     "π ≈ 4 · #{(x, y) : (x − ½)² + (y − ½)² ≤ ¼} / n",
     {"The share of the evenly spread points 1 to n of the unit square, in bases 2 and 3, that "
      "fall in its "
      "inscribed circle. The error is typically 2.67/n^¾. A point depends only on its index, so "
      "each worker counts its own ranges of points.",
      "在单位正方形内取以 2 和 3 为底的第 1 至第 n 个点，统计落入内切圆的比例，典型误差为 "
      "2.67/n^¾。每个点只取决于它的下标，因此各路分别统计各自的一批点。"}},
};

enum { METHODS = sizeof methods / sizeof *methods };

const struct method *method_named(const char *name) {
    return method_of_workload(label_of("estimate %s", name).text);
}

const struct method *method_of_workload(const char *workload) {
    for (size_t i = 0; i < METHODS; i++)
        if (strcmp(workload, methods[i].workload) == 0)
            return &methods[i];
    return NULL;
}

const char *method_name(const struct sweep *sweep) {
    return sum_formula_name(method_of_workload(sweep->workload)->id);
}

const char *method_caveat(const struct method *method, const struct point *point,
                          enum language language) {
    static const char *const slow[LANGUAGES] = {"Lower --terms, or raise --time-limit.",
                                                "请减小 --terms，或增大 --time-limit。"};
    static const char *const unprobed[LANGUAGES] = {
        "Without {terms} it was not probed, and may have done another amount of work.",
        "命令中没有 {terms}，因此未做试算，它实际的计算量也可能不同。"};
    static const char *const streams[LANGUAGES] = {
        "Without {workers} it was not checked for shared random streams.",
        "命令中没有 {workers}，因此未检查是否共用随机数序列。"};
    if (point->program.verdict.diagnosis)
        return "";
    if (!point_is_timed(point))
        return slow[language];
    if (isnan(point->program.start_seconds))
        return unprobed[language];
    return method->id == SUM_MONTECARLO && !point->threads ? streams[language] : "";
}
