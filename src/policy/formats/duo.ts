import { EFFECTS, type Effect } from '../../model/rule.ts';
import { literalColon, neutralPath, PolicyDraft } from './draft.ts';
import type { Field } from './field.ts';
import type { PolicyFile, PolicyFormat } from './format.ts';
import { recordable, type Tool } from './rule-text.ts';

const TOOLS = new Map<string, Tool>([
  ['run_command', 'shell'],
  ['run_git_command', 'shell'],
  ['read_file', 'read'],
  ['read_files', 'read'],
  ['edit_file', 'edit'],
  ['create_file_with_contents', 'edit'],
]);

export const format: PolicyFormat = { recognises: (top) => top.has('tool_approvals'), read };

function read(top: Field): PolicyFile {
  top.get('version').versionOne();
  const approvals = top.only(['version', 'tool_approvals']).get('tool_approvals').only(EFFECTS);
  const draft = new PolicyDraft('GitLab Duo tool approvals');
  for (const effect of EFFECTS) {
    for (const entry of approvals.get(effect).items()) {
      const name = recordable(entry.only(['tool', 'patterns']).get('tool'));
      entry.get('tool').refuseTypo(name, [...TOOLS.keys()], 'tool');
      const list = entry.get('patterns');
      const patterns = list.items().map(recordable);
      if (entry.has('patterns') && patterns.length === 0) {
        list.fail('an empty "patterns" could mean every use or none.', 'Fill it in, or remove it to mean every use.');
      }
      for (const pattern of patterns.length > 0 ? patterns : [undefined]) add(draft, effect, name, pattern?.trim());
    }
  }
  return draft.finish();
}

function add(draft: PolicyDraft, effect: Effect, name: string, pattern: string | undefined): void {
  const tool = TOOLS.get(name);
  const written = pattern === undefined ? name : `${name}(${pattern})`;
  const skip = (reason: string): void => draft.skip(`${effect} ${written}`, reason);
  const git = name === 'run_git_command';
  if (!tool) skip('the other CLIs have no rule for this Duo tool');
  else if (effect === 'allow' && name === 'create_file_with_contents') skip('an edit rule would also change files');
  else if (pattern === undefined) draft.add(effect, tool, git ? 'git *' : undefined, written);
  else if (tool !== 'shell') draft.add(effect, tool, pathGlob(pattern, effect), written);
  else if (effect === 'allow' && /[?[{]|\*[^*]/.test(pattern)) skip('only a * at the end is sure to mean the same');
  else draft.add(effect, tool, commandGlob(git && !/^git\b/.test(pattern) ? `git ${pattern}` : pattern), written);
}

/** Any other wildcard becomes `*`, which matches more. */
const commandGlob = (pattern: string): string =>
  literalColon(pattern.replace(/(?:[*?]|\[[^[\]]*\]|\{[^{}]*\})+/g, '*'));

/** Duo's `*` may cross a slash, so an ask or deny looks in the folders below too. */
const pathGlob = (pattern: string, effect: Effect): string =>
  neutralPath(effect === 'allow' ? pattern : pattern.replace(/(?<=^|(?<!\*\*)\/)\*(?=[^*])/g, '**/*'));
