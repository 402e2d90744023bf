/** A kind of file that holds one CLI's rules. */
export interface SettingsKind {
  cli: string;
  /** Where that CLI would read it, from the root or under `~/`. */
  at: string;
}

/** A file is told by its place, or else by what it holds, as a copy may have any name. */
const SIGNS: (SettingsKind & { path?: RegExp; text?: RegExp })[] = [
  { cli: 'codex', at: '.codex/rules/policy.rules', path: /\.rules$/, text: /^prefix_rule\(/m },
  {
    cli: 'codex',
    at: '.codex/config.toml',
    path: /\.codex\/config\.toml$/,
    text: /^(?:default_permissions|sandbox_mode) *=/m,
  },
  { cli: 'gemini', at: '~/.gemini/policies/policy.toml', text: /^\s*\[\[rule\]\]/m },
  {
    cli: 'qwen',
    at: '.qwen/settings.json',
    path: /\.qwen\/settings\.json$/,
    text: /"\$version"\s*:|"permissions"\s*:[^}]*"run_shell_command/,
  },
  {
    cli: 'gemini',
    at: '.gemini/settings.json',
    path: /\.gemini\/settings\.json$/,
    text: /"tools"\s*:\s*\{[^}]*"(?:allowed|core|exclude)"/,
  },
  {
    cli: 'opencode',
    at: 'opencode.jsonc',
    path: /(?:^|\/)opencode\.jsonc?$/,
    text: /"\$schema"\s*:\s*"https:\/\/opencode\.ai|"permission"\s*:\s*[{"]/,
  },
  {
    cli: 'copilot',
    at: '~/.copilot/permissions-config.json',
    path: /permissions-config\.json$/,
    text: /"locations"\s*:[\s\S]{0,2000}"tool_approvals"/,
  },
  {
    cli: 'copilot',
    at: '~/.copilot/settings.json',
    path: /copilot\/settings(?:\.local)?\.json$/,
    text: /"(?:allowed|denied)Urls"\s*:/,
  },
];

/** Undefined for a policy, and for Claude Code's settings, which have a reader of their own. */
export function settingsKindOf(file: string, bytes: Buffer): SettingsKind | undefined {
  const [path, text] = [file.replaceAll('\\', '/'), new TextDecoder().decode(bytes)];
  const isKnown = /^[\s{"]*version"?\s*[:=]/m.test(text) || /\.claude\/[^/]*$/.test(path);
  return (
    SIGNS.find((sign) => sign.path?.test(path)) ?? (isKnown ? undefined : SIGNS.find((sign) => sign.text?.test(text)))
  );
}
