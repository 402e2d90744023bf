import { dialect as claude } from './claude/hook/dialect.ts';
import { dialect as codex } from './codex/hook/dialect.ts';
import type { Dialect } from './common/hook-dialect.ts';
import { dialect as copilot } from './copilot/hook/dialect.ts';
import { dialect as gemini } from './gemini/hook/dialect.ts';
import { dialect as opencode } from './opencode/hook/dialect.ts';
import { dialect as qwen } from './qwen/hook/dialect.ts';

/** Apart from `index.ts`, so that the hook's program holds nothing else of a CLI. */
export const DIALECTS: Record<string, Dialect> = { claude, codex, copilot, gemini, opencode, qwen };

export function dialectOf(cli: string): Dialect {
  const dialect = DIALECTS[cli];
  if (!dialect) throw new Error(`${cli} takes no hook`);
  return dialect;
}
