classdef Matrix < viaduct.internal.NeedsGather
  % MATRIX  A dense matrix that stays on a GPU, on the host's cores, or on several servers.
  %
  %   A = viaduct.Matrix(X) copies X to the devices that viaduct_gateway('open', ...) chose, and
  %   gather(A) brings it back. No operation changes a matrix.
  %
  %   A * B, A + B, A - B, A \ B, A', A / x, A ^ k    an array beside a Matrix becomes one
  %   A .* B, sum(A), sum(A, DIM), sum(A, 'all')     as for arrays; each gives a Matrix
  %   norm(A, P)                                     P is 1, 2, Inf or 'fro'
  %   double(A), single(A)                           an array of that class
  %   axpy(x, A, B), add_identity(A, x)              x A + B, and A + x I
  %   solve(A, B, FORM), inv(A, FORM)                'general', 'symmetric', 'lower' or 'upper'
  %   expm(A, SERIES), cosm, sinm, coshm, sinhm      'taylor', 'bernoulli' or 'hermite'
  %   polyvalm(p, A), [L, U, P] = lu(A), norm1(A), dot(u, v) of two vectors
  %
  %   FORM and SERIES may be left out. A(i, j) gives an array, and fetches all of A to do so. So
  %   does the 2-norm, unless A is a vector. For any other function, gather first.

  properties (SetAccess = private)
    id  % its handle in viaduct_gateway
  end

  properties (Access = private)
    sides
    is_single
  end

  methods
    function A = Matrix(X, sides, is_single)
      if nargin == 3
        A.id = X;
        A.sides = sides;
        A.is_single = is_single;
        return
      end
      if isinteger(X) || islogical(X)
        X = double(X);
      end
      A.id = viaduct_gateway('init', X);
      A.sides = size(X);
      A.is_single = isa(X, 'single');
    end

    function delete(A)
      if ~isempty(A.id)
        viaduct_gateway('free', A.id);
      end
    end

    function X = gather(A)
      X = viaduct_gateway('gather', A.id);
    end

    function X = double(A)
      X = double(gather(A));
    end

    function X = single(A)
      X = single(gather(A));
    end

    function varargout = size(A, varargin)
      [varargout{1:max(nargout, 1)}] = size(sparse(A.sides(1), A.sides(2)), varargin{:});
    end

    function n = numel(A, varargin)
      n = prod(A.sides);
    end

    function n = length(A)
      n = max(A.sides);
    end

    function answer = isreal(~)
      answer = true;
    end

    function answer = isequal(varargin)
      arrays = cellfun(@as_array, varargin, 'UniformOutput', false);
      answer = isequal(arrays{:});
    end

    function last = end(A, position, count)
      if count == 1
        last = numel(A);
      else
        last = size(A, position);
      end
    end

    function n = numArgumentsFromSubscript(varargin)
      n = 1;
    end

    function varargout = subsref(A, index)
      if strcmp(index(1).type, '.')
        varargout = {builtin('subsref', A, index)};
      else
        varargout = {subsref(gather(A), index)};
      end
    end

    function A = subsasgn(varargin)
      error('viaduct:input', 'a Matrix cannot be changed; gather it first');
    end

    function C = horzcat(varargin)
      error('viaduct:input', 'a Matrix cannot be joined to another; gather it first');
    end

    function C = vertcat(varargin)
      C = horzcat(varargin{:});
    end

    function disp(A)
      fprintf('  viaduct.Matrix, %d by %d\n', A.sides);
    end

    function C = mtimes(A, B)
      if numel(A) == 1
        C = make(either(A, B), 'combine', {B}, [as_array(A) 0], '');
      elseif numel(B) == 1
        C = B * A;
      else
        C = make(either(A, B), 'multiply', {A, B}, [], '');
      end
    end

    function C = times(A, B)
      if numel(A) == 1 || numel(B) == 1
        C = A * B;
      else
        C = make(either(A, B), 'multiply_entries', expanded(either(A, B), A, B), [], '');
      end
    end

    function S = sum(A, dimension)
      if nargin < 2
        dimension = 1 + (A.sides(1) == 1);
      end
      if isequal(dimension, 'all') || isequal(dimension, [1 2])
        S = sum(sum(A, 1), 2);
      elseif isequal(dimension, 1)
        S = make(A, 'multiply', {ones(1, A.sides(1)), A}, [], '');
      elseif isequal(dimension, 2)
        S = make(A, 'multiply', {A, ones(A.sides(2), 1)}, [], '');
      else
        error('viaduct:input', 'sum takes the dimension 1, 2 or ''all''; for others, gather first');
      end
    end

    function n = norm(A, p)
      if nargin < 2
        p = 2;
      end
      if A.sides(1) == 1 && A.sides(2) > 1 && ~ischar(p)
        n = norm(A', p);  % a row has the norms of a vector
        return
      end
      if isequal(p, 1)
        n = norm1(A);
      elseif isequal(p, Inf)
        n = norm1(A');
      elseif isequal(p, 'fro') || (isequal(p, 2) && A.sides(2) == 1)
        n = sqrt(viaduct_gateway('operate', 'dot', [A.id A.id], [], ''));
        if ~(n > 1e-10 && n < Inf)  % the squares may have left the range of numbers
          n = norm(gather(A), p);
        end
      else
        n = norm(gather(A), p);
      end
      if A.is_single
        n = single(n);
      end
    end

    function C = mpower(A, k)
      if ~(isnumeric(k) && isscalar(k) && k >= 0 && k == fix(k))
        error('viaduct:input', '^ takes a whole number from 0 up');
      end
      C = polyvalm([1 zeros(1, k)], A);
    end

    function C = mrdivide(A, divisor)
      if numel(divisor) ~= 1
        error('viaduct:input', '/ takes a number; for B / A, write (A'' \\ B'')''');
      end
      C = beside(either(A, divisor), (1 / as_array(divisor)) * A);
    end

    function C = axpy(alpha, X, Y)
      C = make(either(X, Y), 'combine', expanded(either(X, Y), X, Y), [alpha 1 0], '');
    end

    function C = plus(A, B)
      C = axpy(1, A, B);
    end

    function C = minus(A, B)
      C = axpy(-1, B, A);
    end

    function C = uminus(A)
      C = -1 * A;
    end

    function A = uplus(A)
    end

    function C = add_identity(A, alpha)
      if nargin < 2
        alpha = 1;
      end
      C = make(A, 'combine', {A}, [1 alpha], '');
    end

    function C = transpose(A)
      C = make(A, 'transpose', {A}, [], '');
    end

    function C = ctranspose(A)
      C = transpose(A);
    end

    function n = norm1(A)
      n = viaduct_gateway('norm1', A.id);
    end

    function d = dot(u, v)
      if min(size(u)) > 1 || min(size(v)) > 1
        error('viaduct:input', 'dot takes two vectors; for matrices, gather first');
      end
      if size(u, 1) ~= size(v, 1)
        v = v';
      end
      first = beside(either(u, v), u);
      second = beside(first, v);
      d = viaduct_gateway('operate', 'dot', [first.id second.id], [], '');
    end

    function X = solve(A, B, varargin)
      X = make(either(A, B), 'solve', {A, B}, [], [varargin, {'general'}]);
    end

    function X = mldivide(A, B)
      if numel(A) == 1
        X = B / A;
      else
        X = solve(A, B);
      end
    end

    function X = inv(A, varargin)
      X = make(A, 'inverse', {A}, [], [varargin, {'general'}]);
    end

    function [L, U, P] = lu(A)
      % As for an array. One output stays on the devices, and more are parted on the host.
      [L, swaps] = make(A, 'lu', {A}, [], '');
      if nargout < 2
        return
      end
      p = 1:numel(swaps);
      for i = 1:numel(swaps)
        p([i, swaps(i) + 1]) = p([swaps(i) + 1, i]);
      end
      packed = gather(L);
      identity = full(eye(numel(p)));
      L = tril(packed, -1) + identity;
      if nargout == 2
        L(p, :) = L;
      else
        P = beside(A, identity(p, :));
      end
      L = beside(A, L);
      U = beside(A, triu(packed));
    end

    function F = polyvalm(p, A)
      % From the highest power down, as for an array.
      F = make(A, 'polynomial', {A}, p(end:-1:1), '');
    end

    function F = expm(A, varargin)
      F = make(A, 'exp', {A}, [], [varargin, {'taylor'}]);
    end

    function F = cosm(A, varargin)
      F = make(A, 'cos', {A}, [], [varargin, {'taylor'}]);
    end

    function F = sinm(A, varargin)
      F = make(A, 'sin', {A}, [], [varargin, {'taylor'}]);
    end

    function F = coshm(A, varargin)
      F = make(A, 'cosh', {A}, [], [varargin, {'taylor'}]);
    end

    function F = sinhm(A, varargin)
      F = make(A, 'sinh', {A}, [], [varargin, {'taylor'}]);
    end
  end

  methods (Access = private)
    function B = beside(A, B)
      if isa(B, 'viaduct.Matrix')
        return
      elseif A.is_single
        B = viaduct.Matrix(single(B));
      else
        B = viaduct.Matrix(double(B));
      end
    end

    function operands = expanded(A, varargin)
      % As for arrays, a number, a row or a column is repeated to the size of the other operand.
      operands = varargin;
      whole = max(size(operands{1}, 1:2), size(operands{2}, 1:2));
      for i = 1:2
        own = size(operands{i}, 1:2);
        if own(1) == 1 && whole(1) > 1
          operands{i} = make(A, 'multiply', {ones(whole(1), 1), operands{i}}, [], '');
        end
        if own(2) == 1 && whole(2) > 1
          operands{i} = make(A, 'multiply', {operands{i}, ones(1, whole(2))}, [], '');
        end
      end
    end

    function [C, pivots] = make(A, operation, operands, numbers, options)
      % Of several options, the first holds.
      ids = zeros(size(operands), 'uint64');
      for i = 1:numel(operands)
        operands{i} = beside(A, operands{i});
        ids(i) = operands{i}.id;
      end
      options = cellstr(options);
      [made, rows, columns, pivots] = ...
          viaduct_gateway('operate', operation, ids, double(numbers), options{1});
      C = viaduct.Matrix(made, [rows columns], A.is_single);
    end
  end
end

function A = either(A, B)
  % The first that is a Matrix.
  if ~isa(A, 'viaduct.Matrix')
    A = B;
  end
end

function X = as_array(X)
  if isa(X, 'viaduct.Matrix')
    X = gather(X);
  end
end
