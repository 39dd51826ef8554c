function word = shell_word(text)
  % Text as one word of a shell's command, in which no character has a meaning.
  word = ['''' strrep(text, '''', '''\''''') ''''];
end
