# A sanitized library needs flags that its pkg-config file does not give, and a cross build's programs cannot run.
if get_option('b_sanitize') == 'none' and not meson.is_cross_build()
  test(
    'install',
    find_program('python3'),
    args: [
      files('test_install.py'),
      meson.project_build_root(),
      get_option('prefix'),
      get_option('bindir'),
      get_option('libdir'),
      ' '.join(meson.get_compiler('c').cmd_array()),
      ' '.join(cpp.cmd_array()),
    ],
    timeout: 300,
  )
endif
