site_name: authclust
site_description: Find which texts share an author, and keep the evidence in Neo4j.
use_directory_urls: false

theme:
  name: readthedocs
  # The highlighter would be loaded from another host.
  highlightjs: false

nav:
  - Overview: index.md
  - Tutorial: tutorial.md
  - Guides:
      - Accounts: accounts.md
      - Casework: casework.md
      - Input: input.md
      - Service: service.md
      - A team: team.md
      - Audit log: audit.md
      - Browser: browser.md
      - Operating: operating.md
      - Python and research: research.md
  - Look-up:
      - Commands, Python and HTTP: reference.md
      - Graph schema: graph.md
  - Background:
      - Methods: methods.md
      - Evaluation: evaluation.md
      - Architecture: architecture.md

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
