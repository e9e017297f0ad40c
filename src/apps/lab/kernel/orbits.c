#include "apps/lab/kernel/orbits.h"

bool orbits_due(uint64_t step, uint64_t steps) {
    return step == steps || step % ceil_div(steps, ORBITS_FRAMES - 1) == 0;
}

void orbits_add(struct orbits *orbits, const struct body *bodies, uint64_t size, uint64_t step,
                double drift) {
    size_t frame = orbits->frames++;
    orbits->bodies = word_min(size, ORBITS_BODIES);
    for (size_t i = 0; i < orbits->bodies; i++) {
        orbits->x[i][frame] = bodies[i].x;
        orbits->y[i][frame] = bodies[i].y;
    }
    orbits->step[frame] = (double)step;
    orbits->drift[frame] = drift;
}

void orbits_draw(struct page *page, const struct orbits *orbits) {
    struct chart_series paths[2 * ORBITS_BODIES];
    size_t last = orbits->frames - 1;
    for (size_t i = 0; i < orbits->bodies; i++) {
        int colour = i == 0 ? -1 : (int)i;
        paths[2 * i] = (struct chart_series){.style = CHART_PATH,
                                             .colour = colour,
                                             .count = orbits->frames,
                                             .x = orbits->x[i],
                                             .y = orbits->y[i]};
        paths[2 * i + 1] = (struct chart_series){.style = CHART_MARKS,
                                                 .colour = colour,
                                                 .count = 1,
                                                 .x = &orbits->x[i][last],
                                                 .y = &orbits->y[i][last]};
    }
    page_heading(page, "%s", SAY("Orbits", "轨道"));
    page_paragraph(page,
                   SAY("The star, in grey, and the first %zu of the bodies around it, seen from "
                       "above. A mark shows where each one ends.",
                       "恒星（灰色）及绕它运行的前 %zu 个天体的俯视图。标记处是各自的终点。"),
                   orbits->bodies - 1);
    page_chart(page, &(struct chart){.name = "orbits",
                                     .title = SAY("Paths", "轨迹"),
                                     .x.label = "x",
                                     .y.label = "y",
                                     .same_scale = true,
                                     .series_count = 2 * orbits->bodies,
                                     .series = paths});
    struct chart_series drift = {
        .style = CHART_PATH, .count = orbits->frames, .x = orbits->step, .y = orbits->drift};
    page_heading(page, "%s", SAY("Energy", "能量"));
    page_chart(page, &(struct chart){.name = "energy-drift",
                                     .title = SAY("Energy drift", "能量漂移"),
                                     .x.label = SAY("step", "步数"),
                                     .y.label = SAY("relative change", "相对变化"),
                                     .series_count = 1,
                                     .series = &drift});
}
