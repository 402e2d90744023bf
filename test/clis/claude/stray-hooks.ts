const H = { type: 'command', command: 'true' };
const G = { matcher: 'Read', hooks: [H] };
const P = { PreToolUse: [G] };

/** Hooks in odd places, and whether Claude Code ignores the file. A live test tries each on the real CLI. */
export const ODD_HOOKS = [
  ...[
    ...[P, { PreToolUse: 'x' }, { PermissionRequest: [G] }, { preToolUse: [G] }, { Hooks: P }, { permissions: P }],
    ...[{ x: [G] }, { x: G }, { x: { PreToolUse: {} } }, { a: { b: { c: { d: P } } } }, { Stop: [P] }, { hooks: G }],
    ...[{ hooks: [{}] }, { hooks: { x: P } }, { hooks: { Nope: G } }, { hooks: { Stop: [{ ...G, ...P }] } }],
    ...[{ hooks: { PreToolUse: G } }, { hooks: { PreToolUse: [{ hooks: [{ type: 'zzz' }] }] } }],
  ].map((settings) => ({ settings, ignored: true })),
  ...[
    ...[{ PreToolUse: [] }, { Stop: [G] }, { x: { Stop: [G] } }, { x: [H] }, { env: P }, { mcpServers: { a: P } }],
    ...[{ a: { b: { c: { d: { e: P } } } } }, { hooks: ['x'] }, { hooks: H }, { hooks: { preToolUse: [G] } }],
    ...[{ hooks: { Stop: G } }, { hooks: { hooks: { Stop: [G] } } }, { hooks: P }],
  ].map((settings) => ({ settings, ignored: false })),
];
