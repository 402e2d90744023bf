import { contentOf } from '../effects/files.ts';
import type { Invocation } from '../effects/state.ts';
import { valuesOf } from '../programs/argument.ts';
import { optionValue, withRole } from '../programs/usage.ts';
import { gitActions } from './git.ts';
import { addAction } from './hit.ts';
import { isAction } from './table.ts';

const SQL_TEXT = /'[^']*'|--.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const DESTRUCTIVE = [
  /^drop\s+(?:database|schema|table|keyspace|owned)\b/i,
  /^truncate\s/i,
  /^delete\s+from\s+\S+$/i,
  /^flush(?:all|db)\b/i,
  /\.(?:dropDatabase|drop)\(/,
];

function databaseActions(call: Invocation): void {
  const { usage, shell, scope } = call;
  const files = withRole(usage, 'read').map((file) => contentOf(file, shell, scope).text);
  const texts = [...valuesOf(withRole(usage, 'sql')), ...files, scope.stdin?.text ?? ''];
  // A Redis command is its first word, and the rest is data.
  const given = /^(?:redis|valkey)/.test(usage.command[0] ?? '')
    ? [texts[0] ?? '', ...(texts.at(-1)?.split('\n') ?? [])]
    : texts;
  const statements = given.flatMap((text) => text.replace(SQL_TEXT, ' ').split(';'));
  if (statements.some((statement) => DESTRUCTIVE.some((kind) => kind.test(statement.trim())))) {
    addAction('destroy', usage.command.join(' '), call);
  }
}

/** Calls to the API of GitHub or GitLab, through their own tools or a plain client. */
function apiActions(call: Invocation): void {
  const { usage, args } = call;
  const command = usage.command.join(' ');
  const isTool = usage.command[1] === 'api';
  const urls = valuesOf(isTool ? usage.operands : withRole(usage, 'url'));
  const url = urls.find((text) => isTool || /api\.github\.com\/|\/api\/v[34]\//.test(text));
  if (url === undefined) return;
  const path = url.replace(/^.*?(?:api\.github\.com|\/api\/v[34])|\?.*/gs, '').replace(/^\/|\/$/g, '');
  const sends = usage.values.some(
    ({ role, option }) =>
      option === '-f' ||
      option === '--input' ||
      (role === 'data' && (isTool || !/^[\w-]+:/.test(optionValue(usage, '-d')?.value ?? ''))),
  );
  const method = (
    withRole(usage, 'method').at(-1)?.value ??
    urls.find((word) => /^[A-Z]+$/.test(word)) ??
    (sends ? 'POST' : 'GET')
  ).toUpperCase();
  const query = path === 'graphql' ? valuesOf(args).join(' ') : '';
  if (
    method === 'DELETE' &&
    !/\/(?:comments|reactions|labels|assignees|requested_reviewers|subscription|starred)\b/.test(path)
  ) {
    addAction('destroy', command, call, /^(?:repos\/[^/]+|projects|orgs|groups)\/[^/]+$/.test(path));
  }
  if ((method === 'PUT' && /\/\d+\/merge$|\/\$[^/]*\/merge$/.test(path)) || /\bmergePullRequest\s*\(/.test(query))
    addAction('merge', command, call);
  if (method === 'POST' && path.endsWith('/releases')) addAction('publish', command, call);
}

/** The actions that a command is, by its row and its words. */
export function commandActions(call: Invocation): void {
  const { usage } = call;
  const { marks, command, row } = usage;
  for (const [mark, cause] of marks) if (isAction(mark)) addAction(mark, [...command, cause].join(' ').trim(), call);
  // `git reset --$MODE` may be `--hard`.
  for (const { value, unknownFrom } of usage.strangers.filter((arg) => arg.unknownFrom)) {
    const options = [...row.options].filter(([name]) => name.startsWith(value.slice(0, unknownFrom)));
    for (const [, option] of options.filter(([, { marks }]) => marks.some(isAction)).slice(0, 1)) {
      for (const action of option.marks.filter(isAction))
        addAction(action, [...command, option.name].join(' '), call, false);
    }
  }
  if (command[0] === 'skopeo' && /^docker:\/\//.test(usage.operands[1]?.value ?? ''))
    addAction('publish', command.join(' '), call);
  if (command[0] === 'git') gitActions(call);
  if (command[1] === 'api' || marks.has('network')) apiActions(call);
  if (row.operands.includes('sql') || [...row.options.values()].some(({ role }) => role === 'sql'))
    databaseActions(call);
  const exports = command[0] === 'docker' && command.includes('build') ? valuesOf(call.args) : [];
  if (exports.some((word) => /(?:^|[,=])(?:type=registry|push=true)/.test(word) && !word.includes('ref='))) {
    addAction('publish', `${command.join(' ')} --push`, call);
  }
}
