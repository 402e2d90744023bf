import { expect, test } from 'vitest';
import { blanketReason } from '../../src/engine/blanket.ts';

const reasonOf = (pattern, tool = 'shell', effect = 'allow') => blanketReason({ effect, tool, pattern });

test.each([
  ...['', '*', '* --version', 'bash *', 'sh -c *', 'eval *', 'source *', 'powershell *', 'cmd /c *', 'Rscript *'],
  ...['node *', 'node*', 'node -e *', "node -e ' *", 'py*', 'python3 *', 'python3.12 -m *', 'python -c "import *'],
  ...['/usr/bin/python3 *', '.venv/bin/python *', 'python.exe *', '/usr/bin/*', 'CI=1 node *', 'CI=* node *', 'CI=*'],
  ...[
    'npx *',
    'npx -y *',
    'npx tsx *',
    'npm *',
    'npm exec *',
    'npm e*',
    'uv *',
    'uv run python *',
    'docker run --rm *',
  ],
  ...['env *', 'env A=1 *', 'sudo *', 'xargs *', 'timeout 30 *', 'timeout 30 bash *', 'bundle exec *', 'bun run *'],
  ...[
    'pkexec *',
    'doas *',
    'flock a *',
    'env -S *',
    'rtk *',
    'mise exec -- *',
    'pnpm --filter api *',
    'awk *',
    'bun *',
  ],
  ...['bash -euo pipefail *', 'python3 -W ignore *', 'node --import tsx *', 'uv run --with rich *', 'sh -c "ls *'],
  ...['git submodule foreach *', 'git rebase -x *', 'watch -n 5 *', 'xargs -I {} *', 'python - <<EOF *'],
])('%j runs any code', (pattern) => expect(reasonOf(pattern)).toBe('runs any code'));

test.each([
  'curl *',
  'curl*',
  'curl -s *',
  'curl -X POST *',
  'curl -o out.json *',
  'curl https://*',
  'wget *',
  'ssh *',
  'sudo curl *',
])('%j reaches any host', (pattern) => expect(reasonOf(pattern)).toBe('reaches any host'));

test.each([
  ...['node', 'node -v', 'node --version *', 'node --check *', 'node scripts/a.js *', 'node scripts/*', 'php -l *'],
  ...['python -m pytest *', 'bash -n *', 'bash ./ci.sh *', 'node -e "1 + 1" *', 'nodeenv *', 'pytest*', './scripts/*'],
  ...[
    'npx tsc *',
    'npm run *',
    'npm test *',
    'npm run*',
    'uv run pytest *',
    'go test *',
    'docker ps *',
    'git *',
    'ls*',
  ],
  ...['command -v *', 'timeout 30 npm test *', 'env CI=1 make *', 'CI=* make', 'CI=* make *', 'constructor *'],
  ...[
    'curl -s http://localhost:3000/*',
    'curl localhost:3000 *',
    'curl * https://a.test/*',
    'ssh build *',
    'curl --version *',
  ],
  ...['rtk git status *', 'mise exec -- go test *', 'pnpm --filter api test *', 'pnpm watch *', 'docker exec db ls *'],
  ...['find *', 'rg *', 'git commit -m "*', 'bun test *', 'go build *', 'make *', 'cargo *', 'gh *', 'fd *'],
])('%j is no blanket grant', (pattern) => expect(reasonOf(pattern)).toBeUndefined());

test.each([
  ['', 'fetch', 'allow', 'reaches any host'],
  ['*', 'fetch', 'allow', 'reaches any host'],
  ['*.a.test', 'fetch', 'allow', undefined],
  ['', 'read', 'allow', 'covers any file on this machine'],
  ['src/**', 'edit', 'allow', undefined],
  ['', 'shell', 'deny', undefined],
])('%j for %s in %s', (pattern, tool, effect, reason) => expect(reasonOf(pattern, tool, effect)).toBe(reason));
