import { symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { answererFor } from '../../../src/clis/hook-answer.ts';
import { matchesRegex } from '../../../src/engine/judge/regex.ts';
import { openDisk } from '../../../src/host/disk.ts';
import { makeRepo } from '../../support/repo.ts';

/** `deny read(~/.ssh)`, in the record's shape. */
export function rule(text, more = {}) {
  const [, effect, tool, spelled = ''] = /^(\w+) (\w+)(?:\((.*)\))?$/s.exec(text);
  const [, start, pattern] = /^(~\/|\/\/|)(.*)/s.exec(spelled);
  return { effect, tool, pattern, anchor: { '~/': 'home', '//': 'disk' }[start], ...more };
}

/** A real repository, and the hook's answer in it. `links` maps each link to where it leads. */
export function judged(rules, { files = {}, links = {}, scripts = {}, env = {}, native = () => undefined } = {}) {
  const repo = makeRepo(files);
  for (const [link, target] of Object.entries(links)) symlinkSync(target, repo.path(link));
  const [commonDir, folder] = [repo.path('.git'), repo.path('.git/setup-cli')];
  const parsed = rules.map((one) => (typeof one === 'string' ? rule(one) : one));
  const answerer = ({ cli = 'claude', cwd = '.', start = '.', mode, ...more } = {}) => {
    const applied = [{ rules: parsed, scripts, clis: [cli], folder, commonDir }];
    const world = { home: repo.home, env, platform: 'linux', uid: process.getuid?.(), disk: openDisk() };
    const use = { start: repo.path(start), cwd: repo.path(cwd), mode };
    const answer = answererFor(cli, use, { ...world, applied, matchesRegex, ...more }, () => native);
    return (access) => answer(typeof access === 'string' ? [{ tool: 'shell', input: access }] : [access].flat());
  };
  repo.answer = (access, options) => answerer(options)(access);
  /** Each key is an effect or `nothing`, with the calls that get it. One judge takes them all, as in `explain --stdin`. */
  repo.check = (expected, options) => {
    const answer = answerer(options);
    const rows = Object.entries(expected).flatMap(([effect, calls]) => calls.map((call) => [call, effect]));
    const wrong = rows
      .map(([call, effect]) => ({ call, effect, got: answer(call) }))
      .filter(({ effect, got }) => (got?.effect ?? 'nothing') !== effect)
      .map(({ call, effect, got }) => `${JSON.stringify(call).slice(0, 99)}: not ${effect} but ${got?.reason}`);
    expect(wrong).toEqual([]);
  };
  return repo;
}

export const each = (tool, ...inputs) => inputs.map((input) => ({ tool, input }));
