# conda env create -f environment.yml && conda activate regression-course
# conda provides Python; the libraries come from the one list in pyproject.toml.
name: regression-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - pip
  - pip:
      - -e .
