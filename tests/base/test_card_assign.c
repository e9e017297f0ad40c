/* A case is written as one word for each process: the letters of the cards that it sees, after a !
 * if it requires one, or - for none. The answer has the same form. */
#include "base/card_assign.h"
#include "support/testing.h"

enum { PROCESSES_MAX = 8 };

struct machine {
    int count;
    struct card_list lists[PROCESSES_MAX];
};

/* The letter is the last byte of the UUID, so that all the others are the same. */
static char letter(const struct card_entry *entry) {
    return (char)entry->uuid.bytes[15];
}

static void add_card(struct card_list *list, char card) {
    list->entries[list->count] = (struct card_entry){.uuid.bytes[15] = card, .index = list->count};
    list->count++;
}

static int users(const struct machine *machine, int card) {
    int count = 0;
    for (int i = 0; i < machine->count; i++)
        for (int j = 0; j < machine->lists[i].count; j++)
            count += letter(&machine->lists[i].entries[j]) == card;
    return count;
}

/* Also checks that each card keeps its index and knows its users. */
static struct machine assigned(const struct machine *before, enum card_policy policy) {
    struct context context;
    context_init(&context);
    struct machine after = *before;
    struct card_list *lists[PROCESSES_MAX];
    for (int i = 0; i < after.count; i++)
        lists[i] = &after.lists[i];
    assert_int_equal(card_assign(&context, lists, after.count, policy), MILU_OK);
    for (int i = 0; i < after.count; i++) {
        for (int j = 0; j < lists[i]->count; j++) {
            const struct card_entry *entry = &lists[i]->entries[j];
            assert_int_equal(letter(entry), letter(&before->lists[i].entries[entry->index]));
            assert_int_equal(entry->users, users(&after, letter(entry)));
        }
    }
    return after;
}

static void check(enum card_policy policy, const char *seen, const char *expected) {
    struct machine machine = {.count = 1};
    for (; *seen; seen++) {
        struct card_list *list = &machine.lists[machine.count - 1];
        if (*seen == ' ')
            machine.count++;
        else if (*seen == '!')
            list->required = true;
        else if (*seen != '-')
            add_card(list, *seen);
    }
    machine = assigned(&machine, policy);
    char answer[64], *end = answer;
    for (int i = 0; i < machine.count; i++) {
        for (int j = 0; j < machine.lists[i].count; j++)
            *end++ = letter(&machine.lists[i].entries[j]);
        if (machine.lists[i].count == 0)
            *end++ = '-';
        *end++ = i + 1 < machine.count ? ' ' : '\0';
    }
    assert_string_equal(answer, expected);
}

static void cards_that_all_see_go_round_robin(void **state) {
    (void)state;
    check(CARDS_ONE_EACH, "!abcd !abcd", "a b");
    check(CARDS_ONE_EACH, "!ab !ab !ab !ab !ab", "a b a b a");
    check(CARDS_ONE_EACH, "ab ab ab", "a b -");
    check(CARDS_ALL_USED, "abcde abcde", "ace bd");
    check(CARDS_ALL_USED, "!abc", "abc");
    check(CARDS_ALL_USED, "ab ab ab", "a b -");
}

static void processes_may_see_different_cards(void **state) {
    (void)state;
    check(CARDS_ONE_EACH, "a b c d", "a b c d");
    check(CARDS_ONE_EACH, "a a b b -", "a - b - -");
    check(CARDS_ALL_USED, "ab cd", "ab cd");
    check(CARDS_ONE_EACH, "!ab !ba", "a b");
    check(CARDS_ONE_EACH, "ab bc a", "b c a");
    check(CARDS_ONE_EACH, "!ab !ab !a !a", "b b a a");
    check(CARDS_ALL_USED, "abc b", "ac b");
    check(CARDS_ALL_USED, "!aab", "ab");
}

static void a_required_card_comes_first(void **state) {
    (void)state;
    check(CARDS_ONE_EACH, "a !a", "- a");
    check(CARDS_ONE_EACH, "a !ab", "a b");
    check(CARDS_ALL_USED, "ab !a !a", "b a a");
}

/* The least sum of the squares of the cards' users, over all ways to give each process from `first`
 * on one card. Only the most even sharing has it. */
static int least_squares(const struct machine *machine, int first, int load[3]) {
    if (first == machine->count)
        return load[0] * load[0] + load[1] * load[1] + load[2] * load[2];
    int least = INT32_MAX;
    for (int i = 0; i < machine->lists[first].count; i++) {
        int card = letter(&machine->lists[first].entries[i]) - 'a';
        load[card]++;
        int sum = least_squares(machine, first + 1, load);
        load[card]--;
        least = sum < least ? sum : least;
    }
    return least;
}

static void every_way_for_five_to_see_three_cards_is_shared_evenly(void **state) {
    (void)state;
    for (int ways = 0; ways < 7 * 7 * 7 * 7 * 7; ways++) {
        struct machine before = {.count = 5};
        for (int i = 0, rest = ways; i < before.count; i++, rest /= 7) {
            before.lists[i].required = true;
            for (int card = 0; card < 3; card++)
                if ((rest % 7 + 1) >> card & 1)
                    add_card(&before.lists[i], (char)('a' + card));
        }
        struct machine one = assigned(&before, CARDS_ONE_EACH);
        struct machine all = assigned(&before, CARDS_ALL_USED);
        for (int i = 0; i < before.count; i++)
            assert_int_equal(one.lists[i].count, 1);
        assert_int_equal(least_squares(&one, 0, (int[3]){0}),
                         least_squares(&before, 0, (int[3]){0}));
        for (int card = 'a'; card <= 'c'; card++)
            assert_int_equal(users(&all, card) > 0, users(&before, card) > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cards_that_all_see_go_round_robin),
        cmocka_unit_test(processes_may_see_different_cards),
        cmocka_unit_test(a_required_card_comes_first),
        cmocka_unit_test(every_way_for_five_to_see_three_cards_is_shared_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
