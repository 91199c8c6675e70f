# yaml-language-server: $schema=schemas/project.json
tools:
  # A command reads its arguments as JSON, and prints its output as JSON. `cat` answers what it is given.
  - name: echo
    command: [cat]
    side_effects: read
