classdef Matrix < handle
  % MATRIX  A dense matrix that stays on a GPU, on the host's cores, or on several servers.
  %
  %   A = viaduct.Matrix(X) copies X to the devices that viaduct_gateway('open', ...) chose, and
  %   gather(A) brings it back. No operation changes a matrix.
  %
  %   Operators: * + - \ ' and / by a number. An array beside a Matrix becomes one.
  %   axpy, add_identity, norm1, dot, solve, inv, lu, polyvalm, expm, cosm, sinm, coshm, sinhm.

  properties (SetAccess = private)
    id  % its handle in viaduct_gateway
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

    function varargout = size(A, varargin)
      [varargout{1:max(nargout, 1)}] = size(sparse(A.sides(1), A.sides(2)), varargin{:});
    end

    function disp(A)
      fprintf('  viaduct.Matrix, %d by %d\n', A.sides);
    end

    function C = mtimes(A, B)
      if isnumeric(A) && isscalar(A)
        C = make(B, 'combine', {B}, [A 0], '');
      elseif isnumeric(B) && isscalar(B)
        C = B * A;
      elseif isnumeric(A)
        C = make(B, 'multiply', {A, B}, [], '');
      else
        C = make(A, 'multiply', {A, B}, [], '');
      end
    end

    function C = mrdivide(A, divisor)
      if ~(isnumeric(divisor) && isscalar(divisor))
        error('viaduct:input', '/ takes a number; for B / A, write (A'' \\ B'')''');
      end
      C = (1 / divisor) * A;
    end

    function C = axpy(alpha, X, Y)
      % alpha X + Y
      if isnumeric(X)
        C = make(Y, 'combine', {X, Y}, [alpha 1 0], '');
      else
        C = make(X, 'combine', {X, Y}, [alpha 1 0], '');
      end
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

    function C = add_identity(A, alpha)
      % A + alpha I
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

    function d = dot(A, B)
      % The sum of the products of all entries.
      if isnumeric(A)
        d = dot(B, A);
      else
        B = beside(A, B);
        d = viaduct_gateway('operate', 'dot', [A.id B.id], [], '');
      end
    end

    function X = solve(A, B, form)
      % The form is 'general', 'symmetric', 'lower' or 'upper'.
      if isnumeric(A)
        X = make(B, 'solve', {A, B}, [], form);
      else
        X = make(A, 'solve', {A, B}, [], form);
      end
    end

    function X = mldivide(A, B)
      X = solve(A, B, 'general');
    end

    function X = inv(A, varargin)
      X = make(A, 'inverse', {A}, [], [varargin, {'general'}]);
    end

    function [Y, p] = lu(A)
      % Y holds L below its diagonal and U on and above it, where A(p, :) = L * U.
      [Y, swaps] = make(A, 'lu', {A}, [], '');
      p = 1:numel(swaps);
      for i = 1:numel(swaps)
        p([i, swaps(i) + 1]) = p([swaps(i) + 1, i]);
      end
    end

    function F = polyvalm(p, A)
      % From the highest power down, as for an array.
      F = make(A, 'polynomial', {A}, p(end:-1:1), '');
    end

    function F = expm(A, varargin)
      % An argument after A names the series: 'taylor', 'bernoulli' or 'hermite'.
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
