import * as codexDecide from './codex/decide.ts';
import * as codexRead from './codex/read.ts';
import * as geminiDecide from './gemini/decide/index.ts';
import * as geminiRead from './gemini/read.ts';
import type { NativeRules } from './hook-answer.ts';
import * as opencodeDecide from './opencode/decide.ts';
import * as opencodeRead from './opencode/read.ts';
import * as qwenDecide from './qwen/decide.ts';
import * as qwenRead from './qwen/read.ts';

/** For the CLIs in which the hook must know whether their own rules prompt. Each is a part that loads when it is named. */
const RULES: Record<string, () => NativeRules> = {
  codex: () => ({ read: codexRead.read, decide: codexDecide.decide }),
  gemini: () => ({ read: geminiRead.read, decide: geminiDecide.decide }),
  opencode: () => ({ read: opencodeRead.read, decide: opencodeDecide.decide }),
  qwen: () => ({ read: qwenRead.read, decide: qwenDecide.decide }),
};

export function nativeRulesOf(cli: string): NativeRules {
  const rules = RULES[cli];
  if (!rules) throw new Error(`the hook does not read the rules of ${cli}`);
  return rules();
}
