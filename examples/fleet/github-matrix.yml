# Plans a migration, waits for its review, and applies it in four shards.
# The repository has destale among its dependencies.
#
# To go back, from any machine that may write to the bucket:
#   destale rollback ci-RUN_ID --backend 's3://acme-state?region=us-east-1'
name: Strip stale defaults
on: workflow_dispatch

permissions:
  contents: read
  id-token: write

env:
  BACKEND: s3://acme-state?region=us-east-1
  PULUMI_CONFIG_PASSPHRASE: ${{ secrets.PULUMI_CONFIG_PASSPHRASE }}

jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: npm ci
      - uses: aws-actions/configure-aws-credentials@v4
        with: { role-to-assume: "${{ vars.STATE_READER }}", aws-region: us-east-1 }
      - run: npx --no destale scan "$BACKEND" --to aws@7 --provider aws --plan plan.json --html review.html
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: plan
          path: |
            plan.json
            review.html

  migrate:
    needs: plan
    environment: production # its required reviewers read review.html
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: npm ci
      - uses: aws-actions/configure-aws-credentials@v4
        with: { role-to-assume: "${{ vars.STATE_WRITER }}", aws-region: us-east-1 }
      - uses: actions/download-artifact@v4
        with: { name: plan }
      - run: |
          npx --no destale migrate --plan plan.json --shard "$SHARD/4" --run "ci-$GITHUB_RUN_ID" \
            --allow-moved --max-failures 10 --yes --json > "report-$SHARD.json"
        env:
          SHARD: ${{ matrix.shard }}
      - uses: actions/upload-artifact@v4
        if: always()
        with: { name: "shard-${{ matrix.shard }}-${{ github.run_attempt }}", path: report-*.json }

  report:
    needs: migrate
    if: ${{ !cancelled() && needs.migrate.result != 'skipped' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: npm ci
      - uses: actions/download-artifact@v4
        with: { pattern: shard-*, merge-multiple: true }
      - run: npx --no destale report report-*.json --html migrated.html --markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with: { name: report, path: migrated.html }
