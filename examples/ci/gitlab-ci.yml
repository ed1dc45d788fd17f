# Add to .gitlab-ci.yml, and turn on "Pipelines must succeed".
witness:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # Replace HOST, OWNER and COMMIT with where you get git-witness and the full id of a commit that you have read.
    WITNESS_SOURCE: git+https://HOST/OWNER/git-witness.git#COMMIT
  before_script:
    # In a folder of its own, so that the project's npm settings have no say in what is installed.
    - tools="$(mktemp -d)"
    - (cd "$tools" && echo '{}' >package.json && npm install --allow-git=root --no-audit --no-fund "$WITNESS_SOURCE")
    - export PATH="$tools/node_modules/.bin:$PATH"
  script:
    # GitLab's clone is shallow and lacks the target branch, whose tip says which keys are trusted.
    - if [ "$(git rev-parse --is-shallow-repository)" = true ]; then git fetch --quiet --unshallow origin "$CI_COMMIT_SHA"; fi
    - git fetch --quiet origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    # The first run writes the report, and the second gives the log and the verdict.
    - git-witness ci --format junit >witness-junit.xml || true
    - git-witness ci
  artifacts:
    when: always
    reports:
      junit: witness-junit.xml
