/* The sections of the lab's page, beyond those that it shares with every report. */
#ifndef MILU_APPS_LAB_COURSEWORK_SECTIONS_H
#define MILU_APPS_LAB_COURSEWORK_SECTIONS_H

#include "apps/lab/coursework/coursework.h"
#include "apps/lab/report/parts.h"

/* The one point that stands for all the counts of workers of a model or a program: the first that
 * has a fault, or else the fastest. */
const struct point *coursework_representative(const struct sweep *sweep, const struct point *point);

void coursework_write_results(struct page *page, const struct coursework *coursework);
void coursework_write_scaling(struct page *page, const struct coursework *coursework);
void coursework_write_programs(struct page *page, const struct coursework *coursework);
void coursework_write_findings(struct page *page, const struct coursework *coursework);

#endif
