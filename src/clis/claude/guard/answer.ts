/** What the program prints when it has no objection. The hook drops it, and takes silence for a crash. */
export const PASS = 'pass';

export const askBecause = (reason: string): string =>
  JSON.stringify({
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: 'ask',
      permissionDecisionReason: `git setup-cli: ${reason}`,
    },
  });
