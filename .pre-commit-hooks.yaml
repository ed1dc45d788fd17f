- id: witness-verify
  name: witness verify
  description: Checks the manifest's signature, and that every fix in a source file is still there.
  entry: git-witness verify --source-only
  language: node
  # A commit that only deletes files has none to pass, and may well lose a fix.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: witness-staged
  name: witness hook pre-commit
  description: Judges the staged content, and refuses a commit that loses a fix.
  entry: git-witness hook pre-commit
  language: node
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: 3.2.0

- id: witness-message
  name: witness hook commit-msg
  description: Scans the staged content under its message, and refuses a commit that takes back earlier work by accident.
  entry: git-witness hook commit-msg
  language: node
  always_run: true
  stages: [commit-msg]
  minimum_pre_commit_version: 3.2.0
