# Draws performance.svg from the multiplication table of performance.md: gnuplot performance.gp
set terminal svg size 720,400 font "sans,13" background "white"
set output "performance.svg"
set title "Balanced products on one core of an AMD EPYC with AVX-512"
set logscale xy
set xrange [1e3:1e7]
set format x "10^{%L}"
set xlabel "limbs of 64 bits in each operand"
set ylabel "nanoseconds a limb"
set yrange [10:1000]
set ytics (10, 20, 50, 100, 200, 500, 1000)
set grid
set key top left reverse Left
rows = "< sed -n 's/^| 10^\\([0-9]\\) |/1e\\1/p' performance.md | tr -d '|'"
plot for [i = 2:5] rows using 1:i with linespoints linewidth 2 pointtype 7 pointsize 0.6 \
    title word("GMP FLINT 'milu, NTT alone' milu", i - 1)
