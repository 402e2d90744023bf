import { valueAt } from '../../../documents/json-value.ts';
import type { Finding } from '../../../model/finding.ts';
import { MODES } from '../../../model/policy.ts';
import type { Layer } from '../layers.ts';
import { PRUNE, type Survey } from './survey.ts';

const LEGACY_KEY = 'allowed_bash_prefixes';

export const legacyPaths = ({ document }: Layer): string[][] =>
  [[LEGACY_KEY], ['permissions', LEGACY_KEY]].filter((path) => valueAt(document.value, path) !== undefined);

const at = ({ file, document }: Layer, path: string[]): Pick<Finding, 'file' | 'line'> => ({
  file,
  line: document.lineOf(path),
});

export const legacyKeys = ({ layers, local }: Survey): Finding[] =>
  layers.flatMap((layer) =>
    legacyPaths(layer).map((path) => ({
      code: 'legacy-key',
      name: LEGACY_KEY,
      detail: 'Claude Code does not read this key, so it allows nothing.',
      remedy: layer === local ? `Run ${PRUNE}.` : 'Remove the key.',
      ...at(layer, path),
    })),
  );

export function riskyModes({ layers }: Survey): Finding[] {
  return layers.flatMap((layer) => {
    const found = (path: string[], detail: string, remedy: string): Finding => ({
      code: 'risky-mode',
      name: `defaultMode: ${valueAt(layer.document.value, path)}`,
      detail,
      remedy,
      ...at(layer, path),
    });
    const path = ['permissions', 'defaultMode'];
    const mode = valueAt(layer.document.value, path);
    if (mode === undefined && typeof valueAt(layer.document.value, ['defaultMode']) === 'string') {
      return found(['defaultMode'], 'It has no effect outside "permissions".', 'Remove the key, or move it there.');
    }
    const inProject = layer.scope === 'local' || layer.scope === 'shared';
    if (inProject && (mode === 'bypassPermissions' || mode === 'auto')) {
      const remedy = `Remove the key. For one run, use \`git setup-cli run claude --mode ${mode}\`.`;
      return found(path, "Claude Code ignores this mode in a project's settings.", remedy);
    }
    if (mode !== 'bypassPermissions') return [];
    return found(path, `In every repository, ${MODES[mode]}.`, 'Remove the key, or choose another mode.');
  });
}
