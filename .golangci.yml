version: "2"
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
