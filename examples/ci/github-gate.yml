# Save as .github/workflows/witness-gate.yml, and make the job a required check.
name: Witness gate

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      # If fixes stand in generated files, build here. Otherwise they are reported as not checked.
      # Replace OWNER and COMMIT with where you get git-witness and the full id of a commit that you have read.
      - uses: OWNER/git-witness@COMMIT
