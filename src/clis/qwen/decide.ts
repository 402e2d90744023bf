import { oncePer } from '../../basics/collections.ts';
import { stringsIn, valueAt } from '../../documents/json-value.ts';
import { followLinks } from '../../engine/places.ts';
import { hostOf } from '../../engine/rules/matches.ts';
import type { Call, Decision, PartDecision, Verdict } from '../../model/call.ts';
import { absolute, within } from '../../text/path.ts';
import { matchesWildcard } from '../../text/wildcard.ts';
import { decisionOf } from '../common/verdicts.ts';
import { inForceAt } from './layers.ts';
import { isProtected, isTooWideForAuto, looksDestructive, mayWriteProtected } from './match/auto.ts';
import { unwrapped } from './match/line.ts';
import { operationsOf } from './match/operations.ts';
import { safetyOf } from './match/read-only.ts';
import { type RuleSet, ruleSetOf } from './match/rule-set.ts';
import { byRule, judgeLine } from './match/shell.ts';
import type { QwenConfig } from './read.ts';
import type { QwenRule } from './rules.ts';
import { SHELL } from './tools.ts';

const TOOLS = { shell: SHELL, read: 'read_file', edit: 'edit', write: 'write_file', fetch: 'web_fetch', mcp: 'mcp' };

interface Prepared {
  rules: RuleSet;
  /** The allows that auto mode sets aside. */
  setAside: RuleSet;
  removals: QwenRule[];
  folders: string[];
  classifiesAll: boolean;
}

const prepare = oncePer((config: QwenConfig): Prepared => {
  const { place, mode, settings, layers } = config;
  const live = config.rules.filter(({ skipped, unclosed }) => !skipped && !unclosed);
  const isAside = (rule: QwenRule): boolean =>
    mode.name === 'auto' && rule.effect === 'allow' && isTooWideForAuto(rule);
  const extra = settings.filter(({ kind, skipped }) => kind === 'folder' && !skipped).map(({ value }) => value);
  return {
    rules: ruleSetOf(
      live.filter((rule) => !rule.removesTool && !isAside(rule)),
      place,
    ),
    setAside: ruleSetOf(live.filter(isAside), place),
    removals: live.filter(({ removesTool }) => removesTool),
    folders: [place.cwd, ...extra.flatMap((folder) => place.disk.realpath(folder) ?? [])],
    classifiesAll: inForceAt(layers, ['permissions', 'autoMode', 'classifyAllShell']).at(-1)?.value === true,
  };
});

const changed = ({ text, grant }: PartDecision, verdict: Verdict, reason: string): PartDecision => ({
  text,
  verdict,
  reason,
  ...(verdict === 'classifier' && grant && { grant }),
});
const isAsked = ({ verdict, rule }: PartDecision): boolean => verdict === 'ask' && rule?.effect === 'ask';

function shell(config: QwenConfig, line: string): PartDecision[] {
  const { place, mode } = config;
  const { rules, setAside, classifiesAll } = prepare(config);
  const operations = operationsOf(line, place.cwd, place.home);
  const parts = judgeLine(line, operations, rules, place);
  if (parts.some(({ verdict }) => verdict === 'deny')) return parts;
  const whole = (verdict: Verdict, reason: string): PartDecision[] => [{ text: line, verdict, reason }];
  const allowed = parts.every(({ verdict }) => verdict === 'allow');
  if (mode.name === 'plan') {
    const safety = safetyOf(unwrapped(line) ?? line);
    if (safety === 'writes') return whole('deny', 'plan mode refuses a command that writes');
    return safety === 'unknown' && allowed ? whole('ask', 'plan mode asks unless a command only reads') : parts;
  }
  if (mode.name !== 'auto') return parts;
  if (allowed && !classifiesAll && !mayWriteProtected(line, operations, place)) return parts;
  if (looksDestructive(line)) return whole('deny', 'auto mode refuses it, unless your message asks for it');
  if (allowed) return whole('classifier', classifiesAll ? 'classifyAllShell is set' : 'it may write a protected file');
  if (parts.some(isAsked)) return parts;
  return parts.map((part) => {
    if (part.verdict !== 'ask') return part;
    const aside = setAside.find(SHELL, part.text);
    return changed(part, 'classifier', aside ? `auto mode sets aside the allow ${aside.text}` : part.reason);
  });
}

function file(config: QwenConfig, { tool, input }: Call): PartDecision {
  const { place, mode } = config;
  const { rules, folders } = prepare(config);
  const path = absolute(input, place.cwd, place.home);
  const real = followLinks(path, place.disk);
  const inside = folders.some((folder) => within(folder, real) !== undefined);
  const rule = rules.find(TOOLS[tool], path);
  const plain = (verdict: Verdict, reason: string): PartDecision => ({ text: input, verdict, reason });
  const grant = `${tool === 'read' ? 'Read' : 'Edit'}(/${within(place.cwd, path) ?? path})`;
  if (tool === 'read') {
    if (rule) return byRule(input, rule);
    if (inside) return plain('allow', 'it is in a working folder');
    return mode.name === 'auto'
      ? plain('allow', 'auto mode reads anywhere')
      : { ...plain('ask', 'it is outside the working folders'), grant };
  }
  const ruled = rule ? byRule(input, rule) : { ...plain('ask', 'no rule allows it'), grant };
  if (mode.name === 'plan' && ruled.verdict === 'ask') return plain('deny', 'plan mode refuses edits');
  if (mode.name !== 'auto' || (rule && rule.effect !== 'allow')) return ruled;
  const guarded = isProtected(path, place);
  if (!guarded && (rule || inside)) return rule ? ruled : plain('allow', 'auto mode edits in a working folder');
  if (inside) return plain('classifier', 'it is a protected file');
  return { ...plain('ask', 'it is outside the working folders'), ...(!guarded && { grant }) };
}

/** Why the settings leave an MCP tool out, if they do. */
function leftOut({ layers }: QwenConfig, name: string): string | undefined {
  const [server = '', ...tool] = name.split('__');
  const allowed = inForceAt(layers, ['mcp', 'allowed']).map(({ value }) => stringsIn(value));
  if (allowed.length > 0 && !allowed.flat().some((it) => matchesWildcard(it, server)))
    return 'mcp.allowed leaves its server out';
  const included = valueAt(inForceAt(layers, ['mcpServers', server]).at(-1)?.value, ['includeTools']);
  const isIncluded = !included || stringsIn(included).some((it) => it.split('(')[0] === tool.join('__'));
  return isIncluded ? undefined : 'includeTools leaves it out';
}

function remote(config: QwenConfig, { tool, input }: Call): PartDecision {
  const subject = tool === 'mcp' ? `mcp__${input}` : hostOf(input);
  const rule = prepare(config).rules.find(TOOLS[tool], subject);
  const absent = tool === 'mcp' && rule?.effect !== 'deny' ? leftOut(config, input) : undefined;
  if (absent) return { text: input, verdict: 'deny', reason: absent };
  const grant = tool === 'mcp' ? subject : `WebFetch(domain:${subject})`;
  const part: PartDecision = rule
    ? byRule(input, rule)
    : { text: input, verdict: 'ask', reason: 'no rule allows it', grant };
  if (part.verdict !== 'ask') return part;
  if (config.mode.name === 'plan' && tool === 'mcp') return changed(part, 'deny', 'plan mode refuses MCP tools');
  return config.mode.name === 'auto' && !rule ? changed(part, 'classifier', part.reason) : part;
}

export function decide(config: QwenConfig, call: Call): Decision {
  const { tool, input } = call;
  const { name } = config.mode;
  const removal = prepare(config).removals.find(
    (rule) => rule.tool === (tool === 'mcp' ? `mcp__${input}` : TOOLS[tool]),
  );
  if (removal) return { verdict: 'deny', parts: [byRule(input, removal, 'the tool is turned off')] };
  const judged =
    tool === 'shell'
      ? shell(config, input)
      : [tool === 'fetch' || tool === 'mcp' ? remote(config, call) : file(config, call)];
  const skipsAsks = name === 'yolo' || (name === 'auto-edit' && tool !== 'shell' && tool !== 'mcp');
  const parts = judged.map((part) =>
    skipsAsks && part.verdict === 'ask' ? changed(part, 'allow', `${name} mode does not ask`) : part,
  );
  return decisionOf(parts);
}
