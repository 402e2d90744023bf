const TOKEN = /\b(?:sk-|gh[pousr]_|github_pat_|xox[abprs]-|AKIA)[\w-]{16,}/g;

export const maskSecrets = (text: string): string => text.replace(TOKEN, '[secret]');

export const holdsSecret = (text: string): boolean => maskSecrets(text) !== text;
