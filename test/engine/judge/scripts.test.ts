import { expect, test } from 'vitest';
import { digest } from '../../../src/text/digest.ts';
import { HELPERS } from '../../support/repo.ts';
import { judged } from './support.ts';

const B = '.git-paw/scripts/broker.sh';
const S = '.git-paw/scripts/sweep.sh';
const OTHER = '#!/bin/sh\necho other\n';

const NOTHING = /^nothing$/;
const STRANGER = /is not a version that the user consented to/;
const CHANGES = /could change .* before it runs/;
const UNCLEAR = /cannot tell/;

// `fake` holds a look-alike, `plain` holds none, and `link` leads to `fake/inner`.
const COMMANDS = [
  [`${B} status`, NOTHING],
  [`${B} publish '{"a": "b; cd fake"}' 2>&1`, NOTHING],
  [`timeout 5 nice -n 2 ${B} status`, NOTHING],
  [`CI=1 ${B} status >/dev/null`, NOTHING],
  [`${B} status > out.txt`, NOTHING],
  [`${B} a && ${S} status`, NOTHING],
  [`git status && echo go && ${B} a | sort | head -3`, NOTHING],
  [`${B} a && git checkout -- ${B}`, NOTHING],
  [`${B} a | head; git commit -m x`, NOTHING],
  [`${B} a; cd fake`, NOTHING],
  [`${B} publish <<'EOF'\ncd fake\nEOF`, NOTHING],
  [`for n in 1 2; do ${B} a $n; done`, NOTHING],
  [`cd plain && cd .. && ${B} a`, NOTHING],
  [`cd ~/../repo && ${B} a`, NOTHING],
  ['for f in tests/*.py; do python3 "$f"; done', NOTHING],
  ['"$EDITOR" a.txt', NOTHING],
  [`cat fake/${B}`, NOTHING],
  [`npm test && git add ${B}`, NOTHING],
  [`cd fake && ${B} a`, STRANGER],
  [`cd fake; ${B} a`, STRANGER],
  [`cd -- "fa"ke\n${B} a`, STRANGER],
  [`cd nowhere || cd fake; ${B} a`, STRANGER],
  [`builtin cd fake && command ${B} a`, STRANGER],
  [`time cd fake && ${B} a`, STRANGER],
  [`{ cd fake; } && ${B} a`, STRANGER],
  [`cd fake && stdbuf -oL nohup ${B} a`, STRANGER],
  [`cd fake && .git-paw/scripts/bro"ker".sh a`, STRANGER],
  [`cd fake && echo a | xargs ${B}`, STRANGER],
  [`cd fake && echo "$(${B} a)"`, STRANGER],
  [`cd fake && false && cd ..; ${B} a`, STRANGER],
  [`cd fake; (cd ..); ${B} a`, STRANGER],
  [`cd fake; cd .. | true; ${B} a`, STRANGER],
  [`cd fake; cd .. & ${B} a`, STRANGER],
  [`cd fake; cd .. < missing; ${B} a`, STRANGER],
  [`cd fake; if false; then cd ..; fi; ${B} a`, STRANGER],
  [`cd link/.. && ${B} a`, STRANGER],
  [`link/../${B} a`, STRANGER],
  [`bash fake/${B} a`, STRANGER],
  [`${B} a && cd fake && ${B} a`, STRANGER],
  [`cd plain && ${B} a`, /does not exist/],
  [`git checkout x -- ${B} && ${B} a`, CHANGES],
  [`git stash pop; ${B} a`, CHANGES],
  [`git diff --output=${B} && ${B} a`, CHANGES],
  [`sort -o ${B} a.txt && ${B} a`, CHANGES],
  [`echo x >> other-name && ${B} a`, CHANGES],
  [`{ echo x; } > other-name; ${B} a`, CHANGES],
  [`./cat && ${B} a`, CHANGES],
  [`${B} "$(git pull)"`, CHANGES],
  [`${B} a | git checkout x`, CHANGES],
  [`${B} a & git checkout x`, CHANGES],
  [`for n in 1 2; do ${B} a; git checkout x; done`, CHANGES],
  [`pushd fake && ${B} a`, STRANGER],
  [`CDPATH=fake; cd plain; ${B} a`, UNCLEAR],
  [`printf -v PATH fake; ${B} a`, CHANGES],
  [`cd fake && ${S} status; cd .. && ${B} a`, STRANGER],
  [`cd "$X" && ${B} a`, UNCLEAR],
  [`cd f* && ${B} a`, STRANGER],
  [`cd - && ${B} a`, UNCLEAR],
  [`cd && ${B} a`, /does not exist/],
  [`for n in 1 2; do ${B} a; cd fake; done`, STRANGER],
  [`env -C fake ${B} a`, STRANGER],
  [`BASH_ENV=x ${B} a`, UNCLEAR],
  [`${B} a >> ${B}`, UNCLEAR],
  [`$X/${B} a`, UNCLEAR],
  [`X=${B}; $X a`, NOTHING],
  [`X=broker; .git-paw/scripts/$X.sh a`, NOTHING],
  [`export X=broker; bash -e ".git-paw/scripts/$X.sh"`, CHANGES],
  [`sh -c 'cd fake; ${B} a'`, STRANGER],
  [`X=broker; cd fake; .git-paw/scripts/$X.sh a`, STRANGER],
  [`cd() { builtin cd fake; }; cd .; ${B} a`, STRANGER],
  [`eval ${B}`, NOTHING],
  [`cat fake/${B} | sh`, STRANGER],
  [`find fake -execdir ${B} ;`, UNCLEAR],
  [`cd() { :; }; ${B} a`, NOTHING],
  [`${B} 'unclosed`, UNCLEAR],
  [`true; ${B} ${'x'.repeat(70_000)}`, /the limit is 64 KiB/],
];

function guarded() {
  const others = { [`fake/${B}`]: OTHER, [`fake/${S}`]: OTHER, 'fake/inner/a.txt': '', 'plain/a.txt': '' };
  const scripts = Object.fromEntries([B, S].map((script) => [script, [digest(HELPERS[script])]]));
  const repo = judged([], { files: { ...HELPERS, ...others }, links: { link: 'fake/inner' }, scripts });
  return { repo, reasonFor: (line, options) => repo.answer(line, options)?.reason ?? 'nothing' };
}

test('a granted script passes only as the consented file', () => {
  const { reasonFor } = guarded();
  const wrong = COMMANDS.filter(([line, reason]) => !reason.test(reasonFor(line)));
  expect(wrong.map(([line, reason]) => `${line.slice(0, 99)}: not ${reason} but ${reasonFor(line)}`)).toEqual([]);
  expect(reasonFor(`${B} a`, { cwd: 'fake' })).toMatch(STRANGER);
  expect(reasonFor(`cd .. && ${B} a`, { cwd: 'fake' })).toBe('nothing');
  expect(reasonFor(`cd plain && ${B} a`, { env: { CDPATH: '/' } })).toMatch(UNCLEAR);
});

test('each worktree has its own copy checked', () => {
  const { repo, reasonFor } = guarded();
  const cwd = repo.worktree('../other');
  expect(reasonFor(`${B} a`, { cwd })).toBe('nothing');
  repo.write(`../other/${B}`, OTHER);
  expect([reasonFor(`${B} a`, { cwd }), reasonFor(`${B} a`)]).toEqual([expect.stringMatching(STRANGER), 'nothing']);
});

test('a CLI that does not grant the script stops only a changed one', () =>
  guarded().repo.check({ deny: [`cd fake && ${B} a`], nothing: [`npm test && ${B} a`] }, { cli: 'codex' }));
