/** Loaded on first use, as many commands need no digest. */
export const loadCrypto = (): typeof import('node:crypto') => process.getBuiltinModule('node:crypto');

export const digest = (data: Uint8Array | string): string => `sha256:${loadCrypto().hash('sha256', data)}`;
