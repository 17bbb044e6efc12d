library_sources += files(
  'egraph.c',
  'match.c',
  'saturate.c',
  'trie.c',
)
