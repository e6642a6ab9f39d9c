# Save as .github/workflows/paddle-triage.yml. In both `uses` lines, OWNER is whoever hosts your copy of paddle-triage.
# @main follows that copy's main branch. To stay on one version, put a commit's hash in its place.
name: paddle-triage
on:
  issues:
    types: [opened, edited]
  issue_comment:
    types: [created, edited, deleted]
  schedule:
    - cron: "17 */6 * * *"
  workflow_dispatch: # Run it once by hand, to build the first index.
jobs:
  triage:
    if: >-
      github.event.issue && !github.event.issue.pull_request &&
      (github.event_name == 'issues' ||
      github.event.comment.user.type != 'Bot' &&
      (github.event.comment.user.id == github.event.issue.user.id ||
      github.event.issue.labels[0] ||
      contains(github.event.comment.body, '/diagnose')))
    runs-on: ubuntu-latest
    timeout-minutes: 15
    concurrency: paddle-triage-${{ github.event.issue.number }}
    permissions: { contents: read, issues: write, discussions: read, pull-requests: read }
    steps:
      - uses: actions/cache/restore@v6
        with: { path: triage-index, key: paddle-triage-newest, restore-keys: paddle-triage- }
      - uses: OWNER/paddle-triage@main
        with:
          index: triage-index
          mode: dry-run # Only logs what it would do. To go live, change it to reply.
          # No model is used until the repository has these variables, and the secret.
          model-url: ${{ vars.TRIAGE_MODEL_URL }}
          model: ${{ vars.TRIAGE_MODEL }}
          model-key: ${{ secrets.TRIAGE_MODEL_KEY }}
  index:
    if: ${{ !github.event.issue }}
    runs-on: ubuntu-latest
    timeout-minutes: 120
    concurrency: paddle-triage-index
    # It writes only if the config has `inbox_issue`. Without that key, `issues: read` will do.
    permissions: { contents: read, issues: write, discussions: read, pull-requests: read }
    steps:
      - uses: actions/cache/restore@v6
        with: { path: triage-index, key: paddle-triage-newest, restore-keys: paddle-triage- }
      - uses: OWNER/paddle-triage@main
        with:
          index: triage-index
          mode: dry-run # As above. To go live, change both.
          # The docs are indexed only where there is a model to read them.
          model-url: ${{ vars.TRIAGE_MODEL_URL }}
          model: ${{ vars.TRIAGE_MODEL }}
      - uses: actions/cache/save@v6
        if: always() # The next run resumes an unfinished index.
        with:
          path: triage-index
          key: paddle-triage-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        with: { name: stats, path: triage-index/stats.html }
