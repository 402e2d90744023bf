import type { Setting } from '../../model/config.ts';

/** Events other than a tool call at which a hook can refuse: a prompt, a request to the model, a change of settings. */
const REFUSABLE =
  /^hooks\.(?:UserPrompt(?:Submit|Expansion)|Before(?:Agent|Model|ToolSelection)|ConfigChange|Elicitation(?:Result)?)\b/;

/** As `enabledPlugins` and `plugins.lint.enabled` name. Unlike a plugin in the repository, its files cannot be read. */
export const isInstalledPlugin = ({ kind, key, blocks, looseness = 1 }: Setting): boolean =>
  kind === 'program' && blocks === undefined && looseness > 0 && /^(?:enabledPlugins|plugins?)\b/.test(key);

/** The protection that may go with a hook or a plugin, as the rest of "It ...". */
export function lossWith(setting: Setting): string | undefined {
  if (setting.blocks) return 'could stop calls';
  if (setting.kind === 'hook' && REFUSABLE.test(setting.key)) return 'could refuse what it saw';
  return isInstalledPlugin(setting) ? 'may have brought a hook that stops calls' : undefined;
}
