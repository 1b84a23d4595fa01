# `make docs` builds the manual and the API reference into build/site. Any warning, such as a broken link, fails it.
site_name: Edgewise
site_dir: build/site
strict: true
use_directory_urls: false  # So that the site opens from a folder, without a server.
theme:
  name: readthedocs
  highlightjs: false  # It would come from the network.
hooks: [docs/site_hooks.py]
exclude_docs: |
  *.py
  __pycache__/
validation:
  links: {not_found: warn, anchors: warn, absolute_links: warn, unrecognized_links: warn}
markdown_extensions: [admonition, tables, pymdownx.superfences]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [build/typing]
          options:
            allow_inspection: false  # The source is read and not imported, so torch is not loaded.
            extensions: [docs/site_hooks.py]
            docstring_options: {warnings: false, returns_multiple_items: false, returns_named_value: false}
            docstring_section_style: list
            heading_level: 3
            members: false  # The page lists those that are public.
            members_order: source
            separate_signature: true
            show_root_full_path: false
            show_root_heading: true
            show_source: false
