\\ Ramanujan's constant, which misses an integer by less than 10^-12, to DIGITS decimals.
\\
\\     DIGITS=3000000 milu accelerate -- gp -q -s 1G ramanujan.gp

count = if(getenv("DIGITS"), eval(getenv("DIGITS")), 10^6);
default(realprecision, count + 50);
x = exp(Pi * sqrt(163));
scaled = floor(x * 10^count);
printf("%d.%015d...%010d\n", floor(x), floor(frac(x) * 10^15), scaled % 10^10);
print("sum of digits: ", sumdigits(scaled));
quit;
