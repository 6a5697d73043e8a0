site_name: polyenum
site_description: Count, list, classify and draw polyominoes, exactly and fast
use_directory_urls: false  # so that the built pages also open from a folder

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.snippets:
      check_paths: true
  - pymdownx.superfences
  - toc:
      permalink: true

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_options:
              warn_missing_types: false
            filters: ["!^_"]
            heading_level: 3
            members_order: source
            separate_signature: true
            show_attribute_values: false
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false

nav:
  - index.md
  - guide.md
  - How to:
      - how-to/oeis.md
      - how-to/own-tiling.md
      - how-to/puzzle.md
      - how-to/calendar.md
      - how-to/clues.md
      - how-to/soma.md
      - how-to/tetris.md
      - how-to/worksheet.md
  - Reference:
      - Shapes:
          - families.md
          - gallery.md
          - hex-symmetry.md
          - solids.md
      - Counting and sampling:
          - long-runs.md
          - new-counts.md
          - sampling.md
      - Puzzles:
          - tiling.md
          - puzzles.md
      - Questions about a shape:
          - superforms.md
          - multiples.md
          - plane-tiling.md
          - heesch.md
      - Files and pictures:
          - reading.md
          - saving.md
          - drawing.md
      - command-line.md
      - api.md
      - limits.md
      - Changelog: changelog.md
  - For contributors:
      - development.md
      - architecture.md
      - glossary.md
      - algorithms.md
      - transfer-matrix.md
      - plane-sweep.md
      - benchmarks.md
