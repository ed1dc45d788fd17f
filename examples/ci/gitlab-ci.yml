# Add to .gitlab-ci.yml, and turn on "Pipelines must succeed".
.witness-install:
  image: node:22
  variables:
    # Replace HOST, OWNER and COMMIT with where you get git-witness and the full id of a commit that you have read.
    WITNESS_SOURCE: git+https://HOST/OWNER/git-witness.git#COMMIT
  before_script:
    # In a folder of its own, so that the project's npm settings have no say in what is installed.
    - tools="$(mktemp -d)"
    - |
      (
        unset WITNESS_SIGNING_KEY WITNESS_PUSH_TOKEN
        cd "$tools" && echo '{}' >package.json && npm install --allow-git=root --no-audit --no-fund "$WITNESS_SOURCE"
      )
    - export PATH="$tools/node_modules/.bin:$PATH"

witness:
  extends: .witness-install
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    # GitLab's clone is shallow and lacks the target branch, whose tip says which keys are trusted.
    - if [ "$(git rev-parse --is-shallow-repository)" = true ]; then git fetch --quiet --unshallow origin "$CI_COMMIT_SHA"; fi
    # In a fork's pipeline origin is the fork, and the base is the commit at which the merge request's diff starts.
    - |
      if [ "$CI_PROJECT_ID" = "$CI_MERGE_REQUEST_PROJECT_ID" ]; then
        git fetch --quiet origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
      fi
    # The first run writes the report, and the second gives the log and the verdict.
    - git-witness ci --format junit >witness-junit.xml || true
    - git-witness ci
  artifacts:
    when: always
    reports:
      junit: witness-junit.xml

# Add two variables that are protected, masked and limited to the environment `signing`: WITNESS_SIGNING_KEY, and
# WITNESS_PUSH_TOKEN, an access token with the scope write_repository whose user is "Allowed to push and merge" to the
# default branch. Add no line that builds or tests the project: its code could read both. Create a daily pipeline
# schedule for the default branch, and protect the release tags.
witness-sign:
  extends: .witness-install
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    - if: $CI_COMMIT_TAG =~ /^v/ && $CI_COMMIT_REF_PROTECTED == "true"
  environment:
    name: signing
    action: prepare
  resource_group: witness-signing
  # None of the project's default scripts, caches or artifacts, which could read the key or end up in the commit.
  inherit:
    default: false
  dependencies: []
  variables:
    GIT_STRATEGY: clone
    GIT_DEPTH: "0"
  script:
    - ': "${WITNESS_SIGNING_KEY:?is not set for the signing environment}"'
    - ': "${WITNESS_PUSH_TOKEN:?is not set for the signing environment}"'
    - url="${CI_PROJECT_URL%%://*}://witness:$WITNESS_PUSH_TOKEN@${CI_PROJECT_URL#*://}.git"
    # The default branch as it is now, also for a tag. One that moves on before the push is signed anew.
    - |
      for _ in 1 2 3; do
        git fetch --quiet origin "refs/heads/$CI_DEFAULT_BRANCH"
        git checkout --quiet -B "$CI_DEFAULT_BRANCH" FETCH_HEAD
        git-witness regen --track
        git add --all
        if git diff --cached --quiet; then exit 0; fi
        git -c user.name=git-witness -c user.email="noreply@$CI_SERVER_HOST" commit --quiet --message 'Sign the state of the fixes'
        if git push --quiet "$url" "HEAD:refs/heads/$CI_DEFAULT_BRANCH"; then exit 0; fi
      done
      exit 1
