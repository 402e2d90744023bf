import { clisToCompare, diffTrees } from '../../../src/analysis/diff/index.ts';
import { PROJECT_NAMES } from '../../../src/analysis/diff/top-names.ts';
import { readableClis } from '../../../src/command-line/commands/readable-clis.ts';

export const CLIS = await readableClis();

/** A tree in memory. A value is text, JSON, `{ link }` or `{ submodule }`. */
export function treeOf(files) {
  const paths = Object.keys(files);
  const below = (folder) => paths.filter((path) => !folder || path.startsWith(`${folder}/`));
  return {
    kindOf(path) {
      if (!Object.hasOwn(files, path)) return below(path).length > 0 ? 'folder' : undefined;
      return ['link', 'submodule'].find((kind) => Object.hasOwn(files[path], kind)) ?? 'file';
    },
    read(path) {
      const content = files[path];
      return Buffer.from(
        typeof content === 'string' ? content : (content.link ?? content.submodule ?? JSON.stringify(content, null, 2)),
      );
    },
    namesIn: (folder) => [
      ...new Set(below(folder).map((path) => path.slice(folder && folder.length + 1).split('/')[0])),
    ],
    projectFiles: paths.filter((path) => path.split('/').some((name) => PROJECT_NAMES.includes(name.toLowerCase()))),
  };
}

export async function diffOf(before, after, clis?) {
  const trees = [treeOf(before), treeOf(after)];
  return diffTrees(clis ?? (await clisToCompare(trees)), trees);
}

/** `+x` is an allow, `?x` an ask and `-x` a deny. */
const listsOf = (rules) =>
  Object.fromEntries(
    Object.entries({ allow: '+', ask: '?', deny: '-' }).map(([effect, mark]) => [
      effect,
      rules.filter((rule) => rule[0] === mark).map((rule) => rule.slice(1)),
    ]),
  );

export const claude = (rules, more = {}, file = '.claude/settings.json') => ({
  [file]: { ...more, permissions: { ...listsOf(rules), ...more.permissions } },
});
export const qwen = (rules, more = {}) => ({
  '.qwen/settings.json': { $version: 4, tools: { approvalMode: 'default' }, permissions: listsOf(rules), ...more },
});
export const opencode = (permission, more = {}) => ({ 'opencode.json': { permission, ...more } });

/** Each rule is a command's first words and a decision. */
export const codex = (rules, config = '') => ({
  '.codex/config.toml': config,
  '.codex/rules/team.rules': rules
    .map(([words, decision]) => `prefix_rule(pattern=${JSON.stringify(words.split(' '))}, decision="${decision}")\n`)
    .join(''),
});

/** Each rule is a prefix, a decision, a priority and any further lines. */
export const gemini = (rules, settings = { policyPaths: ['.gemini/team.toml'] }) => ({
  '.gemini/settings.json': settings,
  '.gemini/team.toml': rules
    .map(
      ([prefix, decision, priority, more = '']) =>
        `[[rule]]\ntoolName = "run_shell_command"\n${prefix && `commandPrefix = "${prefix}"`}\ndecision = "${decision}"\npriority = ${priority}\n${more}\n`,
    )
    .join(''),
});

export const policy = (text) => ({ '.setup-cli.yaml': `version: 1\n${text}\n` });
