/* Finds the first digit after the point. Prose above the digits has numbers too, and may well quote
 * the constant. So each word of the first MiB is read on trial as a fraction, by the same rules as
 * the digits will be. The one with the best score wins. Pi and its "3." stand here for whichever
 * constant is expected. */
#include "base/count.h"
#include "base/os/libc.h"
#include "digitfile/text/line.h"

enum { ENOUGH_DIGITS = 1000, TELLING_DIGITS = 4, PROSE_NUMERALS = 80, QUOTED_DIGITS = 50 };
enum { SCORE_SURE = 2 * ENOUGH_DIGITS, SCORE_MAX = SCORE_SURE + 6 * ENOUGH_DIGITS };

struct finder {
    const char *top, *end, *taken; /* `taken` is where the digits of the words so far end */
    const struct constant_start *expected;
    unsigned base; /* asked for, or 0 */
};

/* The number before a fraction: its integer part, its label, or the end of the prose. */
struct prefix {
    const char *start;
    size_t length;           /* 0 if there is none */
    char point;              /* '.', ',' or 0 */
    bool is_whole, is_right; /* it is an integer part; it is the "3" */
    bool on_same_line, starts_line;
};

struct trial {
    const char *first, *end; /* of the digits that were read */
    struct prefix prefix;
    struct text initial, text; /* before the trial and after it */
    bool damaged, starts_file, starts_line, fills_line;
};

/* Goes back while the bytes are in the set, or while they are not. */
static const char *back(const struct finder *finder, const char *at, const char *set, bool in) {
    for (int n = 0; at > finder->top && n < TEXT_MARGIN && is_one_of(at[-1], set) == in; n++)
        at--;
    return at;
}

static bool only_gaps(const char *from, const char *to) {
    return scan_blanks(TEXT_GAPS "[", from, to) == to;
}

/* A sign and inner points belong to it, so "-3" and "1.3" are wrong integer parts. */
static struct prefix find_prefix(const struct finder *finder, const struct text *text,
                                 const char *at) {
    const char *end = back(finder, at, text->base == 16 ? HEX_LETTERS NUMERALS : NUMERALS, false);
    const char *start = back(finder, end, "." HEX_LETTERS NUMERALS, true);
    bool in_word = start > finder->top && is_letter(start[-1]) && start[-1] != 'x';
    start += strspn(start, in_word ? "." HEX_LETTERS : ".");
    char point = is_one_of(*end, ".,") ? *end : '\0';
    if (start >= end || !only_gaps(end + !!point, at))
        return (struct prefix){.start = at};
    start -= back(finder, start, " \t\r\n=", false) + 1 == start && start[-1] == '-';
    struct prefix prefix = {start, (size_t)(end - start), .point = point};
    prefix.on_same_line = back(finder, at, "\r\n", false) <= start;
    prefix.starts_line = only_gaps(back(finder, start, "\r\n=", false), start);
    prefix.is_right = prefix.length + 1 == text->integer.length &&
                      !strncasecmp(start, text->integer.text, prefix.length);
    /* Otherwise a number and a point end a sentence, or are a field of a list. */
    prefix.is_whole =
        prefix.is_right || (point && prefix.starts_line) || (point == '.' && prefix.on_same_line);
    return prefix;
}

/* Learns from what stands before the first digit: a quote, a first label, and the "3.". */
static struct prefix begin(const struct finder *finder, struct text *text, const char *first) {
    struct prefix prefix = find_prefix(finder, text, first);
    /* A lone 0 or 1 may be the integer part or a label, so it is taken for both. */
    bool is_lone = prefix.starts_line && *prefix.start <= '1' && is_one_of(prefix.start[1], " \t");
    bool has_three = prefix.is_right && prefix.on_same_line && !is_lone;
    bool has_bare_point = !prefix.length && first > finder->top && first[-1] == '.';
    const char *number = has_three ? prefix.start : first - has_bare_point;
    const char *line = back(finder, number, "\r\n", false);
    scan_learn_separators(text, line, number, first, finder->end);

    const char *last = back(finder, number, " \t\r\n", true);
    const char *above = back(finder, last, "\r\n", false);
    struct label label = label_parse(text->separators, above, number);
    bool adjoins = label.end && scan_blanks(text->separators, label.end, last) >= last;
    if (above == line && (adjoins || (label.end && has_three)))
        label_record(text, &text->before, &label);
    if (adjoins && label.value <= 2 && !prefix.is_right &&
        (label.marked || finder->expected->fraction)) {
        /* A digit alone above a first label is the integer part, as is entry 1 of an index. */
        struct prefix earlier = find_prefix(finder, text, above);
        earlier.is_whole |= earlier.length == 1 && (earlier.starts_line || label.value == 2);
        prefix.is_whole &= label.value == 2;
        prefix = earlier.is_whole ? earlier : prefix;
    }
    if (prefix.is_right) {
        memcpy(text->whole, text->integer.text, prefix.length);
        text->whole[prefix.length] = prefix.point;
        text->unpointed = prefix.on_same_line && !prefix.point ? prefix.length : 0;
    }
    return prefix;
}

static struct trial try_fraction(const struct finder *finder, const char *first, unsigned base) {
    struct text text = {base, integer_text(finder->expected->integer_part, base), .mid_line = true};
    struct prefix prefix = begin(finder, &text, first);
    const char *number = prefix.is_whole ? prefix.start : first;
    struct trial trial = {first, .prefix = prefix, text,
                          .starts_file = only_gaps(finder->top, number)};
    trial.starts_line = text.before.seen || only_gaps(back(finder, number, "\r\n=", false), number);

    struct context quiet;
    struct source source = {&quiet, "", .ended = true, .at = first, .end = finder->end};
    source.end_offset = source_available(&source);
    char digits[ENOUGH_DIGITS + TEXT_LINE_MAX];
    size_t length = 0;
    text.trial = true;
    trial.damaged = text_read(&text, &source, digits, &length, OPENING_DIGITS) != MILU_OK;
    trial.fills_line = trial.starts_line && text.lines == 1 && text.count >= FEW_DIGITS;
    /* A short number is like pi by chance, above all among other digits, and zeros open alike
     * anywhere. */
    enum likeness likeness = opening_likeness(text.head, finder->expected, base);
    bool tells = text.count >= 2 * TELLING_DIGITS ||
                 (likeness == LIKE_SAME && (first >= finder->taken || !trial.damaged));
    if (prefix.point ? tells || prefix.is_right : tells && finder->expected->fraction)
        text.like_expected = trial.initial.like_expected = likeness;
    if (!trial.damaged && (first >= finder->taken || text.like_expected || trial.starts_file))
        trial.damaged = text_read(&text, &source, digits, &length, ENOUGH_DIGITS) != MILU_OK;
    trial.end = text.footer.state ? first + text.footer.offset : source.at;
    trial.text = text;
    return trial;
}

/* The best reading of one word is the most like pi; or else has its "3"; or else is in the base
 * that was asked for, or that its letters suggest. */
static unsigned merit(const struct finder *finder, const struct text *text) {
    const char *letter = strpbrk(text->head, HEX_LETTERS);
    bool suits =
        finder->base ? finder->base == text->base : letter && strpbrk(letter + 1, HEX_LETTERS);
    unsigned like = text->like_expected, telling = text->count >= TELLING_DIGITS ? like : 0;
    return text->count ? 16 * telling + 8 * !!*text->whole + 4 * suits + like + 1 : 0;
}

/* Tries a word in both bases, as a fraction and as one run together with its "3". */
static struct trial try_word(const struct finder *finder, const char *word) {
    struct trial best = try_fraction(finder, word, 10);
    for (unsigned way = 1; way < 4; way++) {
        unsigned base = way % 2 ? 16 : 10;
        size_t skipped =
            way < 2 ? 0 : integer_text(finder->expected->integer_part, base).length - 1;
        if (scan_group(word, word + skipped + 1, base) <= skipped)
            continue;
        struct trial trial = try_fraction(finder, word + skipped, base);
        bool holds = !skipped || (trial.prefix.is_right && trial.prefix.start == word &&
                                  trial.text.like_expected);
        if (holds && merit(finder, &trial.text) > merit(finder, &best.text))
            best = trial;
    }
    return best;
}

/* A word's length in digits, with weights: 1 alone, 2 after an integer part, 3 if it opens as pi
 * does but for one digit, and 6 if just as pi does. Enough of pi beats any length of other digits.
 */
static uint64_t score(const struct trial *trial) {
    const struct text *text = &trial->text;
    uint64_t count = word_min(text->count, ENOUGH_DIGITS);
    bool leads = trial->starts_file, is_few = text->footer.state && count < FEW_DIGITS;
    bool has_three = trial->prefix.is_right && trial->prefix.point && trial->prefix.on_same_line;
    bool is_like = text->like_expected && (has_three || count >= TELLING_DIGITS);
    if (is_few && !((leads || trial->damaged) && (is_like || trial->prefix.is_whole)))
        return 0;
    /* Wrong digits after a "3." that starts the file are no title. */
    if (has_three && leads && !is_like && scan_group(trial->first, trial->end, 16) >= FEW_DIGITS)
        return SCORE_MAX;
    bool in_sentence = !trial->starts_line && text->footer.state && !text->footer.first_line;
    if (in_sentence && count < ENOUGH_DIGITS)
        count = word_min(count, FEW_DIGITS + count / 100);
    if (!is_like)
        return trial->prefix.is_whole ? 2 * count : trial->fills_line ? count : leads && count;
    /* Early damage is to be reported, and not passed over for the digits after it. */
    bool is_same = text->like_expected == LIKE_SAME;
    bool is_sure =
        count >= (is_same ? FEW_DIGITS : MANY_DIGITS) || (trial->damaged && trial->starts_line);
    count += text->before.seen ? count / 2 : 0; /* or else taking the labels for digits would win */
    return (is_sure ? SCORE_SURE : 0) + count * (is_same ? 6 : 3);
}

static bool find_best(struct finder *finder, struct trial *best) {
    const char *at = finder->top, *end = finder->end, *word;
    uint64_t best_score = 0;
    while (best_score < SCORE_MAX && (word = scan_word(&at, end))) {
        struct trial trial = try_word(finder, word);
        uint64_t points = score(&trial);
        if (points > best_score) {
            *best = trial;
            best_score = points;
        }
        if (points > 1 && trial.end > finder->taken)
            finder->taken = trial.end;
        if (trial.text.count >= ENOUGH_DIGITS && end - word > TEXT_PIECE)
            end = word + TEXT_PIECE; /* pi may yet start on the next line */
    }
    return best_score > 0;
}

/* Whether a prefix is a wrong integer part after all, unless more labels follow. Published files of
 * pi have years, counts and lone line numbers there. */
static bool may_be_whole(const struct prefix *prefix, const char *first, bool is_pi) {
    bool is_short = prefix->length == 1 || (prefix->length == 3 && prefix->start[1] == '.');
    bool is_label = *prefix->start <= '1' && !prefix->point && is_digit(first[1], 16);
    return is_pi ? prefix->starts_line && is_short && !is_label
                 : prefix->starts_line || prefix->point;
}

milu_status text_start(struct text *text, struct source *source,
                       const struct constant_start *expected, unsigned base) {
    TRY(source_need(source, SOURCE_BYTES));
    source->at += strncmp(source->at, u8"\ufeff", 3) == 0 ? 3 : 0;
    struct trial best = {0};
    bool found =
        find_best(&(struct finder){source->at, source->end, source->at, expected, base}, &best);
    bool is_sure = best.text.like_expected && best.text.count > 2;
    const char *nul = memchr(source->at, '\0', source_available(source));
    if (!found || (nul && !is_sure && nul < best.first + TEXT_MARGIN))
        return identify_no_digits(source, expected);

    struct prefix whole = best.prefix.is_whole ? best.prefix : (struct prefix){.start = best.first};
    *text = best.initial;
    text->follows_number = !whole.length && may_be_whole(&best.prefix, best.first, expected->is_pi);
    text->origin = source_offset(source, best.first);
    text->place = (struct place){1, 1};
    size_t numerals = 0;
    for (const char *at = source->at; at < best.first; source->at = ++at) {
        bool ends_line = *at == '\n' || (*at == '\r' && at[1] != '\n');
        text->place.line += ends_line;
        text->place.column = ends_line ? 1 : scan_place(text->place, at, at + 1).column;
        text->lines_above += ends_line && at < whole.start;
        numerals += is_numeral(*at);
    }
    /* More digits than a quotation has may stand below long prose, whose numerals are sparse. */
    bool is_below_prose = best.text.count > QUOTED_DIGITS && 8 * numerals < text->origin;
    if (best.text.count < ENOUGH_DIGITS && !is_below_prose &&
        numerals > word_max(best.text.count, PROSE_NUMERALS))
        return context_fail(source->context, MILU_INVALID,
                            "%s has more digits above line %s than from there on, in no known "
                            "layout; leave only blanks between them",
                            source->name, count_grouped(text->lines_above + 1).text);
    struct spelling number = {"", text->base, text->like_expected, whole.length && !whole.is_right};
    snprintf(number.text, sizeof number.text, "%.*s%s%.16s",
             (int)word_min(whole.length, INTEGER_TEXT_MAX), whole.start, whole.point ? "." : "",
             best.text.head);
    return identify_check(&text->other, source, expected, number);
}
