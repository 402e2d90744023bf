import type { Call, Decision } from '../../model/call.ts';
import { decide as match } from './match/decide.ts';
import type { ClaudeConfig } from './read/index.ts';

export function decide({ context, nativeOf }: ClaudeConfig, call: Call): Decision {
  const { verdict, parts } = match(call, context);
  return {
    verdict,
    parts: parts.map(({ text, verdict, reason, rule, grant, sandboxed }) => ({
      text,
      verdict,
      reason,
      ...(sandboxed && { sandboxed }),
      rule: rule && nativeOf(rule),
      grant: verdict === 'allow' ? undefined : grant,
    })),
  };
}
