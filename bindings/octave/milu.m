% MILU  Checked digits of pi and other constants, and arithmetic on huge integers, on CPU and GPU.
%
%   text  = milu('digits', count)            the integer part, a point and that many digits
%           milu('write', file, count)       the same, into a file
%   hex   = milu('at', position, count)      hex digits; position 1 is the first after the point
%   value = milu('estimate', method, terms)  leibniz, midpoint, trapezoid, montecarlo or halton
%   list  = milu('devices')                  structs with id, name, memory_bytes and processors
%
% A huge integer is a uint64 vector of limbs, its digits in base 2^64 with the least significant
% first. It has no sign.
%
%   a      = milu('fromtext', text)          from decimal digits, or from hex with 'base', 16
%   text   = milu('totext', a)               the reverse
%   c      = milu('mul', a, b)               a * b, in numel(a) + numel(b) limbs
%   [q, r] = milu('divrem', a, d)            a = q * d + r, with r < d
%   [s, r] = milu('sqrtrem', a)              a = s^2 + r, with r <= 2 s
%
% Results are rows. Except for a product, they have no leading zeros, and zero is uint64(0).
%
% Options follow as names and values, the same as the command line's flags:
%
%   milu('digits', 1e6, 'device', 'gpu:0', 'base', 16)
%   milu('digits', 1e6, 'constant', 'zeta3', 'formula', 'second')
%
% The constants are pi, e, phi, sqrtK, logK, zeta3, catalan, lemniscate and gamma.
%
% Errors have the identifiers milu:invalid, milu:noMemory, milu:io, milu:device and milu:wrong.
function varargout = milu(varargin)
  error('milu:notBuilt', 'milu.c is not compiled yet; docs/reference/octave.md has the command');
end
