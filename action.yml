name: git-witness
description: Fails a pull request that takes back earlier work by accident, and annotates the line where that stood.

inputs:
  command:
    description: "`ci` fails on what is new against the base, and `verify` on any lost fix or bad signature."
    default: ci
  base:
    description: For `ci`, the base. By default it comes from the event, if that names one.
    default: ""
  strict:
    description: "`true` also fails `ci` on deliberate undos, rewritten fixes, amendments and retirements, and `verify` on drift."
    default: "false"
  scan:
    description: For `ci`, `false` leaves out the scan for earlier work that the change takes back.
    default: "true"
  prove:
    description: >-
      For `ci`, `true` runs the proving tests of each fix that the change may affect, and `all` those of every fix. That
      runs the pull request's code, so install its dependencies first, in a job without secrets.
    default: "false"
  require-proof:
    description: With `prove`, `true` fails unless the pull request's own fix commits are proven.
    default: "false"
  source-only:
    description: For `verify`, `true` leaves out fixes in generated files.
    default: "false"
  root:
    description: The folder that fixes' paths start from. By default the top of the repository.
    default: ""
  working-directory:
    description: Where the repository is checked out.
    default: .
  sarif-file:
    description: A file to write the findings to as SARIF, for code scanning.
    default: ""

runs:
  using: composite
  steps:
    - name: Build git-witness
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm ci --include=dev --ignore-scripts --no-audit --no-fund
        node scripts/build.mjs

    # The base, moved fixes and culprits all need history. If it cannot be had, the check says what it lacks.
    - name: Fetch the history
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BEFORE: ${{ github.event.before }}
      run: |
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --no-recurse-submodules --unshallow origin \
            '+refs/heads/*:refs/remotes/origin/*' "$(git rev-parse HEAD)" ||
            echo '::warning title=git-witness::The history could not be fetched. Check out with fetch-depth: 0.'
        fi
        # After a forced push no branch leads to the commit before it. A first push has zeros for it.
        if [[ "${BEFORE:-}" =~ [1-9a-f] ]] && ! git cat-file -e "$BEFORE" 2>/dev/null; then
          git fetch --quiet --no-tags --no-recurse-submodules origin "$BEFORE" ||
            echo '::warning title=git-witness::The commit before this push could not be fetched.'
        fi

    - name: Check the fixes
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ACTION_PATH: ${{ github.action_path }}
        COMMAND: ${{ inputs.command }}
        BASE: ${{ inputs.base }}
        STRICT: ${{ inputs.strict }}
        SCAN: ${{ inputs.scan }}
        PROVE: ${{ inputs.prove }}
        REQUIRE_PROOF: ${{ inputs.require-proof }}
        SOURCE_ONLY: ${{ inputs.source-only }}
        ROOT: ${{ inputs.root }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        refuse() { echo "::error title=git-witness::$1"; exit 2; }
        case "$COMMAND" in ci | verify) ;; *) refuse 'command must be ci or verify.' ;; esac
        case "$STRICT" in true | false) ;; *) refuse 'strict must be true or false.' ;; esac
        case "$SCAN" in true | false | auto) ;; *) refuse 'scan must be true or false.' ;; esac
        case "$PROVE" in true | false | all) ;; *) refuse 'prove must be true, false or all.' ;; esac
        case "$REQUIRE_PROOF" in true | false) ;; *) refuse 'require-proof must be true or false.' ;; esac
        case "$SOURCE_ONLY" in true | false) ;; *) refuse 'source-only must be true or false.' ;; esac

        witness=(node "$ACTION_PATH/dist/bin/witness.cjs" "$COMMAND")
        if [ -n "$BASE" ]; then witness+=(--base "$BASE"); fi
        if [ -n "$ROOT" ]; then witness+=(--root "$ROOT"); fi
        if [ "$STRICT" = true ]; then witness+=(--strict); fi
        if [ "$COMMAND $SCAN" = 'ci false' ]; then witness+=(--no-scan); fi
        if [ "$PROVE" = true ]; then witness+=(--prove); fi
        if [ "$PROVE" = all ]; then witness+=(--prove-all); fi
        if [ "$REQUIRE_PROOF" = true ]; then witness+=(--require-proof); fi
        if [ "$SOURCE_ONLY" = true ]; then witness+=(--source-only); fi

        # The run after this one gives the verdict, and the only annotations.
        if [ -n "$SARIF_FILE" ]; then
          GITHUB_ACTIONS='' "${witness[@]}" --format sarif >"$SARIF_FILE" || [ -s "$SARIF_FILE" ]
        fi
        "${witness[@]}" --format github
