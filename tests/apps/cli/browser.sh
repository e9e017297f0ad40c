# shellcheck shell=bash
# Every kind of page, laid out by a real browser at the widths of a phone and a desktop.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"
data=$(realpath -- "$(dirname -- "$0")/../../data")

# inspect PAGE...: prints a line for each fault, and one that counts what it looked at. A window
# cannot be made as narrow as a phone, so each page is shown in frames.
inspect() {
    local page width
    {
        cat <<'END'
<!DOCTYPE html><meta charset="utf-8"><pre id="result"></pre><script>
function inspect(frame) {
  const page = frame.contentDocument, width = +frame.width, faults = [];
  const all = (selector, root = page) => [...root.querySelectorAll(selector)];
  const box = element => element.getBoundingClientRect();
  const fault = (what, element) => faults.push(`${what}: ${element.textContent.trim().slice(0, 50)}`);
  const outside = (inner, outer) => inner.left < outer.left - 1 || inner.right > outer.right + 1 ||
                                    inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1;
  const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
                            Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  const lines = element => {
    const range = page.createRange();
    range.selectNodeContents(element);
    return new Set([...range.getClientRects()].map(line => Math.round(line.bottom))).size;
  };
  if (page.documentElement.scrollWidth > width) fault("the page scrolls sideways", page.body);
  for (const block of all(".table, pre, dl"))
    if (block.scrollWidth > block.clientWidth + 1) fault("scrolls sideways", block);
  for (const cell of all("td.number"))
    if (lines(cell) > 1) fault("a number is broken", cell);
  for (const word of all("pre span"))
    if (word.textContent.length < 36 && lines(word) > 1) fault("an option is broken", word);
  for (const chart of all("svg")) {
    const texts = all("text", chart).filter(text => text.textContent.trim());
    texts.forEach((text, i) => {
      if (outside(box(text), box(chart))) fault("leaves its chart", text);
      for (const other of texts.slice(0, i))
        if (overlap(box(text), box(other))) fault(`touches ${other.textContent.trim()}`, text);
    });
  }
  for (const map of all(".map svg")) {
    const drawn = all("path", map).map(path => box(path).width);
    if (Math.max(...drawn) < Math.min(0.7 * width, 500)) fault("is drawn too small", map);
  }
  return [...faults.map(text => `FAULT ${text}`), `seen ${all("svg").length} charts`]
    .map(text => `${frame.getAttribute("src")} at ${width}: ${text.replace(/\s+/g, " ")}\n`).join("");
}
onload = () => result.textContent = "\n" + [...document.querySelectorAll("iframe")].map(inspect).join("");
</script>
END
        for page; do
            for width in 390 1200; do
                echo "<iframe src='$page' width='$width' height='20000'></iframe>"
            done
        done
    } >frames.html
    HOME=$PWD timeout 120 chromium --headless --no-sandbox --disable-gpu --hide-scrollbars \
        --allow-file-access-from-files --disable-background-networking \
        --host-resolver-rules='MAP * ~NOTFOUND' --dump-dom frames.html 2>chromium.log |
        grep -a '^[^ <]*\.html at '
}

test_nothing_overflows_or_overlaps() {
    skip_if_sanitized "the browser sees the same pages"
    need gnuplot
    need chromium
    local lang long pages=()
    long=$(printf '很长的名字%.0s' {1..30})$(printf 'x%.0s' {1..200})
    milu digits 20k -q -o pi.txt
    milu digits 20k --base 16 -q -o hex.txt
    jq --arg long "$long" '.machine.host = $long | .command_line += " --launcher " + $long' \
        "$data/sweep-v1.json" >long.json
    milu bench --size 1m --threads 1,2 --repeat 1 -q -o bench.json >/dev/null
    for lang in en zh; do
        milu report bench.json -q --lang $lang -o bench-$lang.html
        milu report "$data/lab-v1.json" --title "$long" -q --lang $lang -o lab-$lang.html
        milu report "$data/sweep-v1.json" long.json "$data/lab-v1.json" -q --lang $lang -o all-$lang.html
        milu kernel nbody --size 8 --steps 300 -q --lang $lang --report orbits-$lang.html >/dev/null
        pages+=({lab,all,orbits,bench}-"$lang".html)
    done
    milu stats pi.txt -q --report stats-en.html >/dev/null
    milu stats hex.txt -q --lang zh --report stats-zh.html >/dev/null
    pages+=(stats-{en,zh}.html)

    # The same page without its style sheet's help must be found at fault.
    sed 's/@media screen/@media none/g' lab-en.html >broken.html
    expect 0 inspect "${pages[@]}" broken.html
    assert_has "$out" "broken.html at 390: FAULT scrolls sideways"
    assert_equal "$(grep -v '^broken' "$out" | grep FAULT)" ""
    assert_equal "$(grep -c 'seen [1-9][0-9]* charts' "$out")" 22
}

run_tests
