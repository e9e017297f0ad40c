%!assert (milu ('digits', 20), '3.14159265358979323846')
%!assert (milu ('digits', int8 (8), 'base', 16, 'device', 'cpu'), '3.243f6a88')
%!assert (milu ('digits', 4, 'constant', 'sqrt1000000000'), '31622.7766')
%!assert (milu ('digits', 12, 'constant', 'log2', 'formula', 'second'), '0.693147180559')
%!assert (milu ('at', uint64 (722), 16), 'e0b4482a48420046')
%!assert (milu ('estimate', 'halton', 16000), 3.1425)
%!assert (milu ('devices')(1).id, 'cpu')

%!test
%! file = tempname ();
%! milu ('write', file, 1000);
%! text = fileread (file);
%! delete (file);
%! assert (hash ('md5', text), '02ad9a191d2848e2b11b9dcb26578dc4');

%!test # with threads waiting in the library
%! before = milu ('digits', 1e5, 'threads', 2);
%! clear -f milu;
%! assert (milu ('digits', 1e5), before);

%!error id=milu:invalid milu ()
%!error id=milu:invalid milu ('digits', 0)
%!error id=milu:noMemory milu ('digits', intmax ('uint64'))
%!error id=milu:io milu ('write', '/dev/null/pi', 1)
%!error id=milu:device milu ('digits', 1, 'device', 'gpu:9999')
%!error <from 2 to 10> milu ('digits', 1, 'constant', 'log1')
%!error <no second formula> milu ('digits', 1, 'constant', 'phi', 'formula', 'second')
%!error <whole number> milu ('digits', 1.5)
%!error <whole number> milu ('digits', NaN)
%!error <one real number> milu ('digits', '9')
%!error <POSITION, COUNT> milu ('at', 1)
%!error <NAME, VALUE> milu ('digits', 1, 'base')
%!error <'%s' is not an option> milu ('digits', 1, '%s', 1)
%!error <NUL> milu ('write', ['a', 0, 'b'], 1)

## Huge integers, with B = 2^64. The library leaves the short lengths to GMP.

%!shared top, lengths
%! top = intmax ('uint64');
%! lengths = [1, 2, 3, 300, 20000];

%!function a = random_limbs (count)
%!  rand ('state', count);
%!  a = typecast (uint32 (randi ([1, 2^32 - 1], 1, 2 * count)), 'uint64');
%!endfunction

%!function a = limb_power (k)
%!  a = uint64 ([zeros(1, k), 1]);
%!endfunction

%!function a = trimmed (a)
%!  a = a(1:max ([1, find(a, 1, 'last')]));
%!endfunction

## a + b, in halves of limbs, whose sums doubles hold exactly
%!function c = add (a, b)
%!  n = max (numel (a), numel (b)) + 1;
%!  halves = @(x) double (typecast (postpad (x, n, 0, 2), 'uint32'));
%!  c = halves (a) + halves (b);
%!  carry = 0;
%!  for i = 1:2 * n
%!    c(i) += carry;
%!    carry = c(i) >= 2^32;
%!  end
%!  c = trimmed (typecast (uint32 (mod (c, 2^32)), 'uint64'));
%!endfunction

## Octave's own assert takes long to list every difference between long vectors.
%!function expect (want, varargin)
%!  got = cell (size (want));
%!  [got{:}] = milu (varargin{:});
%!  assert (isequal (got, want), '%s is wrong at length %d', varargin{1}, numel (varargin{2}));
%!endfunction

%!assert (milu ('mul', uint64 ([]), uint64 (5)), uint64 (0))
%!assert (milu ('divrem', uint64 (17), uint64 (5)), uint64 (3))
%!assert (milu ('sqrtrem', uint64 (17)), uint64 (4))
%!assert (milu ('totext', uint64 ([0; 1; 0])), '18446744073709551616')
%!assert (milu ('fromtext', '00018446744073709551617'), uint64 ([1, 1]))
%!assert (milu ('fromtext', 'fF', 'base', '16'), uint64 (255))

%!test # with no result asked for
%! milu ('divrem', uint64 (17), uint64 (5));
%! assert (ans, uint64 (3));

%!test # the base does not outlast its call
%! assert (milu ('totext', uint64 (255), 'base', 16), 'ff');
%! assert (milu ('totext', uint64 (255)), '255');

%!test # zero in each of its forms
%! for zero = {uint64([]), uint64(0), zeros(20000, 1, 'uint64')}
%!   expect ({0, 0}, 'divrem', zero{1}, uint64 ([1, 2]));
%!   expect ({0, 0}, 'sqrtrem', zero{1});
%!   expect ({'0'}, 'totext', zero{1});
%!   fail ("milu ('divrem', uint64 (1), zero{1})", 'zero');
%! end
%! expect ({0}, 'fromtext', repmat ('0', 1, 400000));

%!test # (B^n - 1)^2 = B^2n - 2 B^n + 1
%! for n = lengths
%!   a = repmat (top, 1, n);
%!   expect ({[1, zeros(1, n - 1), top - 1, a(2:end)]}, 'mul', a, a');
%! end

%!test # B^2n - 1 = (B^n - 1) (B^n + 1)
%! for n = lengths
%!   below = repmat (top, 1, n);
%!   above = [1, limb_power(n - 1)];
%!   expect ({above, 0}, 'divrem', [below, below], below);
%!   expect ({below, 0}, 'divrem', [below, below], above);
%!   expect ({below, below}, 'divrem', [below, below], limb_power (n));
%!   expect ({below, 1}, 'divrem', limb_power (2 * n), above);
%!   expect ({0, below}, 'divrem', below, above);
%! end

%!test # q d + r, with leading zeros, for the greatest r
%! for shape = [1, 1; 20000, 1; 1, 20000; 20000, 300; 300, 20000; 15000, 10000]'
%!   q = random_limbs (shape(1));
%!   d = r = random_limbs (shape(2));
%!   r(1) -= 1;
%!   expect ({q, r}, 'divrem', [add(milu ('mul', q, d), r), 0], [d, 0, 0]);
%! end

%!test # B^2n, and one less and one more
%! for n = lengths
%!   below = repmat (top, 1, n);
%!   expect ({below, [top - 1, below(2:end), 1]}, 'sqrtrem', [below, below]);
%!   expect ({limb_power(n), 0}, 'sqrtrem', limb_power (2 * n));
%!   expect ({limb_power(n), 1}, 'sqrtrem', [1, limb_power(2 * n - 1), 0, 0]);
%! end

%!test # s^2, and (s + 1)^2 - 1
%! for n = [1, 300, 10000]
%!   s = random_limbs (n);
%!   square = milu ('mul', s, s);
%!   twice = add (s, s);
%!   expect ({s, 0}, 'sqrtrem', square);
%!   expect ({s, twice}, 'sqrtrem', add (square, twice));
%! end

%!test # 10^k, and one less and one more
%! a = uint64 (10);
%! for k = 2 .^ (1:19)
%!   a = trimmed (milu ('mul', a, a));
%!   low = find (a, 1);
%!   below = [repmat(top, 1, low - 1), a(low) - 1, a(low + 1:end)];
%!   above = [a(1) + 1, a(2:end)];
%!   noughts = repmat ('0', 1, k - 1);
%!   for pair = {below, a, above; repmat('9', 1, k), ['10', noughts], ['1', noughts, '1']}
%!     expect (pair(2), 'totext', pair{1});
%!     expect (pair(1), 'fromtext', pair{2});
%!   end
%! end

%!test # hex, as Octave prints it
%! for n = lengths
%!   a = random_limbs (n);
%!   text = sprintf ('%08x', fliplr (typecast (a, 'uint32')));
%!   expect ({text(find (text != '0', 1):end)}, 'totext', a, 'base', 16);
%!   expect ({a}, 'fromtext', upper (text), 'base', 16);
%! end

%!test
%! long = repmat ('7', 1, 400000);
%! for text = {'', '-1', '+1', ' 1', "1\n", '1.0', '1e3', 'ff', '0x1', [long, 'x', long]}
%!   fail ("milu ('fromtext', text{1})", 'digit');
%! end

%!error id=milu:invalid milu ('divrem', uint64 (1), uint64 (0))
%!error id=milu:invalid milu ('fromtext', 'g', 'base', 16)
%!error id=milu:invalid milu ('totext', uint64 (1), 'base', 2)
%!error <NUL> milu ('fromtext', ['1', 0, '1'])
%!error <row of characters> milu ('fromtext', 12)
%!error <row of characters> milu ('fromtext', ['1'; '2'])
%!error <uint64 vector> milu ('mul', 1, 2)
%!error <uint64 vector> milu ('divrem', uint64 (1), '1')
%!error <uint64 vector> milu ('sqrtrem', int64 (-4))
%!error <uint64 vector> milu ('totext', ones (2, 'uint64'))
%!error <A, D> [q, r, extra] = milu ('divrem', uint64 (1), uint64 (1))
%!error <A, B> [c, extra] = milu ('mul', uint64 (1), uint64 (1))
