function text = read_text(path)
  % A file in UTF-8, whatever the interpreter's own encoding is.
  file = fopen(path, 'r');
  if file < 0
    error('viaduct:failed', 'cannot read %s', path);
  end
  bytes = fread(file, [1, Inf], '*uint8');
  fclose(file);
  text = '';
  if ~isempty(bytes), text = native2unicode(bytes, 'UTF-8'); end
end
