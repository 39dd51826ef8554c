% VIADUCT_GATEWAY  The steps of a matrix function, with the data kept on the devices.
%
%   viaduct_gateway('open', DEVICE, SERVERS)   where later matrices go: 'auto', 'cuda', 'opencl'
%                                              or 'cpu', in this process or on that many servers
%   viaduct_gateway('open', DEVICE, 0, MIB, N) the same, and arrays travel in chunks of MIB MiB on
%                                              N streams; [] is for the usual value
%   H = viaduct_gateway('init', A)             holds A, an array or another handle's matrix
%   K = viaduct_gateway('power', H)            makes the next power, A^K
%   N = viaduct_gateway('norm1', H, K)         the 1-norm of A^K; without K, of the highest
%   viaduct_gateway('scale', H, S)             A becomes A / 2^S, in all its powers
%   viaduct_gateway('evaluate', H, C)          the value becomes C(1) I + C(2) A + C(3) A^2 + ...
%   viaduct_gateway('unscale', H, S, F)        doubles the value's argument S times; F is 'exp',
%                                              'cos' or 'cosh'
%   viaduct_gateway('free', H)                 frees the powers; with none, or no value, all of H
%   V = viaduct_gateway('gather', H)           the value, or A if there is none
%   V = viaduct_gateway('finalize', H)         the same, and frees all of H
%   viaduct_gateway('close')                   frees every handle, and ends the servers
%
%   See also viaduct.Matrix.
