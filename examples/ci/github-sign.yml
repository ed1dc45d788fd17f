# Save as .github/workflows/witness-sign.yml. Keep two secrets in an environment named `signing` that only the main
# branch and protected release tags may use: WITNESS_SIGNING_KEY, and WITNESS_DEPLOY_KEY, the private half of a deploy
# key with write access. Put "Deploy keys" on the bypass list of each ruleset that protects the branch.
# Add no step that builds or tests the project: its code could read both keys.
name: Witness signing

on:
  schedule:
    - cron: "17 3 * * *"
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

concurrency: witness-signing

jobs:
  sign:
    runs-on: ubuntu-latest
    environment: signing
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false

      # Before the checkout, so that the install meets neither the project's npm settings nor the deploy key.
      - name: Install git-witness
        working-directory: ${{ runner.temp }}
        env:
          # Replace OWNER and COMMIT with where you get git-witness and the full id of a commit that you have read.
          WITNESS_SOURCE: git+https://github.com/OWNER/git-witness.git#COMMIT
        run: |
          echo '{}' >package.json
          npm install --allow-git=root --no-audit --no-fund "$WITNESS_SOURCE"

      # The main branch as it is now, also for a tag, and all of its history.
      - uses: actions/checkout@v5
        with:
          ref: main
          fetch-depth: 0
          # The job's own token cannot push to a protected branch.
          ssh-key: ${{ secrets.WITNESS_DEPLOY_KEY }}

      - name: Sign
        env:
          WITNESS_SIGNING_KEY: ${{ secrets.WITNESS_SIGNING_KEY }}
        run: |
          : "${WITNESS_SIGNING_KEY:?is not set in the signing environment}"
          for _ in 1 2 3; do
            "$RUNNER_TEMP/node_modules/.bin/git-witness" regen --track
            git add --all
            if git diff --cached --quiet; then exit 0; fi
            git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
              commit --quiet --message 'Sign the state of the fixes'
            if git push --quiet origin HEAD; then exit 0; fi
            # A branch that has moved on meanwhile is signed anew.
            git fetch --quiet origin "$(git symbolic-ref HEAD)"
            if [ "$(git rev-parse FETCH_HEAD)" = "$(git rev-parse HEAD~1)" ]; then break; fi
            git reset --quiet --hard FETCH_HEAD
          done
          echo '::error::The push was refused. Set WITNESS_DEPLOY_KEY, and let deploy keys bypass the rules of the branch.'
          exit 1
