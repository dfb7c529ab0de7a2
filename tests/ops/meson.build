# The tests of search, of editing and saving packs, and of running out of resources.
stored_and_search_tests = files(
  '../runtime/resources_test.cpp',
  'pack/edit_test.cpp',
  'pack/seal_test.cpp',
  'search/ranking.cpp',
  'search/scoring_test.cpp',
  'search/screen_test.cpp',
  'search/search_test.cpp',
)
