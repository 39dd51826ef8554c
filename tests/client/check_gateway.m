function check_gateway(servers)
  % The gateway and the class, against Octave's own algebra.
  viaduct_gateway('open', 'cpu', servers);
  randn('state', 1);
  a = randn(270) / 8;
  b = randn(270, 5);
  check_class(a, b);
  check_like_arrays(b);
  check_steps(a);
  check_errors(a);
  check_streaming(a, servers);
  disp('checked');
end

function check_class(a, b)
  A = viaduct.Matrix(a);
  assert(size(A' * b), [270 5]);
  near(gather(add_identity(2 * A * A - a' / 4 + -A, 3)), 2 * a * a - a' / 4 - a + 3 * eye(270));
  near(gather(b' * A), b' * a);
  near(gather(A \ b), a \ b);
  near(gather(inv(A + A', 'symmetric')), inv(a + a'));
  near(gather(expm(A, 'bernoulli')), expm(a));
  near(gather(cosm(A)) + 1i * gather(sinm(A)), expm(1i * a));
  near(gather(coshm(A) - sinhm(A)), expm(-a));
  near(gather(polyvalm([3 0 -1 2], A)), 3 * a^3 - a + 2 * eye(270));
  near([norm1(A), dot(A * b(:, 1), b(:, 2)')], [norm(a, 1), dot(a * b(:, 1), b(:, 2))]);
  [L, U] = lu(A);
  near(gather(L * U), a);
  [L, U, P] = lu(A);
  [l, u, p] = lu(a);
  near([gather(L), gather(U), gather(P)], [l, u, p]);
  near(gather(1 - (2 \ A) ^ 3 + 5), 6 - (a / 2) ^ 3);
  one = viaduct.Matrix(3);
  near(gather(one * a + A * one - a / one), 6 * a - a / 3);
  assert([A(2, end), A(end), numel(A), length(A * b)], [a(2, end), a(end), 270 ^ 2, 270]);
  assert(gather(viaduct.Matrix(single([1 2])) * [3; 4]), single(11));
end

function check_like_arrays(b)
  for given = {b, b(:, 1), b(1, :), -3, 1e200 * b(1:4, :), 1e-200 * b(1, :), zeros(2)}
    x = given{1};
    X = viaduct.Matrix(x);
    assert(double(X), x);
    near(norm(X), norm(x));
    for p = {1, 2, Inf, 'fro', 'inf'}
      near(norm(X, p{1}), norm(x, p{1}));
    end
    assert(double(sum(X)), sum(x), -1e-11);
    assert(double(sum(X, 1)), sum(x, 1), -1e-11);
    assert(double(sum(X, 2)), sum(x, 2), -1e-11);
    assert(double(sum(X, 'all')), sum(x(:)), -1e-11);
  end
  B = viaduct.Matrix(b);
  for other = {b + 1, b(:, 2), b(3, :), 2}
    y = other{1};
    assert(double(B .* y), b .* y);
    assert(double(viaduct.Matrix(y) .* B), b .* y);
    assert(double(y - B), y - b);
  end
  assert(double(b(:, 1) .* viaduct.Matrix(b(1, :))), b(:, 1) .* b(1, :));
  S = viaduct.Matrix(single([3 4]));
  assert({norm(S), double(S), single(B), gather(S .* [2 1])}, ...
         {single(5), [3 4], single(b), single([6 4])});
  assert(isnan(norm(viaduct.Matrix([1 NaN]))) && isequal(B, b) && ~isequal(B, B + 1));
  refuses(@() B .* b', '270 by 5 and 5 by 270');
  refuses(@() sum(B, 3), 'gather');
  for call = {@() B ./ B, @() 2 .^ B, @() B == b, @() B > 0, @() any(B), @() max(B), @() svd(B)}
    refuses(call{1}, 'give it the array gather(A)');
  end
end

function check_streaming(a, servers)
  if servers > 0
    refuses(@() viaduct_gateway('open', 'cpu', 1, [], 2), 'no servers');
    return
  end
  refuses(@() viaduct_gateway('open', 'cpu', 0, 0), '0.001 to 256 MiB');
  refuses(@() viaduct_gateway('open', 'cpu', 0, [], 65), '1 to 64 streams');
  viaduct_gateway('open', 'cpu', 0, 0.01, 3);
  assert(gather(viaduct.Matrix(a)'), a');
end

function check_steps(a)
  h = viaduct_gateway('init', a);
  assert([viaduct_gateway('power', h), viaduct_gateway('power', h)], [2 3]);
  near(viaduct_gateway('norm1', h), norm(a^3, 1));
  viaduct_gateway('scale', h, 3);
  near(viaduct_gateway('norm1', h, 2), norm(a^2, 1) / 64);
  viaduct_gateway('evaluate', h, 1 ./ factorial(0:15));
  viaduct_gateway('free', h);
  viaduct_gateway('unscale', h, 3, 'exp');
  near(viaduct_gateway('finalize', h), expm(a));
  refuses(@() viaduct_gateway('gather', h), 'freed or finalized');

  A = viaduct.Matrix(a);
  square = A * A;
  h = viaduct_gateway('init', square.id);
  viaduct_gateway('scale', h, 2 * 2);
  viaduct_gateway('evaluate', h, (-1) .^ (0:9) ./ factorial(0:2:18));
  viaduct_gateway('unscale', h, 2, 'cos');
  near(viaduct_gateway('finalize', h), real(expm(1i * a)));
  near(gather(square), a * a);
end

function check_errors(a)
  A = viaduct.Matrix(a);
  refuses(@() A * ones(2), '270 by 270 and 2 by 2');
  refuses(@() vertcat(A, a), 'gather');
  refuses(@() dot(A, A), 'two vectors');
  refuses(@() inv(viaduct.Matrix(ones(3))), 'singular');
  refuses(@() expm(viaduct.Matrix(NaN)), 'NaN');
  for bad = {1i, speye(2), ones(2, 2, 2), 'text', {}}
    refuses(@() viaduct.Matrix(bad{1}), 'must be real');
  end
  refuses(@() viaduct.Matrix([]), '0 by 0');
  refuses(@() viaduct_gateway(), 'missing');
  refuses(@() viaduct_gateway('powre', A.id), 'unknown command');
  refuses(@() viaduct_gateway('power', 1), 'expected a handle');
  refuses(@() viaduct_gateway('norm1', A.id, 2), 'has not been made');
  refuses(@() viaduct_gateway('unscale', A.id, 1, 'exp'), 'call evaluate');
  refuses(@() viaduct_gateway('operate', 'multiply', A.id, [], ''), 'wrong number');
  near(gather(A), a);
end

function near(found, expected)
  assert(norm(found - expected, 1) <= 1e-11 * norm(expected, 1));
end

function refuses(call, cause)
  try
    call();
    failure = struct('identifier', 'none', 'message', '');
  catch failure
  end
  assert(failure.identifier, 'viaduct:input');
  assert(~isempty(strfind(failure.message, cause)), failure.message);
end
