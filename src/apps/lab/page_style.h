/* The style sheet of every page. A wide table scrolls by itself, so that the page never does,
 * and a shadow on its edge shows while there is more. */
#ifndef MILU_APPS_LAB_PAGE_STYLE_H
#define MILU_APPS_LAB_PAGE_STYLE_H

static const char page_style[] =
    "body{max-width:64rem;margin:0 auto;padding:1rem 1rem 3rem;color:#1c2128;background:#fff;"
    "font:1rem/1.55 system-ui,sans-serif;overflow-wrap:anywhere}\n"
    "h1{font-size:1.8rem;line-height:1.2}\n"
    "h2{font-size:1.35rem;margin-top:2.5rem;padding-bottom:.2rem;border-bottom:1px solid #d0d7de}\n"
    "h3{font-size:1.05rem;margin:1.6rem 0 .5rem}\n"
    "p,ul{max-width:52rem}ul{padding-left:1.3rem}li{margin:.25rem 0}\n"
    "pre{padding:.7rem .9rem;background:#f4f6f8;border-radius:6px;white-space:pre-wrap;"
    "font-size:.88rem}\n"
    "dl{display:grid;grid-template-columns:fit-content(40%) 1fr;gap:.2rem 1.2rem}\n"
    "dt{color:#57606a}dd{margin:0}\n"
    ".table{overflow-x:auto;margin:1rem 0;background:"
    "linear-gradient(#fff,#fff) right/1.2rem 100% no-repeat local,"
    "linear-gradient(to left,#0005,#0000) right/1.2rem 100% no-repeat scroll}\n"
    "table{border-collapse:collapse;font-size:.9rem;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.3rem .7rem;text-align:left;white-space:nowrap}\n"
    "th{border-bottom:2px solid #8c959f}tbody tr:nth-child(even){background:#0030600c}\n"
    ".number{text-align:right}\n"
    ".charts{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(26rem,100%),1fr));"
    "gap:1rem;margin:1rem 0}\n"
    "figure{margin:0;max-width:36rem;break-inside:avoid}\n"
    "figure svg{display:block;width:100%;height:auto;pointer-events:none}\n"
    ".notice{padding:.6rem .9rem;background:#fff6d6;border-radius:6px}\n"
    "@media(max-width:30rem){table{font-size:.8rem}th,td{padding:.3rem .35rem}}\n"
    "@media print{.table{overflow:visible}table{font-size:.75rem}}\n";

#endif
