import type { RUN_MODES } from '../../model/policy.ts';
import type { Effect } from '../../model/rule.ts';
import { neutralPath, PolicyDraft } from './draft.ts';
import { type Field, quoted } from './field.ts';
import type { PolicyFile, PolicyFormat } from './format.ts';
import { aboutRule, recordable, splitRule, toolNamed } from './rule-text.ts';

const BLOCK = 'toolPermissions';
const ROOTS = 'trustedExternalRoots';
const TOOLS = ['shell', 'write', 'edit', 'read', 'glob', 'grep', 'webfetch', 'skill'];
const LISTS = { allow: 'allowedTools', deny: 'deniedTools' } as const;

/** The lists that each mode reads. */
const READS: Record<keyof typeof RUN_MODES | 'auto', Effect[]> = {
  dangerouslyAllowAll: [],
  allowAll: ['deny'],
  custom: ['allow', 'deny'],
  auto: ['allow', 'deny'],
  none: [],
};
const MODES = Object.keys(READS) as (keyof typeof READS)[];

const isSettings = (top: Field): boolean => top.has('defaults') || top.get('permissions').has(ROOTS);
const isWorkflow = (top: Field): boolean => [BLOCK, ROOTS, 'steps'].some((key) => top.has(key));

export const format: PolicyFormat = { recognises: (top) => isWorkflow(top) || isSettings(top), read };

function read(top: Field): PolicyFile {
  if (top.has('schemaVersion')) top.get('schemaVersion').versionOne();
  const workflow = isWorkflow(top);
  const draft = new PolicyDraft(workflow ? 'ctrlyoke workflow' : 'ctrlyoke settings');
  const [forBlock, forRoots] = workflow ? [top, top] : [top.get('defaults'), top.get('permissions')];
  forBlock.others([BLOCK]);
  forRoots.others([ROOTS]);
  const block = forBlock.get(BLOCK);
  if (block.value !== undefined) readBlock(draft, block);
  if (block.value === undefined || (!workflow && block.isSet && !block.has(LISTS.deny))) {
    draft.policy.notes.push(
      'ctrlyoke would also apply denies from its other settings, which are not read. --preset guardrails holds its defaults.',
    );
  }
  draft.policy.directories = forRoots.get(ROOTS).items().map(recordable);
  reportSteps(draft, top, 'steps');
  reportStep(draft, top.get('finalStep'), 'finalStep');
  return draft.finish();
}

function readBlock(draft: PolicyDraft, block: Field): void {
  block.only(['mode', ...Object.values(LISTS)]);
  const fallback = block.isSet ? 'allowAll' : 'none';
  const mode = block.has('mode') ? block.get('mode').oneOf(MODES, 'mode') : fallback;
  if (mode === 'none') draft.policy.notes.push('Its mode is none, which leaves everything to the CLI.');
  else if (mode !== 'custom') draft.skipMode(`mode ${mode}${block.has('mode') ? '' : ' (as none is given)'}`);
  for (const effect of ['allow', 'deny'] as const) {
    for (const entry of block.get(LISTS[effect]).items()) {
      const text = recordable(entry);
      const { name, inner } = entry.placing(() => aboutRule(text, () => splitRule(text.trim())));
      if (inner?.trim() === '') entry.fail(`bad rule ${quoted(text)}: its parentheses are empty.`, 'Fill them in.');
      const tool = toolNamed(name);
      const isPath = inner !== undefined && (tool === 'edit' || tool === 'read');
      const skip = (reason: string): void => draft.skip(`${effect} ${text}`, reason);
      if (!READS[mode].includes(effect)) skip(`ctrlyoke ignores ${LISTS[effect]} in the mode ${mode}`);
      else if (tool) draft.add(effect, tool, isPath ? neutralPath(inner) : inner, text);
      else {
        entry.refuseTypo(name, TOOLS, 'tool');
        skip('the other CLIs have no rule for this ctrlyoke tool');
      }
    }
  }
}

function reportSteps(draft: PolicyDraft, parent: Field, key: string, within = ''): void {
  for (const [index, step] of parent.get(key).items().entries()) {
    const name = step.get('name').value;
    const place = `${within}${index + 1}`;
    reportStep(draft, step, `step ${typeof name === 'string' ? `"${name}"` : place}`);
    if (key === 'steps') reportSteps(draft, step, 'parallel', `${place}.`);
  }
}

function reportStep(draft: PolicyDraft, step: Field, label: string): void {
  for (const key of [BLOCK, ROOTS].filter((name) => step.has(name))) {
    draft.skip(`${key} of ${label}`, 'it holds for that step alone, so it is not merged into the rest');
  }
}
