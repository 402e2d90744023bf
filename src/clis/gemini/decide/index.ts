import { stringsIn } from '../../../documents/json-value.ts';
import { followLinks } from '../../../engine/places.ts';
import type { Call, Decision } from '../../../model/call.ts';
import { absolute } from '../../../text/path.ts';
import { lastSet } from '../../common/settings-file.ts';
import { decisionOf } from '../../common/verdicts.ts';
import type { GeminiConfig } from '../config.ts';
import { trustsServer } from '../files.ts';
import { mcpToolName, TOOLS } from '../tools.ts';
import { isBuildFile, isIgnoredFile, whyOutOfReach } from './paths.ts';
import { finderFor, type ToolCall } from './rule-finder.ts';
import { decideShell } from './shell.ts';
import { builtIn, byRule, type Judged } from './verdicts.ts';

const deny = (reason: string): Judged => ({ verdict: 'deny', reason });
const SKIPS_RULES: Judged = { verdict: 'allow', reason: 'over ACP, auto_edit skips the rules for edits and fetches' };

function byPolicy(config: GeminiConfig, tool: Call['tool'], call: ToolCall): Judged {
  const { mode, ruleFor } = finderFor(config);
  const rule = ruleFor(call);
  return rule ? byRule(rule) : builtIn(tool, mode);
}

function file(config: GeminiConfig, tool: 'read' | 'edit' | 'write', input: string): Judged {
  const { cwd, home, disk } = config.place;
  const { mode } = finderFor(config);
  const named = absolute(input, cwd, home);
  const path = followLinks(named, disk);
  // Rules see the path as it is typed.
  const judged = byPolicy(config, tool, {
    name: TOOLS[tool].name,
    argument: ['file_path', input[0] === '~' ? named : input],
  });
  const refusal =
    whyOutOfReach(config, path) ||
    (tool === 'read' &&
      (isIgnoredFile(config, named) || isIgnoredFile(config, path)) &&
      'git or .geminiignore ignores it') ||
    (tool !== 'read' && mode === 'plan' && 'plan mode writes only plans');
  if (refusal) return judged.verdict === 'deny' ? judged : deny(refusal);
  if (tool === 'read') return judged;
  if (!isBuildFile(path)) return mode === 'autoEdit' && judged.verdict !== 'allow' ? SKIPS_RULES : judged;
  return judged.verdict === 'allow' ? { verdict: 'ask', reason: 'an edit of a build file always prompts' } : judged;
}

function mcp(config: GeminiConfig, call: ToolCall & { server: string }): Judged {
  const { server, name } = call;
  const allowed = stringsIn(lastSet(config.layers, 'mcp', 'allowed').value);
  if (!config.trusted) return deny('no MCP server starts in a folder that is not trusted');
  if (allowed.length > 0 && !allowed.includes(server)) return deny('mcp.allowed leaves the server out');
  // `tools.exclude` also takes the tool's name without its server.
  const bare = name.slice(mcpToolName(server, '').length);
  const excluded = config.rules.find(
    ({ skipped, address }) => !skipped && address?.path.join() === 'tools,exclude' && address.value === bare,
  );
  const removal = excluded ?? finderFor(config).removalOf(call);
  if (removal) return byRule(removal);
  // Over ACP it first judges the call under a misspelt server, and takes the real one only if that gives a prompt.
  const first = byPolicy(config, 'mcp', { name, server: `mcp_${server}` });
  const judged = first.verdict === 'ask' ? byPolicy(config, 'mcp', call) : first;
  const skipsPrompt = judged.verdict === 'ask' && trustsServer(config.layers, server);
  return skipsPrompt ? { verdict: 'allow', reason: 'a server with "trust": true never prompts' } : judged;
}

/** What Gemini CLI does with a call over ACP. */
export function decide(config: GeminiConfig, { tool, input }: Call): Decision {
  const only = (judged: Judged): Decision => decisionOf([{ text: input, ...judged }]);
  const { mode, removalOf } = finderFor(config);
  if (tool === 'mcp') {
    const [, server = input, name = ''] = /^(.+?)__(.+)$/.exec(input) ?? [];
    return only(mcp(config, { server, name: mcpToolName(server, name).replace(/[^\w.:-]/g, '_') }));
  }
  const { name, className } = TOOLS[tool];
  const removal = removalOf({ name });
  if (removal) return only(byRule(removal));
  const core = lastSet(config.layers, 'tools', 'core').value;
  if (core && !stringsIn(core).some((entry) => [name, className].includes(entry.split('(', 1).join())))
    return only(deny(`tools.core leaves ${name} out`));
  if (tool === 'shell') return decideShell(config, input);
  if (tool !== 'fetch') return only(file(config, tool, input));
  const judged = byPolicy(config, tool, { name, argument: ['prompt', input] });
  return only(mode === 'autoEdit' && judged.verdict !== 'allow' ? SKIPS_RULES : judged);
}
