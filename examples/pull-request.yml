# A GitHub Actions workflow that checks each pull request which edits robots.txt.
# Copy it to .github/workflows/robots.yml, add robotstxt-wasm to your devDependencies, and put your
# file's path in the two places below.

name: robots.txt

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
    paths: [public/robots.txt]

permissions:
  contents: read

jobs:
  robots:
    runs-on: ubuntu-latest
    env:
      FILE: public/robots.txt
    steps:
      - uses: actions/checkout@v7
        with:
          # The checkout is the merge, and its first parent is the branch as it was.
          fetch-depth: 2
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - run: npm ci

      - name: Mark the lines that crawlers will misread
        run: npx --no -- robotstxt lint --format github "$FILE"

      - name: Show what opens and closes
        if: ${{ !cancelled() }}
        env:
          APPROVED: ${{ contains(github.event.pull_request.labels.*.name, 'robots-approved') }}
        run: |
          # A file that is new is compared with an empty one, which allows everything.
          git show "HEAD^1:$FILE" > "$RUNNER_TEMP/before.txt" || true
          status=0
          npx --no -- robotstxt diff "$RUNNER_TEMP/before.txt" "$FILE" > "$RUNNER_TEMP/diff.txt" || status=$?
          # Indented, so that the summary shows the file's text as code.
          sed 's/^/    /' "$RUNNER_TEMP/diff.txt" | tee -a "$GITHUB_STEP_SUMMARY"
          # A person may approve a change, or files that could not be compared in full.
          if [ "$status" = 1 ] || grep -q '^Incomplete: ' "$RUNNER_TEMP/diff.txt"; then
            if [ "$APPROVED" = true ]; then exit 0; fi
            echo "If this is meant, add the label robots-approved."
          fi
          exit "$status"
