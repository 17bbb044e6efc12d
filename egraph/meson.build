library_sources += files(
  'egraph.c',
  'match.c',
  'saturate.c',
  'save.c',
  'trie.c',
)
