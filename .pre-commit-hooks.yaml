- id: setup-cli-diff
  name: agent permissions are not looser
  description: Fails when the commit loosens what a coding agent may do.
  entry: git-setup-cli diff
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-commit]

- id: setup-cli-doctor
  name: agent settings are healthy
  description: Fails on a dead, risky or leaking rule in any coding agent's settings.
  entry: git-setup-cli doctor --strict
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-commit]

- id: setup-cli-sync
  name: take up the team's agent policy
  description: Applies what tightens after a pull, and lists what needs your yes.
  entry: git-setup-cli sync --yes
  language: node
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [post-merge, post-rewrite]
