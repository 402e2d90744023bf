import { unlessRefused } from '../../basics/errors.ts';
import { parseTypedRule } from '../../clis/import/typed-rule.ts';
import { actionsGrantedBy } from '../../engine/actions/granted.ts';
import { ACTIONS } from '../../engine/actions/table.ts';
import { blanketReason } from '../../engine/blanket.ts';
import { effectsOf } from '../../engine/effects/index.ts';
import { TAKES_GOALS } from '../../engine/programs/describe.ts';
import { hostOf } from '../../engine/rules/matches.ts';
import { parseCommandLine } from '../../engine/shell/parse.ts';
import type { Call, PartDecision } from '../../model/call.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { absolute, within } from '../../text/path.ts';
import { globQuote } from '../../text/quote.ts';

const allow = (tool: Rule['tool'], pattern: string, anchor?: Rule['anchor']): Rule => ({
  effect: 'allow',
  tool,
  pattern,
  ...(anchor && { anchor }),
});

const SUBCOMMAND = /^[a-z][a-z\d:_-]*$/i;
/** After these, the next word says what is done too: `gh issue list`, `npm run build`, `pip install ruff`. */
const TAKES_THREE =
  /^(?:gh|glab|aws|az|gcloud|docker|podman|kubectl|helm|git (?:stash|remote|worktree|submodule)|\S+ (?:run|task|exec|install|add|i)) /;

/** `cargo test *` for `cargo test -p api`. What writes files or is a guardrail action stays as it was typed. */
function commandGrants(command: string, snapshot: Snapshot): Rule[] {
  const words =
    parseCommandLine(command)
      .commands.at(-1)
      ?.words.map(({ text }) => text) ?? [];
  const line = words.join(' ');
  // A star in the command would be a wildcard in the rule.
  const exact = line === '' || line.includes('*') ? [] : [allow('shell', line)];
  const { actions, files, runs } = effectsOf(line, snapshot);
  if (actions.length > 0 || files.some(({ access }) => access === 'write' || access === 'remove')) return exact;
  // In `uv run pytest -x`, the prefix takes the runner and the program that it starts.
  const program = Math.max(0, words.lastIndexOf(runs.at(-1)?.words[0] ?? ''));
  if (TAKES_GOALS.test(words[program] ?? '')) return exact;
  const rest = words.slice(program + 1);
  const end = rest.findIndex((word) => !SUBCOMMAND.test(word));
  const subcommands = end < 0 ? rest : rest.slice(0, end);
  // `make *` would allow far more than `make` or `make -j4 test` does.
  if (subcommands.length === 0 && (rest.length === 0 || rest.some((word) => SUBCOMMAND.test(word)))) return exact;
  const fewest = Math.min(subcommands.length, TAKES_THREE.test(words.slice(program).join(' ')) ? 2 : 1);
  const prefixes = Array.from({ length: subcommands.length - fewest + 1 }, (_, more) =>
    words.slice(0, program + 1 + fewest + more).join(' '),
  )
    .filter((prefix) => !prefix.includes('*'))
    .map((prefix) => allow('shell', `${prefix} *`));
  return [...prefixes.filter(({ pattern }) => actionsGrantedBy(pattern).length === 0), ...exact];
}

function pathGrant({ tool, input }: Call, { cwd, home, checkout }: Snapshot): Rule {
  const path = absolute(input, cwd, home);
  const [inside, atHome] = [within(checkout, path), within(home, path)];
  const anchor = inside !== undefined ? undefined : atHome !== undefined ? 'home' : 'disk';
  return allow(tool === 'read' ? 'read' : 'edit', globQuote(inside ?? atHome ?? path.replace(/^\/+/, '')), anchor);
}

function candidatesFor(call: Call, { text, grant }: PartDecision, snapshot: Snapshot): Rule[] {
  if (call.tool === 'fetch') return [allow('fetch', hostOf(call.input))];
  if (call.tool === 'mcp') return [allow('mcp', call.input)];
  if (call.tool !== 'shell') return [pathGrant(call, snapshot)];
  // The CLI may name what else the line needs, such as an edit rule for its redirect.
  const [named] = (grant && unlessRefused(() => parseTypedRule(grant, 'allow', snapshot))) || [];
  if (named && named.tool !== 'shell') return named.tool === 'native' ? [] : [named];
  return commandGrants(named?.pattern.replace(/ \*$/, '') ?? text, snapshot);
}

/** The allow to try for a part that prompts. Never one that runs any code or reaches any host. */
export const grantFor = (call: Call, part: PartDecision, snapshot: Snapshot): Rule | undefined =>
  candidatesFor(call, part, snapshot).find((rule) => rule.pattern !== '' && !blanketReason(rule));

/** What allowing a line would hand over, where it is a guardrail action. */
export const cautionsOn = ({ tool, input }: Call, snapshot: Snapshot): string[] => [
  ...new Set(
    (tool === 'shell' ? effectsOf(input, snapshot).actions : []).map(
      ({ action }) =>
        `This command ${ACTIONS[action].description}, which the guardrails preset stops as action(${action}).`,
    ),
  ),
];
