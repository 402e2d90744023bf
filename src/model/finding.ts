import type { Refusal } from '../basics/errors.ts';
import type { NativeRule } from './config.ts';

export type Status = 'ok' | 'warn' | 'fail';

/** Every code, with its status and the heading that its findings are grouped under. */
export const CODES = {
  applied: ['ok', 'Applied'],
  'not-applied': ['ok', 'Not applied'],
  'runs-code': ['ok', 'Hooks and MCP servers that the project starts'],
  'file-invalid': ['fail', 'The CLI ignores a settings file'],
  'file-tracked': ['fail', 'A file that we write is tracked or linked'],
  'file-unreadable': ['fail', 'A file cannot be checked'],
  'protection-missing': ['fail', 'A granted script has lost its protection'],
  'rule-secret': ['fail', 'A credential is saved in a rule'],
  'root-moved': ['fail', 'The repository has moved'],
  'guard-broken': ['fail', 'A hook of ours cannot run or is switched off'],
  'rule-void': ['fail', 'Another setting voids our rules'],
  'not-in-force': ['fail', 'An ask or deny that you applied does not hold here'],
  'rules-lost': ['warn', 'Rules of your own are gone from a file that was replaced'],
  'worktree-uncovered': ['warn', 'Our rules do not reach a worktree'],
  'hook-fails-open': ['warn', 'A blocking hook of yours checks nothing'],
  'hook-cannot-start': ['warn', 'A blocking hook of yours cannot start here, so calls are denied'],
  'risky-setting': ['warn', 'A project setting runs code or lifts a protection'],
  'destructive-grant': ['warn', 'An allow hands over something destructive'],
  'rule-lapses': ['warn', 'An ask or deny holds in fewer places than it seems to'],
  'not-read': ['warn', 'The CLI does not read a file or key'],
  'entry-missing': ['warn', 'A recorded entry is gone'],
  'out-of-date': ['warn', 'Applying again would change something'],
  'helper-changed': ['warn', 'A granted script has a version that you did not consent to'],
  'not-trusted': ['warn', 'The CLI does not trust this folder, so it skips its rules'],
  'risky-mode': ['warn', 'The mode turns prompts off or has no effect'],
  'blanket-grant': ['warn', 'An allow runs any code or reaches any host'],
  'withheld-grant': ['warn', 'An allow covers a withheld helper subcommand'],
  'script-editable': ['warn', 'A granted script can be edited'],
  'helper-lookalike': ['warn', 'Another file would run under a script grant'],
  'rule-dead': ['warn', 'A rule can never match'],
  'rule-too-narrow': ['warn', 'An exact deny or ask reads as a prefix'],
  'rule-shadowed': ['warn', 'A rule of another effect always beats a rule'],
  'rule-redundant': ['warn', 'Another rule already covers a rule'],
  'legacy-key': ['warn', 'A key has no effect'],
} as const satisfies Record<string, readonly [Status, string]>;
export type Code = keyof typeof CODES;

export interface Finding {
  code: Code;
  /** The rule, key, item or script that it is about. */
  name: string;
  detail: string;
  /** What clears it. Empty for an `ok`. */
  remedy: string;
  /** Absolute. */
  file?: string;
  line?: number;
}

export const statusOf = ({ code }: Finding): Status => CODES[code][0];

export const unreadable = ({ message, fix = '' }: Refusal, name: string): Finding => ({
  code: 'file-unreadable',
  name,
  detail: message,
  remedy: fix,
});

export const findingAt = (rule: NativeRule, code: Code, detail: string, remedy: string): Finding => ({
  code,
  name: rule.text,
  detail,
  remedy,
  file: rule.file,
  line: rule.line(),
});
