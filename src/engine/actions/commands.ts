import { oncePer } from '../../basics/collections.ts';
import { contentOf, maybeRead } from '../effects/files.ts';
import { deeper, type Invocation, UNSEEN } from '../effects/state.ts';
import { literal, valuesOf } from '../programs/argument.ts';
import { optionsOf, optionsStarting, type Row } from '../programs/row.ts';
import { optionValue, type Usage, withRole } from '../programs/usage.ts';
import { GIT_DETECTORS } from './git.ts';
import { addAction, type Detector } from './hit.ts';
import { destroysData, loadedFiles, shellEscapes } from './sql.ts';
import { isAction } from './table.ts';

function databaseActions(call: Invocation): void {
  const { usage, shell, scope } = call;
  const files = withRole(usage, 'read').map((file) => contentOf(file, shell, scope).text);
  const texts = [...valuesOf(withRole(usage, 'sql')), ...files, scope.stdin?.text ?? ''];
  // A Redis command is its first word, and the rest is data.
  const given = /^(?:redis|valkey|keydb)/.test(usage.command[0] ?? '')
    ? [texts[0] ?? '', ...(texts.at(-1)?.split('\n') ?? [])]
    : texts;
  if (usage.operands[0]?.value !== ':memory:' && given.some(destroysData))
    addAction('destroy', usage.command.join(' '), call);
  for (const file of texts.flatMap(loadedFiles)) maybeRead(literal(file), call);
  for (const line of texts.flatMap(shellEscapes))
    scope.trace.interpret(line, shell, { ...deeper(scope), stdin: UNSEEN });
}

/** The APIs of hosted repositories, clouds and clusters, and Elasticsearch's port. */
const KNOWN_API =
  /api\.(?:github|digitalocean|cloudflare|heroku|vercel|netlify)\.com\/|api\.bitbucket\.org\/|\/api\/v[34]\/(?:repos|projects|groups|orgs)\/|\.(?:googleapis|amazonaws)\.com\/|management\.azure\.com\/|\/namespaces\/|:9200\/[^/]+$/;

/** Calls to such an API, through its own tool or a plain client. */
function apiActions(call: Invocation): void {
  const { usage, args } = call;
  const command = usage.command.join(' ');
  const isTool = usage.command[1] === 'api';
  const urls = valuesOf(isTool ? usage.operands : withRole(usage, 'url'));
  const url = urls.find((text) => isTool || KNOWN_API.test(text));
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
    !/(?:^|\/)(?:comments|reviews|caches|notifications|reactions|labels|assignees|requested_reviewers|subscription|starred)\b/.test(
      path,
    )
  ) {
    addAction('destroy', command, call, /^(?:repos\/[^/]+|projects|orgs|groups)\/[^/]+$/.test(path));
  }
  const merges = /\b(?:mergePullRequest|enqueuePullRequest|enablePullRequestAutoMerge)\s*\(/.test(query);
  if (merges || (/^(?:PUT|POST)$/.test(method) && /\/(?:\d+|\$[^/]*)\/merge$/.test(path)))
    addAction('merge', command, call);
  if (method === 'POST' && path.endsWith('/releases')) addAction('publish', command, call);
}

function imageBuild(call: Invocation): void {
  const exports = (word: string): boolean =>
    /(?:^|[,=])(?:type=registry|push=true)/.test(word) && !word.includes('ref=');
  if (valuesOf(call.args).some(exports)) addAction('publish', `${call.usage.command.join(' ')} --push`, call);
}

function imageCopy(call: Invocation): void {
  const { operands, command } = call.usage;
  if (operands[1]?.value.startsWith('docker://')) addAction('publish', command.join(' '), call);
}

function azure(call: Invocation): void {
  const completes = /^az repos pr (?:update|create) .*--(?:status[ =]completed|auto-complete(?![ =]false))/;
  if (completes.test(valuesOf(call.args).join(' '))) addAction('merge', 'az repos pr update', call);
}

function editRelease(call: Invocation): void {
  if (valuesOf(call.args).includes('--draft=false')) addAction('publish', 'gh release edit', call);
}

const DETECTORS = new Map<string, Detector>(
  Object.entries({
    ...GIT_DETECTORS,
    'gh api': apiActions,
    'glab api': apiActions,
    'hub api': apiActions,
    'gh release edit': editRelease,
    'docker build': imageBuild,
    'docker buildx build': imageBuild,
    'buildctl build': imageBuild,
    'skopeo copy': imageCopy,
    az: azure,
  }),
);

const takesSql = oncePer(
  (row: Row): boolean => row.operands.includes('sql') || optionsOf(row, 'sql').some(({ role }) => role === 'sql'),
);

/** For a command whose actions its marks cannot tell, as in `git checkout x` and `psql -c ...`. */
export function detectorOf({ command, marks, row }: Usage): Detector | undefined {
  const own = DETECTORS.get(command.join(' '));
  if (own) return own;
  if (marks.has('network')) return apiActions;
  return takesSql(row) ? databaseActions : undefined;
}

/** The actions that a command is, by its row and its words. */
export function commandActions(call: Invocation): void {
  const { usage } = call;
  const { marks, command, row } = usage;
  for (const [mark, cause] of marks) if (isAction(mark)) addAction(mark, [...command, cause].join(' ').trim(), call);
  // `git reset --$MODE` may be `--hard`.
  for (const { value, unknownFrom } of usage.unknownOptions.filter((arg) => arg.unknownFrom)) {
    const options = optionsStarting(row, value.slice(0, unknownFrom));
    for (const [, option] of options.filter(([, { marks }]) => marks.some(isAction)).slice(0, 1)) {
      for (const action of option.marks.filter(isAction))
        addAction(action, [...command, option.name].join(' '), call, false);
    }
  }
  detectorOf(usage)?.(call);
}
