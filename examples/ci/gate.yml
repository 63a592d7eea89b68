# A GitHub Actions check for the pull request that bumps a provider. It fails, with exit status 2, while
# the stack holds a stale default or a certain hazard, or uses a type that destale cannot judge.
name: Provider upgrade

on:
  pull_request:
    paths: [package.json, package-lock.json]

permissions:
  contents: read

jobs:
  scan:
    runs-on: ubuntu-latest
    env:
      PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - uses: pulumi/actions@v6
      # destale is among the project's devDependencies.
      - run: npm ci
      # Naming the shell turns on pipefail, so that a failed export fails the check.
      - shell: bash
        run: >
          pulumi stack export --stack prod |
          npx --no destale scan - --to aws@7 --provider aws --fail-on stale,hazard,unjudged --markdown |
          tee -a "$GITHUB_STEP_SUMMARY"
