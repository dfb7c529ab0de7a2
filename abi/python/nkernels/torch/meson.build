torch_files = [
  '__init__.py',
  '_attention.py',
  '_linear.py',
  '_norms.py',
  '_operators.py',
  '_optimize.py',
  '_transformers.py',
  '_weight.py',
]
python.install_sources(torch_files, pure: false, subdir: 'nkernels/torch', install_tag: 'python-runtime')
foreach name : torch_files
  configure_file(input: name, output: name, copy: true)
endforeach
