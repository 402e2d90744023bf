import { hash } from 'node:crypto';

export const digest = (data: Uint8Array | string): string => `sha256:${hash('sha256', data)}`;
