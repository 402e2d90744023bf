import { expect, test } from 'vitest';
import { grantedScripts } from '../../src/engine/scripts.ts';

test.each([
  ['./tools/ci.sh *', 'tools/ci.sh'],
  ['bash -e tools/ci.sh', 'tools/ci.sh'],
  ['bash -euo pipefail tools/ci.sh *', 'tools/ci.sh'],
  ['bash +o posix -O extglob --norc tools/ci *', 'tools/ci'],
  ['bash -c "./a.sh && sh b.sh"', 'a.sh b.sh'],
  ['sh < tools/ci.sh', 'tools/ci.sh'],
  ['cd tools && ./ci.sh *', 'tools/ci.sh'],
  ['source env.sh', 'env.sh'],
  ['CI=1 python3 manage.py test *', 'manage.py'],
  ['python3 -W ignore x.py *', 'x.py'],
  ['python3.12 -uX dev x.py *', 'x.py'],
  ['.venv/bin/python x.py *', 'x.py'],
  ['node --import tsx x.ts *', 'x.ts'],
  ['node --env-file .env x.js *', 'x.js'],
  ['node --max-old-space-size=4096 -r ./setup.js x.js *', 'setup.js x.js'],
  ['go run -tags dev a.go b.go serve *', 'a.go b.go'],
  ['uv run --with rich x.py *', 'x.py'],
  ['uv run --frozen --python 3.12 python -O tools/x.py *', 'tools/x.py'],
  ['ruby -I lib -r json x.rb *', 'x.rb'],
  ['perl -I lib -w x.pl *', 'x.pl'],
  ['php -d memory_limit=1G artisan test *', 'artisan'],
  ['deno run --allow-net -c deno.json x.ts *', 'x.ts'],
  ['bun run x.ts *', 'x.ts'],
  ['pnpm tsx watch x.ts *', 'x.ts'],
  ['pwsh -ExecutionPolicy Bypass -File x.ps1 *', 'x.ps1'],
  ['java -cp lib -jar x.jar *', 'x.jar'],
  ['mise exec node@22 -- node x.js *', 'x.js'],
  ['timeout 60 env CI=1 ./tools/ci.sh *', 'tools/ci.sh'],
  ['npx -y tsx tools/ci.ts', 'tools/ci.ts'],
  ['./tools/*', 'tools/*'],
  ['find src -exec ./a.sh *', 'a.sh'],
  ['git rebase -x ./a.sh *', 'a.sh'],
  ["./'c(i)$'.sh *", 'c(i)$.sh'],
])('%s runs %s', (pattern, scripts) => expect(grantedScripts(pattern)).toEqual({ scripts: scripts.split(' ') }));

test.each([
  ...['npx @scope/tool *', 'npx prettier src/a.ts', 'python -m pytest tests/a.py', 'cat tools/ci.sh', 'bash -n ci.sh'],
  ...['/usr/bin/make *', '../other/ci.sh', '~/bin/x.sh', 'python3 *', 'bun run build *', 'go run a.test/x@v1 *', '*'],
  ...['docker run image ./x.sh', 'uv run --frozen pytest tests/a.py', 'node -e "1" a.js'],
  ...['go run . *', 'go run ./cmd/x serve a.go', 'cargo run *'],
])('%s runs no script of the repository', (pattern) => expect(grantedScripts(pattern)).toEqual({ scripts: [] }));

test.each([
  ...[
    '$DIR/ci.sh',
    'go run $MAIN *',
    'go run ./tools/gen *',
    'go run ./cmd/../tools',
    'node . *',
    'node tools/x *',
    'python tools/ *',
  ],
  ...['node --new-option a.json x.js *', 'uv run --new-option a x.py *', 'pnpm --filter api exec ./x.sh *'],
])('it is not clear what %s runs', (pattern) => expect(grantedScripts(pattern).unclear).toMatch(/^cannot tell/));
