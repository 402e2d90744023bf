/** `node:crypto` is loaded on first use, as many commands need no digest. */
export const digest = (data: Uint8Array | string): string =>
  `sha256:${process.getBuiltinModule('node:crypto').createHash('sha256').update(data).digest('hex')}`;
