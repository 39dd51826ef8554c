function check_gateway(servers)
  % The gateway and the class, against Octave's own algebra.
  viaduct_gateway('open', 'cpu', servers);
  randn('state', 1);
  a = randn(270) / 8;
  b = randn(270, 5);
  check_class(a, b);
  check_steps(a);
  check_errors(a);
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
