#include "apps/lab/sweep/diagnosis.h"

#include <stdio.h>

#include "base/word.h"

static const struct {
    const char *name, *text[LANGUAGES];
} diagnoses[DIAGNOSES + 1] = {
    [DIAGNOSIS_NONE] = {"", {"", ""}},
    [DIAGNOSIS_REMAINDER] =
        {"dropped_remainder",
         {"This looks like a dropped remainder: the terms do not divide evenly among the workers, "
          "and those left over are mishandled.",
          "像是丢掉了余数：项数不能被并行路数整除时，剩下的几项没有得到正确处理。"}},
    [DIAGNOSIS_OFF_BY_ONE] =
        {"off_by_one",
         {"This looks like an off-by-one: the loop starts or stops one term early or late.",
          "像是差一错误：循环的起点或终点差了一项。"}},
    [DIAGNOSIS_FLOAT] =
        {"float_accumulation",
         {"This looks like float accumulation: a float keeps only 7 digits, so use double for the "
          "sum and its terms.",
          "像是用 float 累加：float 只有 7 位有效数字，累加和与各项都应使用 double。"}},
    [DIAGNOSIS_SHARED_STREAMS] =
        {"shared_streams",
         {"This looks like shared random streams: n terms on w workers give the value of n/w terms "
          "on one. Give each worker a seed of its own.",
          "像是各路共用了同一随机数序列：w 路算 n 个点，结果与一路算 n/w "
          "个点相同。请给每一路不同的种子。"}},
    [DIAGNOSIS_OTHER_RULE] =
        {"other_rule",
         {"This is the value of another rule, so check where in each interval the function is "
          "taken.",
          "这是另一种求积公式的结果，请检查在每个小区间的什么位置取函数值。"}},
    [DIAGNOSIS_RACE] =
        {"data_race",
         {"This looks like a data race: the value changes from run to run. Give each worker a sum "
          "of its own, as reduction(+:sum) does.",
          "像是数据竞争：每次运行的结果都不同。请让每一路使用自己的累加变量，例如 "
          "reduction(+:sum)。"}},
    [DIAGNOSIS_PARALLEL_ONLY] =
        {"parallel_only",
         {"It is right on one worker. Look for a data race, as from a missing reduction(+:sum), "
          "for a term that depends on the one before it, or for an overflow in the bounds of a "
          "worker's share.",
          "一路运行时结果正确。请检查是否有数据竞争（例如漏写 "
          "reduction(+:sum)）、某一项是否依赖前一项，或计算各路区间时是否溢出。"}},
    [DIAGNOSIS_IGNORES_TERMS] =
        {"ignores_terms",
         {"Its value does not depend on the number of terms. If it prints π itself too, print that "
          "last.",
          "它的结果与传入的项数无关。如果程序还打印 π 的真值，请放在最后。"}},
    [DIAGNOSIS_TERMS_NOT_PASSED] =
        {"terms_not_passed",
         {"The command has no {terms}. Pass that to the program, or give --terms the count that "
          "the program uses.",
          "命令中没有 {terms}。请把它传给程序，或用 --terms 指定程序实际使用的项数。"}},
    [DIAGNOSIS_LARGE_ONLY] =
        {"large_counts",
         {"It is right for few terms. Look for an int that overflows, a float that stops growing, "
          "or rounding that piles up, as in x += h.",
          "项数较少时结果正确。请检查 int 是否溢出、float 是否不再增长，或舍入误差是否像 x += h "
          "那样不断累积。"}},
    [DIAGNOSIS_VALUE_NOT_FIRST] =
        {"value_not_first",
         {"A later number in its output is right. Print the value before any other number between "
          "2 and 4.",
          "它的输出中靠后的一个数是正确的。请把结果打印在其他介于 2 与 4 之间的数之前。"}},
    [DIAGNOSIS_UNKNOWN] = {"unknown",
                           {"This matches none of the classic mistakes.",
                            "这与几种典型错误都不相符。"}},
    [DIAGNOSIS_CRASH] = {"crash", {"It did not end normally.", "程序未正常结束。"}},
    [DIAGNOSIS_NO_VALUE] = {"no_value",
                            {"It printed no decimal fraction between 2 and 4.",
                             "它没有输出介于 2 与 4 之间的小数。"}},
    [DIAGNOSIS_FLOOD] = {"too_much_output",
                         {"It was stopped for printing too much. Print the value once, at the end.",
                          "输出过多，已被中止。请只在最后打印一次结果。"}},
    [DIAGNOSIS_HANG] =
        {"hang",
         {"It does not finish even so few terms. Look for an endless loop or a deadlock.",
          "连这么少的项数都算不完，请检查是否有死循环或死锁。"}},
};

const char *diagnosis_name(enum diagnosis diagnosis) {
    return diagnoses[diagnosis].name;
}

const char *diagnosis_text(enum diagnosis diagnosis, enum language language) {
    return diagnoses[diagnosis].text[language];
}

struct count_text verdict_value_text(double value, uint64_t decimals) {
    struct count_text result = {"-"};
    if (isfinite(value))
        snprintf(result.text, sizeof result.text, "%.*f",
                 (int)word_min(decimals, VALUE_DECIMALS_MAX), value);
    return result;
}

struct label verdict_evidence(const struct verdict *verdict, uint64_t decimals,
                              enum language language) {
    bool chinese = language == LANGUAGE_CHINESE;
    struct count_text terms = count_grouped(verdict->terms);
    struct count_text value = verdict_value_text(verdict->value, decimals);
    if (verdict->diagnosis >= DIAGNOSIS_CRASH)
        return label_of(chinese ? "本次运行的项数为 %s。" : "It was given %s terms. ", terms.text);
    if (isnan(verdict->value))
        return label_of(chinese ? "项数为 %s 时，没有输出介于 2 与 4 之间的值。"
                                : "At %s terms it printed no value between 2 and 4. ",
                        terms.text);
    if (isnan(verdict->expected))
        return label_of(chinese ? "项数为 %s 时，输出为 %s。" : "At %s terms it printed %s. ",
                        terms.text, value.text);
    return label_of(chinese ? "项数为 %s 时，输出为 %s，而应为 %s。"
                            : "At %s terms it printed %s, where %s is expected. ",
                    terms.text, value.text, verdict_value_text(verdict->expected, decimals).text);
}
