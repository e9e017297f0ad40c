/* The opening of a number is the first dozen digits of its fraction. It is compared with pi's to
 * find where the digits of a file start and in which base; never to decide whether they are right.
 */
#ifndef MILU_DIGITFILE_OPENING_H
#define MILU_DIGITFILE_OPENING_H

enum { OPENING_DIGITS = 12 }; /* what a double holds of pi's fraction in hex */

enum likeness { LIKE_NOTHING, LIKE_NEARLY /* but for one digit changed, lost or added */, LIKE_PI };

struct opening {
    char digits[OPENING_DIGITS + 1];
};

/* The start of pi's fraction in a base from 2 to 16. */
struct opening opening_of_pi(unsigned base);

enum likeness opening_likeness(const struct opening *found, const struct opening *pi);

/* The base other than 10 and 16 in which pi, or its fraction, starts with these digits; or 0. */
unsigned opening_other_base(const struct opening *found);

#endif
