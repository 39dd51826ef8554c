function [folder, cleaner] = scratch_folder()
  % A new temporary folder, which goes when the cleaner does: also on an error or Ctrl-C.
  folder = tempname();
  [is_made, message] = mkdir(folder);
  if ~is_made || ~isempty(message)
    error('viaduct:failed', 'cannot make the temporary folder %s: %s', folder, message);
  end
  % Octave's rmdir would ask before it removes a folder with files.
  command = ['rm -rf -- ' viaduct.internal.shell_word(folder)];
  cleaner = onCleanup(@() system(command));
end
