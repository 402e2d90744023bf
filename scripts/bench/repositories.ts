import { type Scratch, scratchRepository } from '../scratch.ts';

const SETTINGS = '.claude/settings.local.json';

const PROGRAMS = ['npm run', 'git', 'cargo', 'docker compose', 'make', 'gh pr', 'kubectl get', 'pnpm', 'go', 'just'];

/** Like a file that has grown by "don't ask again": mostly commands, some paths and hosts, a few dead or redundant. */
export function claudeRules(count: number): { allow: string[]; ask: string[]; deny: string[] } {
  const ruleAt = (n: number): string => {
    const command = (n: number): string => `${PROGRAMS[n % PROGRAMS.length]} task${n}`;
    if (n % 50 === 11) return `Write(out/${n}/**)`;
    if (n % 20 === 13) return `Bash(${command(n - 1)} --verbose)`;
    if (n % 7 === 3) return `${n % 2 ? 'Edit' : 'Read'}(packages/p${n}/**)`;
    if (n % 11 === 5) return `WebFetch(domain:docs${n}.example.com)`;
    return `Bash(${command(n)}${[':*', ' --all', ' *', ' -C src'][n % 4]})`;
  };
  const rules = Array.from({ length: count }, (_, n) => ruleAt(n));
  const [asks, denies] = [count * 0.85, count * 0.9];
  return { allow: rules.slice(0, asks), ask: rules.slice(asks, denies), deny: rules.slice(denies) };
}

/** A branch, `tighter`, also has them in a committed file, and its last commit drops an allow and adds a deny. */
export function withRules(count: number): Scratch {
  const repository = scratchRepository();
  const write = (file: string, permissions: object): void =>
    repository.write(file, `${JSON.stringify({ permissions }, null, 2)}\n`);
  const rules = claudeRules(count);
  repository.git('switch', '--create', 'tighter');
  for (const version of [rules, { ...rules, allow: rules.allow.slice(1), deny: [...rules.deny, 'Bash(acme *)'] }]) {
    write('.claude/settings.json', version);
    repository.git('add', '.claude');
    repository.git('commit', '-m', 'Change the rules');
  }
  repository.git('switch', '-');
  write(SETTINGS, rules);
  return repository;
}

const TAILS = ['', ' --all', ' 2>&1 | tail -n 20', ' && git status --short', ' > /tmp/out.log', ' -k "a b"'];

export const commands = (count: number): string[] =>
  Array.from({ length: count }, (_, n) => `${PROGRAMS[n % PROGRAMS.length]} task${n % 997}${TAILS[n % TAILS.length]}`);

/** Claude Code's transcripts, a megabyte each: calls, and results of 4 kB. */
export function withHistory(megabytes: number): Scratch {
  const repository = withRules(20);
  const cwd = repository.root;
  const folder = `${repository.env.HOME}/.claude/projects/${cwd.replace(/[^a-zA-Z0-9]/g, '-')}`;
  const lines = commands(230 * megabytes).map((command, n) => {
    const id = `toolu_${n}`;
    const record = (type: string, block: object): string =>
      JSON.stringify({ type, cwd, message: { role: type, content: [block] } });
    const call = record('assistant', { type: 'tool_use', id, name: 'Bash', input: { command } });
    return `${call}\n${record('user', { type: 'tool_result', tool_use_id: id, content: 'ok\n'.repeat(1000) })}\n`;
  });
  for (let n = 0; n < megabytes; n++)
    repository.write(`${folder}/${n}.jsonl`, lines.slice(n * 230, (n + 1) * 230).join(''));
  return repository;
}

export function withPolicy(count: number): Scratch {
  const repository = withRules(20);
  const lines = Array.from({ length: count }, (_, n) => {
    const rule = n % 10 === 0 ? `edit(services/s${n}/**)` : `shell(${PROGRAMS[n % PROGRAMS.length]} job${n}:*)`;
    return `${n === 0 ? 'allow:\n' : n === count * 0.8 ? 'deny:\n' : ''}  - "${rule}"\n`;
  });
  repository.write('policy.yaml', `version: 1\n${lines.join('')}`);
  return repository;
}

export function withWorktrees(count: number): Scratch {
  const repository = withRules(20);
  for (let n = 0; n < count; n++) repository.git('worktree', 'add', '--detach', `.git-paw/worktrees/w${n}`);
  return repository;
}

export function withFiles(count: number): Scratch {
  const repository = withRules(20);
  for (let n = 0; n < count; n++) repository.write(`src/m${Math.floor(n / 1000)}/d${Math.floor(n / 20)}/f${n}.ts`, '');
  repository.git('add', 'src');
  repository.git('commit', '--quiet', '-m', 'Add the files');
  return repository;
}
