/* The style sheet of every page. On a narrow screen the rows of a table fold onto several lines of
 * a grid, so that no figure is out of view. They all fold alike, since every cell spans as many of
 * the grid's columns as table_write_html gives its own column in --wN. */
#ifndef MILU_APPS_LAB_PAGE_STYLE_H
#define MILU_APPS_LAB_PAGE_STYLE_H

#define STYLE_COLUMN(n) "tr>:nth-child(" #n "){grid-column:span var(--w" #n ")}"

// clang-format off
static const char page_style[] =
    "body{max-width:72rem;margin:0 auto;padding:1rem 1rem 3rem;color:#1c2128;background:#fff;"
    "font:1rem/1.5 system-ui,sans-serif;overflow-wrap:anywhere}\n"
    "h1{font-size:1.8rem;line-height:1.2}\n"
    "h2{font-size:1.35rem;margin-top:2.2rem;padding-bottom:.2rem;border-bottom:1px solid #d0d7de}\n"
    "h3{font-size:1.05rem;margin:1.4rem 0 .4rem}h2,h3{break-after:avoid}\n"
    "p,ul{max-width:58rem;margin:.6rem 0}ul{padding-left:1.3rem}li{margin:.25rem 0}\n"
    "pre{padding:.7rem .9rem;background:#f4f6f8;border-radius:6px;white-space:pre-wrap;"
    "font-size:.88rem}\n"
    "pre span,.command span{display:inline-block;max-width:100%}.command{font-family:monospace}\n"
    ".formula{padding-left:1.3rem;font:1.1rem/1.5 serif}\n"
    "dl{display:grid;grid-template-columns:fit-content(40%) 1fr;gap:.1rem 1.2rem}\n"
    "dt{color:#57606a}dd{margin:0}\n"
    ".table{overflow-x:auto;margin:1rem 0}\n"
    "table{border-collapse:collapse;font-size:.9rem;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.2rem .6rem;text-align:left;vertical-align:top;white-space:nowrap}\n"
    "thead tr{border-bottom:2px solid #8c959f}tbody tr:nth-child(even){background:#0030600f}\n"
    ".number{text-align:right}.warning{color:#b3261e;font-weight:600}\n"
    ".prose{white-space:normal;min-width:12em}.remark{color:#57606a}\n"
    ".charts{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(22rem,100%),1fr));"
    "gap:1rem;margin:1rem 0}\n"
    "figure{margin:0;max-width:32rem;break-inside:avoid}.map{max-width:42rem}\n"
    "figure svg{display:block;width:100%;height:auto;pointer-events:none}\n"
    ".notice{padding:.6rem .9rem;background:#fff6d6;border-radius:6px}\n"
    "@media screen and (max-width:62rem){"
    "table,thead,tbody{display:block}"
    "tr{display:grid;grid-template-columns:repeat(8,minmax(0,1fr));padding:.2rem 0}"
    "th,td,.number,.prose{min-width:0;padding:0 0 0 .3rem;text-align:left;white-space:normal}"
    "tr>td.remark{grid-column:1/-1}"
    STYLE_COLUMN(1) STYLE_COLUMN(2) STYLE_COLUMN(3) STYLE_COLUMN(4) STYLE_COLUMN(5) STYLE_COLUMN(6)
    STYLE_COLUMN(7) STYLE_COLUMN(8) STYLE_COLUMN(9) STYLE_COLUMN(10) STYLE_COLUMN(11)
    STYLE_COLUMN(12) "}\n"
    "@media screen and (max-width:40rem){table{font-size:.8rem}.map{margin:0 -1rem}"
    "tr{grid-template-columns:repeat(4,minmax(0,1fr))}}\n"
    "@media print{body{font-size:10pt}.table{overflow:visible}table{font-size:7pt}"
    "th,td{padding:.1rem .3rem}tr{break-inside:avoid}"
    ".charts{grid-template-columns:1fr 1fr}}\n";
// clang-format on

#endif
