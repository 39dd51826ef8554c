classdef NeedsGather < handle
  % The usual functions of arrays that viaduct.Matrix does not have. Each says what to do. Without
  % them Octave's own message gives no remedy, and some, such as any and ==, give a wrong answer.

  methods (Hidden)
    % Operators
    function varargout = rdivide(varargin), refuse('./'); end
    function varargout = ldivide(varargin), refuse('.\'); end
    function varargout = power(varargin), refuse('.^'); end
    function varargout = eq(varargin), refuse('=='); end
    function varargout = ne(varargin), refuse('~='); end
    function varargout = lt(varargin), refuse('<'); end
    function varargout = le(varargin), refuse('<='); end
    function varargout = gt(varargin), refuse('>'); end
    function varargout = ge(varargin), refuse('>='); end
    function varargout = colon(varargin), refuse(':'); end
    function varargout = and(varargin), refuse('&'); end
    function varargout = or(varargin), refuse('|'); end
    function varargout = not(varargin), refuse('~'); end

    % Entry by entry
    function varargout = abs(varargin), refuse('abs'); end
    function varargout = sign(varargin), refuse('sign'); end
    function varargout = sqrt(varargin), refuse('sqrt'); end
    function varargout = exp(varargin), refuse('exp'); end
    function varargout = expm1(varargin), refuse('expm1'); end
    function varargout = log(varargin), refuse('log'); end
    function varargout = log1p(varargin), refuse('log1p'); end
    function varargout = log2(varargin), refuse('log2'); end
    function varargout = log10(varargin), refuse('log10'); end
    function varargout = sin(varargin), refuse('sin'); end
    function varargout = cos(varargin), refuse('cos'); end
    function varargout = tan(varargin), refuse('tan'); end
    function varargout = asin(varargin), refuse('asin'); end
    function varargout = acos(varargin), refuse('acos'); end
    function varargout = atan(varargin), refuse('atan'); end
    function varargout = atan2(varargin), refuse('atan2'); end
    function varargout = sinh(varargin), refuse('sinh'); end
    function varargout = cosh(varargin), refuse('cosh'); end
    function varargout = tanh(varargin), refuse('tanh'); end
    function varargout = hypot(varargin), refuse('hypot'); end
    function varargout = floor(varargin), refuse('floor'); end
    function varargout = ceil(varargin), refuse('ceil'); end
    function varargout = round(varargin), refuse('round'); end
    function varargout = fix(varargin), refuse('fix'); end
    function varargout = mod(varargin), refuse('mod'); end
    function varargout = rem(varargin), refuse('rem'); end
    function varargout = real(varargin), refuse('real'); end
    function varargout = imag(varargin), refuse('imag'); end
    function varargout = conj(varargin), refuse('conj'); end
    function varargout = angle(varargin), refuse('angle'); end
    function varargout = complex(varargin), refuse('complex'); end
    function varargout = isnan(varargin), refuse('isnan'); end
    function varargout = isinf(varargin), refuse('isinf'); end
    function varargout = isfinite(varargin), refuse('isfinite'); end
    function varargout = xor(varargin), refuse('xor'); end

    % Along rows or columns
    function varargout = all(varargin), refuse('all'); end
    function varargout = any(varargin), refuse('any'); end
    function varargout = min(varargin), refuse('min'); end
    function varargout = max(varargin), refuse('max'); end
    function varargout = prod(varargin), refuse('prod'); end
    function varargout = cumsum(varargin), refuse('cumsum'); end
    function varargout = cumprod(varargin), refuse('cumprod'); end
    function varargout = cummin(varargin), refuse('cummin'); end
    function varargout = cummax(varargin), refuse('cummax'); end
    function varargout = sumsq(varargin), refuse('sumsq'); end
    function varargout = mean(varargin), refuse('mean'); end
    function varargout = median(varargin), refuse('median'); end
    function varargout = mode(varargin), refuse('mode'); end
    function varargout = std(varargin), refuse('std'); end
    function varargout = var(varargin), refuse('var'); end
    function varargout = cov(varargin), refuse('cov'); end
    function varargout = diff(varargin), refuse('diff'); end
    function varargout = trapz(varargin), refuse('trapz'); end
    function varargout = sort(varargin), refuse('sort'); end
    function varargout = sortrows(varargin), refuse('sortrows'); end
    function varargout = unique(varargin), refuse('unique'); end
    function varargout = find(varargin), refuse('find'); end
    function varargout = nnz(varargin), refuse('nnz'); end
    function varargout = vecnorm(varargin), refuse('vecnorm'); end
    function varargout = cross(varargin), refuse('cross'); end
    function varargout = fft(varargin), refuse('fft'); end
    function varargout = ifft(varargin), refuse('ifft'); end
    function varargout = fft2(varargin), refuse('fft2'); end
    function varargout = ifft2(varargin), refuse('ifft2'); end
    function varargout = filter(varargin), refuse('filter'); end
    function varargout = conv(varargin), refuse('conv'); end
    function varargout = conv2(varargin), refuse('conv2'); end

    % Shapes and classes
    function varargout = reshape(varargin), refuse('reshape'); end
    function varargout = repmat(varargin), refuse('repmat'); end
    function varargout = permute(varargin), refuse('permute'); end
    function varargout = squeeze(varargin), refuse('squeeze'); end
    function varargout = cat(varargin), refuse('cat'); end
    function varargout = diag(varargin), refuse('diag'); end
    function varargout = tril(varargin), refuse('tril'); end
    function varargout = triu(varargin), refuse('triu'); end
    function varargout = kron(varargin), refuse('kron'); end
    function varargout = flip(varargin), refuse('flip'); end
    function varargout = fliplr(varargin), refuse('fliplr'); end
    function varargout = flipud(varargin), refuse('flipud'); end
    function varargout = circshift(varargin), refuse('circshift'); end
    function varargout = full(varargin), refuse('full'); end
    function varargout = sparse(varargin), refuse('sparse'); end
    function varargout = logical(varargin), refuse('logical'); end
    function varargout = cast(varargin), refuse('cast'); end
    function varargout = int8(varargin), refuse('int8'); end
    function varargout = int16(varargin), refuse('int16'); end
    function varargout = int32(varargin), refuse('int32'); end
    function varargout = int64(varargin), refuse('int64'); end
    function varargout = uint8(varargin), refuse('uint8'); end
    function varargout = uint16(varargin), refuse('uint16'); end
    function varargout = uint32(varargin), refuse('uint32'); end
    function varargout = uint64(varargin), refuse('uint64'); end
    function varargout = num2cell(varargin), refuse('num2cell'); end
    function varargout = num2str(varargin), refuse('num2str'); end
    function varargout = mat2str(varargin), refuse('mat2str'); end

    % Linear algebra
    function varargout = det(varargin), refuse('det'); end
    function varargout = trace(varargin), refuse('trace'); end
    function varargout = rank(varargin), refuse('rank'); end
    function varargout = cond(varargin), refuse('cond'); end
    function varargout = rcond(varargin), refuse('rcond'); end
    function varargout = normest(varargin), refuse('normest'); end
    function varargout = eig(varargin), refuse('eig'); end
    function varargout = eigs(varargin), refuse('eigs'); end
    function varargout = svd(varargin), refuse('svd'); end
    function varargout = svds(varargin), refuse('svds'); end
    function varargout = qr(varargin), refuse('qr'); end
    function varargout = chol(varargin), refuse('chol'); end
    function varargout = schur(varargin), refuse('schur'); end
    function varargout = hess(varargin), refuse('hess'); end
    function varargout = balance(varargin), refuse('balance'); end
    function varargout = pinv(varargin), refuse('pinv'); end
    function varargout = null(varargin), refuse('null'); end
    function varargout = orth(varargin), refuse('orth'); end
    function varargout = logm(varargin), refuse('logm'); end
    function varargout = sqrtm(varargin), refuse('sqrtm'); end
    function varargout = linsolve(varargin), refuse('linsolve'); end
    function varargout = issymmetric(varargin), refuse('issymmetric'); end
    function varargout = ishermitian(varargin), refuse('ishermitian'); end
    function varargout = isdiag(varargin), refuse('isdiag'); end

    % Figures
    function varargout = plot(varargin), refuse('plot'); end
    function varargout = imagesc(varargin), refuse('imagesc'); end
    function varargout = surf(varargin), refuse('surf'); end
    function varargout = mesh(varargin), refuse('mesh'); end
    function varargout = contour(varargin), refuse('contour'); end
    function varargout = spy(varargin), refuse('spy'); end
  end
end

function refuse(name)
  error('viaduct:input', '%s does not take a viaduct.Matrix; give it the array gather(A)', name);
end
